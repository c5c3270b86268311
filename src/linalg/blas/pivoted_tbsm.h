#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/pivoted_tbsm.h"
#include "linalg/blas/triangle.h"
#include "linalg/route.h"

namespace tensor::linalg {

// The three routes for the L of a banded LU, as in gbtrs. A row interchange can bring a row back
// into play, so rows are taken a chunk at a time together with those in the band, and wait in the
// solution between chunks. That must therefore have the computed dtype.
class PivotedTbsm {
 public:
  PivotedTbsm(const TrsmContext& tools, const TrsmProblem& largest, Route route);

  size_t scratch_bytes() const {
    return coefficient_bytes_ + (steps_ + bandwidth_) * width_ * size_;
  }
  void solve(const TrsmProblem& system, std::byte* scratch) const;

 private:
  kernels::PivotedSteps pack(const TrsmProblem& system, int64_t first, std::byte* scratch) const;

  const TrsmContext& tools_;
  kernels::PivotedKernel::Kernel kernel_;
  int64_t size_;
  int64_t bandwidth_;
  int64_t width_ = 1;
  int64_t lanes_ = 1;  // what a narrower strip is a multiple of
  int64_t run_ = 1;    // the elements in a coefficient
  int64_t steps_;
  int64_t ld_;
  int64_t coefficient_bytes_;
};

}  // namespace tensor::linalg
