#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/gbtf2.h"
#include "linalg/banded/bands.h"

namespace tensor::linalg {

enum class Method : uint8_t { lu, cholesky };

// The columns that elimination is working on, kept in cache while they slide along the matrices.
// Only here is there room for fill-in from the start.
class Gbtf2 {
 public:
  // The lanes that a group of such matrices would use, or 1 if they are best taken alone.
  static int64_t lanes_for(Isa isa, DType dtype, const Bands& bands);

  Gbtf2(Isa isa, DType dtype, const Bands& bands, Method method, int64_t lanes);

  size_t scratch_bytes() const { return panel_bytes_ + swaps_bytes_ + lines_ * line_bytes_; }
  int64_t steps() const { return steps_; }

  // Takes the steps from `first` on, which is 0 or follows the last call's. Their columns are then
  // finished.
  kernels::ActiveBand advance(const Group& group, int64_t first, kernels::FillIn& fill,
                              std::byte* scratch) const;

 private:
  const Bands& bands_;
  BandPacker packer_;
  kernels::Gbtf2Variants::Kernel kernel_;
  int64_t lookahead_;  // the columns past its own that a step can change
  int64_t steps_;
  int64_t columns_;

  // It is a line for each diagonal, or one line of whole columns.
  int64_t lines_ = 1;
  int64_t line_bytes_;
  int64_t column_bytes_;
  int64_t offset_bytes_;
  int64_t main_offset_;
  int64_t swaps_bytes_;
  int64_t panel_bytes_ = 0;
};

}  // namespace tensor::linalg
