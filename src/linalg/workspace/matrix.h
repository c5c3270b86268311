#pragma once

// The working matrices of decompositions, and the memory that they are cut from.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/arithmetic.h"
#include "iter/mover.h"
#include "kernels/linalg/columns.h"
#include "linalg/numbers.h"

namespace tensor::linalg {

// A length rounded up to whole cache lines.
template <class T>
constexpr int64_t padded(int64_t length) {
  constexpr int64_t kLine = kCacheLine / sizeof(T);
  return (length + kLine - 1) & -kLine;
}

template <class T>
void clear(T* x, Range rows) {
  std::memset(static_cast<void*>(x + rows.begin), 0, rows.size() * sizeof(T));
}

// Column-major, as in LAPACK. For the kernels' sake, each column starts on a cache line and is
// followed by zeros up to the next. A block that breaks this is for products and copies only.
template <class T>
struct Matrix {
  T& operator()(int64_t row, int64_t column) const { return data[column * ld + row]; }
  T* column(int64_t index) const { return data + index * ld; }
  Range all_rows() const { return {0, rows}; }
  Range all_columns() const { return {0, columns}; }

  Matrix block(Range some_rows, Range some_columns) const {
    return {column(some_columns.begin) + some_rows.begin, some_rows.size(), some_columns.size(),
            ld};
  }
  Matrix slice(Range some_columns) const { return block(all_rows(), some_columns); }
  Matrix corner(int64_t height, int64_t width) const { return {data, height, width, ld}; }

  kernels::Columns<T> part(Range some_rows, Range some_columns) const {
    return {column(some_columns.begin), ld, some_rows, some_columns.size()};
  }

  Tile tile() const {
    constexpr int64_t kSize = sizeof(T);
    return {reinterpret_cast<std::byte*>(data), kSize, ld * kSize};
  }

  T* data;
  int64_t rows;
  int64_t columns;
  int64_t ld;
};

// Hands out consecutive cache lines. A routine takes its arrays in its constructor, which runs once
// on an arena without memory to learn how much it needs.
class Arena {
 public:
  explicit Arena(std::byte* memory = nullptr) : memory_(memory) {}

  // With a line to spare, which kernels may run into.
  template <class T>
  T* take(int64_t count) {
    return reinterpret_cast<T*>(take_bytes(count, sizeof(T)));
  }

  template <class T>
  Matrix<T> matrix(int64_t rows, int64_t columns) {
    constexpr int64_t kSize = sizeof(T);
    const int64_t ld_bytes = column_bytes(rows, kSize);
    return {reinterpret_cast<T*>(take_bytes(columns, ld_bytes)), rows, columns, ld_bytes / kSize};
  }

  // Asks that every worker have this much in Blas::spare.
  void want_spare(int64_t bytes) { spare_ = std::max(spare_, bytes); }

  // Takes in a copy of this arena, whose arrays are never in use together with those taken since.
  void overlay(const Arena& other) {
    used_ = std::max(used_, other.used_);
    want_spare(other.spare_);
  }

  int64_t used() const { return used_; }
  int64_t spare() const { return spare_; }

 private:
  static int64_t column_bytes(int64_t rows, int64_t size);
  std::byte* take_bytes(int64_t count, int64_t size);

  std::byte* memory_;
  int64_t used_ = 0;
  int64_t spare_ = 0;
};

}  // namespace tensor::linalg
