#pragma once

#include <cstddef>
#include <cstdint>

#include "fft/cooley_tukey.h"
#include "kernels/fft/turns.h"

namespace tensor::fft {

inline Direction opposite(Direction direction) {
  return direction == Direction::forward ? Direction::inverse : Direction::forward;
}

// Any transform of strips: complex or real, and of any length.
class StripPlan {
 public:
  StripPlan(TableWriter& writer, const Problem& problem)
      : StripPlan(writer, problem, strip_period(problem)) {}

  const Problem& problem() const { return problem_; }
  DType precision() const { return precision_; }
  const kernels::fft::RowKernels& kernels() const { return *rows_; }
  const kernels::fft::TurnKernels& turns() const { return *turns_; }
  int64_t lanes() const { return rows_->lanes; }
  int64_t row_bytes() const { return 2 * lanes() * size_of(precision_); }

  Strips packed_outputs(std::byte* start) const { return packed(start, problem_.outputs()); }

  // For each strip.
  int64_t scratch_bytes() const;

  // Reads all of `from` before it writes `to`. Real sequences have the form `real`.
  void run(const Strips& from, const Strips& to, int64_t strips, Sense sense,
           std::byte* scratch) const;

 private:
  StripPlan(TableWriter& writer, const Problem& problem, int64_t period);
  void write_chirps(TableWriter& writer);

  Strips packed(std::byte* start, int64_t rows) const {
    return {start, row_bytes(), rows * row_bytes(), row_bytes() / 2, rows_->packed_form};
  }
  void run_complex(const Strips& from, const Strips& to, int64_t strips, Sense sense,
                   std::byte* scratch) const;
  void run_halved(const Strips& from, const Strips& to, int64_t strips, double scale,
                  std::byte* scratch) const;

  const kernels::fft::RowKernels* rows_;
  const kernels::fft::TurnKernels* turns_;
  Problem problem_;
  DType precision_;
  bool convolves_;
  const std::byte* untangling_ = nullptr;
  const std::byte* chirp_ = nullptr;
  const std::byte* response_ = nullptr;  // the filter's spectrum, conjugated, over the period
  CooleyTukey passes_;
};

}  // namespace tensor::fft
