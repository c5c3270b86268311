#pragma once

// Triangular factors where they lie, dense or banded, and the textbook way to solve with them.

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/convert.h"
#include "kernels/scalar/arithmetic.h"
#include "linalg/blas/trsm.h"
#include "linalg/parts.h"
#include "linalg/safeguards/magnitudes.h"

namespace tensor::linalg {

// A batch of matrices as the triangles that a solve takes in turn: L and U, or a lone triangle.
// Those of a factoring lie in row-major order of their batch, `matrix_bytes` apart.
struct TriangularFactors {
  explicit TriangularFactors(const Triangles& lone)
      : first(lone), second{{}, false, false, {nullptr, lone.batch.dtype, {}, {}}}, is_lone(true) {}
  TriangularFactors(const Triangles& lower, const Triangles& upper, int64_t bytes_each,
                    const int64_t* dense_pivots = nullptr)
      : first(lower), second(upper), matrix_bytes(bytes_each), pivots(dense_pivots) {}

  // For L and U.
  TriangularFactors adjoint() const {
    TriangularFactors turned(second.adjoint(), first.adjoint(), matrix_bytes, pivots);
    turned.is_adjoint = true;
    return turned;
  }

  int64_t order() const { return first.first.order; }
  DType dtype() const { return first.batch.dtype; }
  bool is_cholesky() const { return !is_lone && !first.first.unit_diagonal && !is_adjoint; }

  const int64_t* pivots_at(int64_t offset) const {
    return pivots != nullptr ? pivots + offset / matrix_bytes * order() : nullptr;
  }

  // The factors of the one matrix that lies `offset` bytes after the first.
  TriangularFactors at(int64_t offset) const {
    TriangularFactors own = *this;
    own.first.first.elements.start += offset;
    if (!is_lone) own.second.first.elements.start += offset;
    own.pivots = pivots_at(offset);
    return own;
  }

  // The row that step k swapped with row k.
  int64_t pivot_row(int64_t k, int64_t position = 0) const {
    if (pivots != nullptr) return pivots[position * order() + k];
    const Triangle& lower = (is_adjoint ? second : first).first;
    if (lower.pivoting.when == Pivoting::When::never) return k;
    const std::byte* distance =
        lower.elements.at(k, k) + position * matrix_bytes + lower.pivoting.offset;
    return k + static_cast<int64_t>(component_of(dtype()) == DType::float32
                                        ? *reinterpret_cast<const float*>(distance)
                                        : *reinterpret_cast<const double*>(distance));
  }

  Triangles first;
  Triangles second;
  bool is_lone = false;  // and then there is no second
  int64_t matrix_bytes = 0;
  const int64_t* pivots = nullptr;  // of a dense LU, [batch..., N]
  bool is_adjoint = false;
};

// The places off the diagonal in row or column `index` of a triangle: before it, or after it.
inline Range beside_diagonal(const Triangle& triangle, int64_t index, bool after) {
  return after ? Range{index + 1, std::min(index + triangle.bandwidth + 1, triangle.order)}
               : Range{std::max<int64_t>(index - triangle.bandwidth, 0), index};
}

// Reads one element of any dtype.
template <class Wide>
using Loader = Wide (*)(const std::byte*);

template <class Wide>
Loader<Wide> loader_for(DType dtype, bool conjugated = false) {
  return visit(dtype, [&]<class T>(T) -> Loader<Wide> {
    if constexpr (kIsComplex<T>) {
      if (conjugated) {
        return [](const std::byte* at) {
          return convert<Wide>(std::conj(*reinterpret_cast<const T*>(at)));
        };
      }
    }
    return [](const std::byte* at) { return convert<Wide>(*reinterpret_cast<const T*>(at)); };
  });
}

// Passes a checkpoint now and then in a loop over rows of this many elements.
inline void checkpoint_row(const Context& context, int64_t row, int64_t elements) {
  if (context.is_watched() && (row + 1) % ceil_divide(kCheckedElements, elements + 8) == 0) {
    context.checkpoint();
  }
}

// In one matrix, along its rows, its columns or its diagonals, whichever lie in runs.
template <class T>
double largest_off_diagonal(const Context& context, const Triangles& triangles, int64_t offset) {
  const Triangle& triangle = triangles.first;
  const Tile upper = triangles.upper ? triangle.elements : triangle.elements.transposed();
  const int64_t order = triangle.order;
  const bool by_rows = upper.column_step == sizeof(T);
  const bool by_columns = !by_rows && upper.row_step == sizeof(T);
  double largest = 0;
  for (int64_t run = 1; run <= (by_rows || by_columns ? order - 1 : triangle.bandwidth); ++run) {
    checkpoint_row(context, run, by_rows || by_columns ? triangle.bandwidth : order);
    const Range rows = by_rows      ? Range{run - 1, run}
                       : by_columns ? beside_diagonal(triangle, run, false)
                                    : Range{0, order - run};
    const int64_t count = by_rows ? beside_diagonal(triangle, run - 1, true).size() : rows.size();
    const int64_t step =
        by_rows || by_columns ? int64_t{sizeof(T)} : upper.row_step + upper.column_step;
    largest = std::max(
        largest,
        magnitudes_of<T>(context, upper.at(rows.begin, run) + offset, step, count).greatest);
  }
  return largest;
}

inline Magnitudes diagonal_magnitudes(const Context& context, const Triangles& triangles) {
  const Tile diagonal = triangles.first.by_diagonals();
  return magnitudes_of(context, triangles.batch.dtype, diagonal.start, diagonal.column_step,
                       triangles.first.order);
}

// Solves for one vector in place with the first matrix, an element at a time. It is slow, but
// works in any kind of Number that a Wide converts to.
template <class Wide, class Number>
void solve_unblocked(const Context& context, const TriangularFactors& factors, Number* x) {
  using scalar::quotient;
  const int64_t order = factors.order();
  const auto swap = [&](int64_t k) { std::swap(x[k], x[factors.pivot_row(k)]); };
  const auto substitute = [&](const Triangles& triangles) {
    const Triangle& triangle = triangles.first;
    const Tile& elements = triangle.elements;
    const Loader<Wide> load = loader_for<Wide>(factors.dtype(), triangles.conjugated);
    const auto at = [&](int64_t i, int64_t j) { return Number(load(elements.at(i, j))); };
    const Pivoting::When when = triangle.pivoting.when;
    const bool by_columns = when == Pivoting::When::never
                                ? std::abs(elements.row_step) < std::abs(elements.column_step)
                                : when == Pivoting::When::first;
    for (int64_t count = 0; count < order; ++count) {
      checkpoint_row(context, count, triangle.bandwidth);
      const int64_t k = triangles.upper ? order - 1 - count : count;
      const Range others = beside_diagonal(triangle, k, triangles.upper != by_columns);
      if (when == Pivoting::When::first) swap(k);
      Number value = x[k];
      for (int64_t j = others.begin; j < others.end && !by_columns; ++j)
        value = value - at(k, j) * x[j];
      x[k] = value = triangle.unit_diagonal ? value : quotient(value, at(k, k));
      for (int64_t i = others.begin; i < others.end && by_columns; ++i)
        x[i] = x[i] - at(i, k) * value;
      if (when == Pivoting::When::last) swap(k);
    }
  };
  const int64_t swaps = factors.pivots != nullptr ? order : 0;
  for (int64_t k = 0; k < swaps && !factors.is_adjoint; ++k) swap(k);
  substitute(factors.first);
  if (!factors.is_lone) substitute(factors.second);
  for (int64_t k = swaps - 1; k >= 0 && factors.is_adjoint; --k) swap(k);
}

}  // namespace tensor::linalg
