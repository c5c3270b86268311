#pragma once

// The matrix-vector steps of Householder's reductions, on columns that start on a cache line and
// are padded to one. Kernels widen a range of rows to whole vectors, so they have no tails. A
// vector that selects rows, as a reflector does, must therefore be zero beside them, to the cache
// line.

#include <array>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Some rows of `count` columns. Vectors that run beside them are indexed as the columns are.
template <class T>
struct Columns {
  T* start;
  int64_t ld;
  Range rows;
  int64_t count;
};

// hemv reads both triangles of the diagonal blocks of this order.
inline constexpr int64_t kHemvBlock = 16;

// I - tau v v^H, where v is (1, second, third), or has length 2.
template <class T>
struct ShortReflector {
  T tau;
  T second;
  T third;
  int64_t length;
};

// Each is I - tau v v^H.
template <class T>
struct ReflectorPair {
  std::array<const T*, 2> v;
  std::array<T, 2> taus;
  T overlap;  // v[1]^H v[0]
};

template <class T>
struct ColumnKernels {
  using Real = ComponentOf<T>;

  // dots = A^H v
  void (*dots)(const Columns<T>& a, const T* v, T* dots);

  // y += A weights
  void (*combine)(const Columns<T>& a, const T* weights, T* y);

  // Both, in one pass. If `chained`, each dot is added to its weight.
  void (*dots_and_combine)(const Columns<T>& a, const T* v, T* dots, const T* weights, bool chained,
                           T* y);

  // Adds to y what these columns of a Hermitian matrix's lower triangle give to A v. The first has
  // the index rows.begin, which is a multiple of 4.
  void (*hemv)(const Columns<T>& a, const T* v, T* y);

  // Applies the first reflector to A, and then the second. One alone would take as long.
  void (*reflect)(const Columns<T>& a, const ReflectorPair<T>& pair);

  // A H, for as many columns as H has.
  void (*reflect_columns)(const Columns<T>& a, const ShortReflector<T>& h);

  // H^H A, for as many rows as H has, which are exactly those from rows.begin.
  void (*reflect_rows)(const Columns<T>& a, const ShortReflector<T>& h);

  // x, y = c x + s y, c y - s x
  void (*rotate)(T* x, T* y, Range rows, Real c, Real s);

  void (*scale)(T* x, Range rows, T factor);
  void (*axpy)(const T* x, Range rows, T factor, T* y);
  T (*dot)(const T* x, const T* y, Range rows);  // x^H y

  // The largest magnitude of a real or imaginary part, or NaN unless all are finite.
  Real (*largest)(const T* x, Range rows);

  Real sum_of_squares(const T* x, Range rows) const { return std::real(dot(x, x, rows)); }
};

const void* column_kernels(Isa isa, DType dtype);

template <class T>
const ColumnKernels<T>& column_kernels(Isa isa) {
  return *static_cast<const ColumnKernels<T>*>(column_kernels(isa, dtype_of<T>()));
}

}  // namespace tensor::kernels
