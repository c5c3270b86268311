#include "iter/mover.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/arithmetic.h"

namespace tensor {
namespace {

// Two buffers of this many elements take 8 kB of stack.
constexpr int64_t kCastElements = 256;

// Calling a kernel for each row that is shorter costs more than copying them into one run.
constexpr int64_t kShortestRun = 32;

bool suits_kernels(const Tile& tile, TileSize size, int64_t element_size) {
  return (tile.column_step == element_size && size.columns >= kShortestRun) ||
         is_packed(tile, size, element_size);
}

// Both tiles have contiguous rows.
void map_rows(kernels::MapKernel kernel, const Tile& from, int64_t from_size, const Tile& to,
              int64_t to_size, TileSize size) {
  if (is_packed(from, size, from_size) && is_packed(to, size, to_size))
    size = {1, size.rows * size.columns};
  for (int64_t row = 0; row < size.rows; ++row) {
    const std::byte* run = from.at(row, 0);
    kernel(&run, to.at(row, 0), size.columns);
  }
}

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
    : read_(isa, size_of(from)),
      write_(from == to ? read_ : Copier(isa, size_of(to))),
      cast_(from == to ? nullptr : kernels::cast_kernel(isa, from, to)),
      conjugate_(conjugates && is_complex(from) ? kernels::unary_kernels(isa, TSR_CONJ, to)[0]
                                                : nullptr) {}

void Mover::triangle(const Tile& from, const Tile& to, int64_t order, bool upper) const {
  if (only_copies() && read_.size == 4) return copy_triangle<4>(from, to, order, upper);
  if (only_copies() && read_.size == 8) return copy_triangle<8>(from, to, order, upper);
  for (int64_t index = 0; index < order; ++index) {
    const Range columns = columns_in_triangle(index, order, upper);
    row(from.corner(index, columns.begin), to.corner(index, columns.begin), columns.size());
  }
}

void Mover::convert(const Tile& from, const Tile& to, TileSize size) const {
  if (cast_ == nullptr ||
      (suits_kernels(from, size, read_.size) && suits_kernels(to, size, write_.size))) {
    return move(from, to, size, nullptr, nullptr);
  }
  alignas(kCacheLine) std::array<std::byte, kCastElements * kLargestElement> before;
  alignas(kCacheLine) std::array<std::byte, kCastElements * kLargestElement> after;
  const int64_t most_rows = std::max<int64_t>(kCastElements / size.columns, 1);
  for (int64_t row = 0; row < size.rows; row += most_rows) {
    for (int64_t column = 0; column < size.columns; column += kCastElements) {
      move(from.corner(row, column), to.corner(row, column),
           {std::min(most_rows, size.rows - row), std::min(kCastElements, size.columns - column)},
           before.data(), after.data());
    }
  }
}

void Mover::move(const Tile& from, const Tile& to, TileSize size, std::byte* before,
                 std::byte* after) const {
  const auto [rows, columns] = size;
  if (only_copies()) return read_(from, to, rows, columns);
  if (rows == 1 && conjugate_ == nullptr && from.column_step == read_.size &&
      to.column_step == write_.size)
    return cast_(&from.start, to.start, columns);
  const bool reads_in_place = suits_kernels(from, size, read_.size);
  if (cast_ == nullptr) {
    if (!reads_in_place) read_(from, to, rows, columns);
    return map_rows(conjugate_, reads_in_place ? from : to, read_.size, to, read_.size, size);
  }
  const bool writes_in_place = suits_kernels(to, size, write_.size);
  const Tile source = packed_tile(before, columns, read_.size);
  const Tile target = packed_tile(after, columns, write_.size);
  if (!reads_in_place) read_(from, source, rows, columns);
  map_rows(cast_, reads_in_place ? from : source, read_.size, writes_in_place ? to : target,
           write_.size, size);
  if (!writes_in_place) write_(target, to, rows, columns);
  if (conjugate_ != nullptr) map_rows(conjugate_, to, write_.size, to, write_.size, size);
}

Unpacker::Unpacker(Isa isa, DType computed, DType rounded, DType stored)
    : round_(rounded == computed || rounded == stored
                 ? nullptr
                 : kernels::cast_kernel(isa, computed, rounded)),
      mover_(isa, round_ != nullptr ? rounded : computed, stored),
      computed_size_(size_of(computed)) {}

void Unpacker::move(const Tile& to, TileSize size, Buffers buffers) const {
  if (round_ != nullptr) {
    round_(&buffers.packed, buffers.spare, size.rows * size.columns);
    std::swap(buffers.packed, buffers.spare);
  }
  mover_.move(packed_tile(buffers.packed, size.columns, mover_.source_size()), to, size, nullptr,
              buffers.spare);
}

void Copier::copy_reordered(Tile from, Tile to, int64_t rows, int64_t columns) const {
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
