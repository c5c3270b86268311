#pragma once

#include <cstddef>
#include <cstdint>

#include "iter/loop_nest.h"
#include "kernels/linalg/swaps.h"
#include "linalg/blas/triangle.h"

namespace tensor::linalg {

// The sweep for a triangle with swaps. A swap can bring a row back into play, so rows are taken a
// chunk at a time together with those in reach, and wait in the solution between chunks. That must
// therefore have the computed dtype.
class SwapSweep {
 public:
  // As StripSweep.
  SwapSweep(const Toolkit& tools, const System& largest);
  void solve(const System& system, std::byte* scratch) const;

  // As GroupSweep.
  SwapSweep(const Toolkit& tools, const Triangle& lower);
  void solve(const System& first, const Loop& systems, std::byte* scratch) const;

  size_t scratch_bytes() const { return coefficient_bytes_ + (steps_ + reach_) * width_ * size_; }

 private:
  SwapSweep(const Toolkit& tools, const Triangle& lower, int64_t width, bool grouped);

  // For a group, the system's columns are its systems.
  void sweep(const System& system, int64_t triangle_step, std::byte* scratch) const;
  kernels::SwapSteps pack(const System& system, int64_t triangle_step, int64_t first,
                          std::byte* scratch) const;

  const Toolkit& tools_;
  Mover reread_;
  kernels::SwapKernel::Kernel kernel_;
  int64_t size_;
  int64_t reach_;
  int64_t width_;
  int64_t lanes_;  // what a narrower strip is a multiple of
  int64_t run_;    // the elements in a coefficient
  int64_t steps_;
  int64_t pitch_;
  int64_t coefficient_bytes_;
};

}  // namespace tensor::linalg
