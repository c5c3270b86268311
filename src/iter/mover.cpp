#include "iter/mover.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/arithmetic.h"

namespace tensor {
namespace {

// Two buffers of this many elements take 8 kB of stack.
constexpr int64_t kCastElements = 256;

// Walks an axis from its other end if that turns a backward run into a forward one.
void prefer_forward(Tile& from, Tile& to, int64_t Tile::*step, int64_t length, int64_t size) {
  if (to.*step != -size && (from.*step != -size || to.*step == size)) return;
  for (Tile* tile : {&from, &to}) {
    tile->start += (length - 1) * tile->*step;
    tile->*step = -(tile->*step);
  }
}

Range columns_in_triangle(int64_t row, int64_t order, bool upper) {
  return upper ? Range{row, order} : Range{0, row + 1};
}

template <size_t kSize>
void copy_triangle(Tile from, Tile to, int64_t order, bool upper) {
  for (int64_t row = 0; row < order; ++row) {
    const Range columns = columns_in_triangle(row, order, upper);
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      std::memcpy(to.at(row, column), from.at(row, column), kSize);
    }
  }
}

// The widest elements need no shuffles to be transposed, only an order that writes a cache line at
// a time. Returns how many of the target's contiguous columns that covers.
int64_t transpose_by_lines(Tile from, Tile to, int64_t rows, int64_t columns) {
  constexpr int64_t kInLine = kCacheLine / kLargestElement;
  const int64_t whole = columns & -kInLine;
  for (int64_t column = 0; column < whole; column += kInLine) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t i = 0; i < kInLine; ++i) {
        std::memcpy(to.at(row, column) + i * kLargestElement, from.at(row, column + i),
                    kLargestElement);
      }
    }
  }
  return whole;
}

}  // namespace

Mover::Mover(Isa isa, DType from, DType to, bool conjugates)
    : read_{kernels::copy_kernel(isa, size_of(from)), size_of(from)}, write_(read_) {
  if (from != to) {
    write_ = {kernels::copy_kernel(isa, size_of(to)), size_of(to)};
    cast_ = kernels::cast_kernel(isa, from, to);
  }
  if (conjugates && is_complex(from)) conjugate_ = kernels::unary_kernels(isa, TSR_CONJ, to)[0];
}

void Mover::operator()(const Tile& from, const Tile& to, int64_t rows, int64_t columns) const {
  if (cast_ == nullptr) {
    read_(from, to, rows, columns);
  } else {
    cast(from, to, rows, columns);
  }
  if (conjugate_ == nullptr) return;
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* run = to.at(row, 0);
    conjugate_(&run, run, columns);
  }
}

void Mover::triangle(const Tile& from, const Tile& to, int64_t order, bool upper) const {
  if (only_copies() && read_.size == 4) return copy_triangle<4>(from, to, order, upper);
  if (only_copies() && read_.size == 8) return copy_triangle<8>(from, to, order, upper);
  for (int64_t index = 0; index < order; ++index) {
    const Range columns = columns_in_triangle(index, order, upper);
    row(from.corner(index, columns.begin), to.corner(index, columns.begin), columns.size());
  }
}

void Mover::cast(const Tile& from, const Tile& to, int64_t rows, int64_t columns) const {
  alignas(kCacheLine) std::array<std::byte, kCastElements * kLargestElement> before;
  alignas(kCacheLine) std::array<std::byte, kCastElements * kLargestElement> after;
  const std::byte* input = before.data();
  const int64_t most_rows = std::max<int64_t>(kCastElements / columns, 1);
  for (int64_t row = 0; row < rows; row += most_rows) {
    const int64_t height = std::min(most_rows, rows - row);
    for (int64_t column = 0; column < columns; column += kCastElements) {
      const int64_t width = std::min(kCastElements, columns - column);
      read_(from.corner(row, column), {before.data(), width * read_.size, read_.size}, height,
            width);
      cast_(&input, after.data(), height * width);
      write_({after.data(), width * write_.size, write_.size}, to.corner(row, column), height,
             width);
    }
  }
}

void Mover::Copier::operator()(Tile from, Tile to, int64_t rows, int64_t columns) const {
  const auto swap_axes = [&] {
    from = from.transposed();
    to = to.transposed();
    std::swap(rows, columns);
  };
  if (columns == 1) swap_axes();
  prefer_forward(from, to, &Tile::row_step, rows, size);
  prefer_forward(from, to, &Tile::column_step, columns, size);
  int64_t done = 0;
  if (size == kLargestElement && rows > 1) {
    if (from.column_step == size && to.row_step == size) swap_axes();
    if (from.row_step == size && to.column_step == size) {
      done = transpose_by_lines(from, to, rows, columns);
      if (done == columns) return;
    }
  }
  kernel(from.corner(0, done), to.corner(0, done), rows, columns - done);
}

}  // namespace tensor
