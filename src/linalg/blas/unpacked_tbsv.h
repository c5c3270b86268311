#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/unpacked_tbsv.h"
#include "linalg/blas/triangle.h"

namespace tensor::linalg {

// A few right-hand sides, each on its own, for a triangle whose columns or rows are contiguous, as
// LAPACK's are. It is read where it lies, unless it needs a cast or kernels would reach outside it.
class UnpackedTbsv {
 public:
  static bool serves(const Triangle& lower, int64_t element_size);

  // The tools' mover must not conjugate the triangle: the vectors are conjugated instead.
  UnpackedTbsv(const TrsmContext& tools, const TrsmProblem& largest, bool conjugated);

  size_t scratch_bytes() const { return (columns_ + 1) * window_bytes_ + copy_bytes_; }
  void solve(const TrsmProblem& system, std::byte* scratch) const;

 private:
  Range rows_reached(const Triangle& lower, Range steps) const;
  Range rows_finished(const Triangle& lower, Range steps) const;
  Tile window(const Triangle& lower, int64_t index, std::byte* scratch) const;
  bool reads_in_place(const Triangle& lower, Range steps) const;
  kernels::UnpackedSteps fetch(const Triangle& lower, Range steps, std::byte* copy) const;
  void conjugate(const Tile& x, Range rows) const;

  const TrsmContext& tools_;
  const kernels::UnpackedTbsvKernels& kernels_;
  kernels::MapKernel conjugate_ = nullptr;
  bool by_columns_;
  int64_t step_;  // from one value of a window to the next
  int64_t steps_;
  int64_t columns_;
  int64_t window_bytes_;
  int64_t copy_bytes_ = 0;
};

}  // namespace tensor::linalg
