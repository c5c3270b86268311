#pragma once

// Triangular systems to test with, and plain substitution to compare with.

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "support/calls.h"
#include "support/samples.h"

namespace test {

using Number = std::complex<double>;

// In place of an alignment.
inline constexpr tsr_align kDense = 0;

std::vector<tsr_dtype> solved_dtypes();

// Row-major, through complex128.
std::vector<Number> numbers_of(const tsr_tensor* x);
Tensor from_numbers(tsr_dtype dtype, const Shape& shape, const std::vector<Number>& numbers);

struct Sizes {
  int64_t bands;  // ignored for a dense matrix
  int64_t order;
  int64_t columns;
  Shape matrix_batch;
  Shape rhs_batch;
};

struct System {
  // Well conditioned, with NaN wherever nothing may be read.
  static System random(Samples& samples, tsr_dtype dtype, const Sizes& sizes, tsr_align align,
                       uint32_t flags);

  Tensor solve(tsr_context* context = nullptr) const;
  tsr_error* attempt_solve() const;
  tsr_error* solve_into(tsr_context* context, tsr_tensor* result) const;

  // Overwrites an element of the triangle, in the matrix at a row-major position of the batch.
  void set(int64_t batch_position, int64_t row, int64_t column, Number value) const;

  // Compares with plain substitution: finite where that is, and as close as the dtype allows.
  void expect_solved_by(const tsr_tensor* solution) const;

  Tensor matrix;
  Tensor rhs;
  tsr_align align;
  uint32_t flags;
};

// One system for each way of solving.
std::vector<System> system_for_each_path(Samples& samples, tsr_dtype dtype, uint32_t flags);

}  // namespace test
