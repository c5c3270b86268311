#include "linalg/blas/gemm_repair.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "iter/batch.h"
#include "linalg/safeguards/magnitudes.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Blocks are on the stack, since the result has been written and nothing may fail.
constexpr int64_t kRows = 8;
constexpr int64_t kColumns = 16;
constexpr int64_t kBlock = kRows * kColumns;

// Sums are in double, which has room for any product of floats. Doubles are divided by this first.
template <class Real>
constexpr double kScale = sizeof(Real) == sizeof(float) ? 1 : 0x1p544;

// Adds `factor` times a row to a row of sums.
template <class Real, int64_t kParts>
void add_multiple(const Real* factor, const Real* row, int64_t columns, double* sums) {
  const auto scaled = [](Real x) { return x * (1 / kScale<Real>); };
  const double re = scaled(factor[0]);
  const double im = scaled(factor[kParts - 1]);
  for (int64_t i = 0; i < columns * kParts; i += kParts) {
    if constexpr (kParts == 1) {
      sums[i] += re * scaled(row[i]);
    } else {
      sums[i] += re * scaled(row[i]) - im * scaled(row[i + 1]);
      sums[i + 1] += re * scaled(row[i + 1]) + im * scaled(row[i]);
    }
  }
}

template <class Real, int64_t kParts>
void repair_block(const Context& context, const GemmProblem& block) {
  const auto [rows, columns, depth] = block.shape;
  const auto packed = [](std::array<Real, kBlock * kParts>& values, int64_t length) {
    constexpr int64_t kSize = kParts * sizeof(Real);
    return Tile{reinterpret_cast<std::byte*>(values.data()), length * kSize, kSize};
  };
  std::array<Real, kBlock * kParts> left;
  std::array<Real, kBlock * kParts> right;
  std::array<double, kBlock * kParts> sums;
  std::fill_n(sums.begin(), rows * columns * kParts, 0);
  for (int64_t k = 0, terms = 0; k < depth; k += terms) {
    terms = std::min(kBlock / std::max(rows, columns), depth - k);
    block.left.read(block.left.elements.corner(0, k), packed(left, terms), rows, terms);
    block.right.read(block.right.elements.corner(k, 0), packed(right, columns), terms, columns);
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t term = 0; term < terms; ++term) {
        add_multiple<Real, kParts>(&left[(row * terms + term) * kParts],
                                   &right[term * columns * kParts], columns,
                                   &sums[row * columns * kParts]);
      }
    }
    context.checkpoint();
  }
  for (int64_t i = 0; i < rows * columns * kParts; ++i) {
    const int64_t element = i / kParts;
    Real& part =
        reinterpret_cast<Real*>(block.result.at(element / columns, element % columns))[i % kParts];
    if (!std::isfinite(part) && std::isfinite(sums[i]))
      part = static_cast<Real>(sums[i] * kScale<Real> * kScale<Real>);
  }
}

}  // namespace

void repair_overflow(const Context& context, const GemmProblem& problem, DType computed) {
  const auto [rows, columns, depth] = problem.shape;
  const int64_t across = ceil_divide(columns, kColumns);
  for (int64_t index = 0; index < ceil_divide(rows, kRows) * across; ++index) {
    const GemmProblem block = problem.part(part_of(rows, kRows, index / across),
                                           part_of(columns, kColumns, index % across));
    Magnitudes sums;
    for (int64_t row = 0; row < block.shape.rows; ++row) {
      sums.include(magnitudes_of(context, computed, block.result.at(row, 0),
                                 block.result.column_step, block.shape.columns));
    }
    if (sums.are_finite()) continue;
    visit_computed(computed, [&]<class T>(T) {
      repair_block<ComponentOf<T>, kIsComplex<T> ? 2 : 1>(context, block);
    });
  }
}

}  // namespace tensor::linalg
