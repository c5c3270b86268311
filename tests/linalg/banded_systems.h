#pragma once

// Banded systems to test with, and the backward error of their solutions.

#include <complex>
#include <cstdint>
#include <vector>

#include "support/calls.h"

namespace test {

inline constexpr tsr_align kLayout = TSR_BANDS_BY_COLUMN;

struct BandSizes {
  int64_t systems;
  int64_t below;
  int64_t order;
  int64_t columns;
  int64_t above = below;
};

// Bands with NaN for padding, which are Hermitian if they are as wide above as below. Dominant ones
// need no swaps, and the others many.
class BandedProblem {
 public:
  using Factor = Owned<tsr_factor>;

  BandedProblem(tsr_dtype dtype, BandSizes sizes, bool dominant);

  Factor lu(tsr_context* context) const;
  Factor cholesky(tsr_context* context, uint32_t flags = TSR_UPPER) const;
  Tensor solve(tsr_context* context) const;
  Tensor triangle(uint32_t flags) const;

  void set(int64_t system, int64_t row, int64_t column, double value) const;
  void clear_column(int64_t system, int64_t column) const;

  // The largest |A x - y| over |A| |x| epsilon in the maximum norm, which LAPACK's tests hold
  // to 30.
  double residual(const Tensor& x, const Tensor& y, uint32_t flags = 0) const;

  Tensor bands;
  Tensor rhs;

 private:
  int64_t place(int64_t system, int64_t row, int64_t column) const {
    const int64_t count = sizes_.above + 1 + sizes_.below;
    return (system * count + sizes_.above + row - column) * sizes_.order + column;
  }

  BandSizes sizes_;
};

}  // namespace test
