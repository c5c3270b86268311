#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "fft/cooley_tukey.h"
#include "kernels/fft/turns.h"

namespace tensor::fft {

// The four-step method for one contiguous complex signal that fits the caches and has only small
// prime factors. The matrix stays in packed strips between the steps, every twiddle comes from a
// table, and a call has nothing to work out. The columns are usually one butterfly high, so that
// the first three steps are one pass.
class InCachePlan {
 public:
  InCachePlan(TableWriter& writer, int64_t length);

  int64_t length() const { return turn_.height * turn_.width; }
  int64_t scratch_bytes() const { return scratch_bytes_; }

  // `from` and `to` may overlap in any way.
  void run(std::byte* from, std::byte* to, Sense sense, std::byte* scratch) const;

 private:
  InCachePlan(TableWriter& writer, int64_t length, int64_t height);

  // Of the first step.
  int64_t outputs_bytes() const { return columns_.all * turn_.height * row_bytes_; }

  Strips packed(std::byte* start, int64_t jump) const {
    return {start, row_bytes_, jump, row_bytes_ / 2, form_};
  }
  Strips columns(std::byte* start, int64_t count) const {
    return {start, count * size_, row_bytes_, 0, Form::interleaved};
  }
  void transform_columns(const CooleyTukey& passes, std::byte* from, std::byte* to,
                         Direction direction, std::byte* scratch) const;

  // How the columns or the rows of the matrix make strips.
  struct Side {
    Side(int64_t signals, int64_t length, int64_t lanes);

    int64_t whole;  // strips that overlap no other
    int64_t all;
    int64_t group;  // how many are transformed at once
  };

  const kernels::fft::TurnKernels& kernels_;
  kernels::fft::TurnKernel turning_pass_;
  CooleyTukey second_;
  std::optional<CooleyTukey> first_;  // unless there is a turning pass, or only one row
  Form form_;
  int64_t lanes_;
  int64_t size_;  // of a complex number
  int64_t row_bytes_;
  kernels::fft::Turn turn_;
  Side columns_;
  Side rows_;
  int64_t scratch_bytes_;
};

}  // namespace tensor::fft
