#include "linalg/blas/gemm_repair.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/parts.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Blocks are on the stack, since the result has been written and nothing may fail.
constexpr int64_t kSide = 16;
constexpr int64_t kBlock = kSide * kSide;

// Sums are in double, which has room for any product of floats. Doubles are divided by this first.
template <class Real>
constexpr double kScale = sizeof(Real) == sizeof(float) ? 1 : 0x1p544;

template <class Real, int64_t kParts>
bool is_all_finite(const GemmProblem& block) {
  for (int64_t row = 0; row < block.shape.rows; ++row) {
    for (int64_t column = 0; column < block.shape.columns; ++column) {
      const auto* parts = reinterpret_cast<const Real*>(block.result.at(row, column));
      if (!std::isfinite(parts[0]) || !std::isfinite(parts[kParts - 1])) return false;
    }
  }
  return true;
}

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
void repair_block(const GemmProblem& block) {
  if (is_all_finite<Real, kParts>(block)) return;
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
    if (block.watcher != nullptr) block.watcher->checkpoint(k, depth);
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

void repair_overflow(const GemmProblem& product, DType computed) {
  visit_computed(computed, [&]<class T>(T) {
    const auto [rows, columns, depth] = product.shape;
    for (int64_t down = 0; down * kSide < rows; ++down) {
      for (int64_t across = 0; across * kSide < columns; ++across) {
        repair_block<ComponentOf<T>, kIsComplex<T> ? 2 : 1>(
            product.part(part_of(rows, kSide, down), part_of(columns, kSide, across)));
      }
    }
  });
}

}  // namespace tensor::linalg
