#pragma once

#include <cmath>

namespace tensor::kernels {

// Adds `term` to `sum`, and exactly what that rounded away to `lost`. This is Knuth's two-sum.
inline void add_compensated(double term, double& sum, double& lost) {
  const double before = sum;
  const double after = before + term;
  const double taken = after - before;
  sum = after;
  lost += (before - (after - taken)) + (term - taken);
}

// An infinite sum makes `lost` NaN.
inline double compensated_total(double sum, double lost) {
  return std::isfinite(lost) ? sum + lost : sum;
}

}  // namespace tensor::kernels
