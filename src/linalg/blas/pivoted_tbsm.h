#pragma once

#include <cstddef>
#include <cstdint>

#include "iter/loop_nest.h"
#include "kernels/linalg/pivoted_tbsm.h"
#include "linalg/blas/triangle.h"

namespace tensor::linalg {

// The sweep for a triangle with swaps. A swap can bring a row back into play, so rows are taken a
// chunk at a time together with those in reach, and wait in the solution between chunks. That must
// therefore have the computed dtype.
class PivotedTbsm {
 public:
  // As Tbsm.
  PivotedTbsm(const TrsmContext& tools, const TrsmProblem& largest);
  void solve(const TrsmProblem& system, std::byte* scratch) const;

  // As InterleavedTbsv.
  PivotedTbsm(const TrsmContext& tools, const Triangle& lower);
  void solve(const TrsmProblem& first, const Loop& systems, std::byte* scratch) const;

  size_t scratch_bytes() const {
    return coefficient_bytes_ + (steps_ + bandwidth_) * width_ * size_;
  }

 private:
  PivotedTbsm(const TrsmContext& tools, const Triangle& lower, int64_t width, bool interleaved);

  // For a group, the system's columns are its systems.
  void sweep(const TrsmProblem& system, int64_t triangle_step, std::byte* scratch) const;
  kernels::PivotedSteps pack(const TrsmProblem& system, int64_t triangle_step, int64_t first,
                             std::byte* scratch) const;

  const TrsmContext& tools_;
  Mover reread_;
  kernels::PivotedKernel::Kernel kernel_;
  int64_t size_;
  int64_t bandwidth_;
  int64_t width_;
  int64_t lanes_;  // what a narrower strip is a multiple of
  int64_t run_;    // the elements in a coefficient
  int64_t steps_;
  int64_t ld_;
  int64_t coefficient_bytes_;
};

}  // namespace tensor::linalg
