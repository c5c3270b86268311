#include "iter/mover.h"

#include <complex>
#include <cstdlib>
#include <utility>
#include <vector>

#include "support/calls.h"

using namespace tensor;

namespace {

// Room for a rectangle, with its strides in elements.
template <class T>
struct Rectangle {
  Rectangle(TileSize size, int64_t row_stride, int64_t column_stride)
      : memory(4 * (size.rows + 1) * (size.columns + 1) + 1),
        tile{reinterpret_cast<std::byte*>(&memory[memory.size() / 2]), row_stride * kSize,
             column_stride * kSize} {}

  T& at(int64_t row, int64_t column) const { return *reinterpret_cast<T*>(tile.at(row, column)); }

  static constexpr int64_t kSize = sizeof(T);
  std::vector<T> memory;
  Tile tile;
};

// Packed, padded, transposed, spaced and reversed.
std::vector<std::pair<int64_t, int64_t>> strides_for(TileSize size) {
  return {{size.columns, 1},
          {size.columns + 1, 1},
          {1, size.rows},
          {2 * size.columns, 2},
          {-size.columns, -1}};
}

template <class From, class To>
void expect_every_layout_to_arrive(bool conjugates) {
  const Mover mover(best_isa(), dtype_of<From>(), dtype_of<To>(), conjugates);
  for (const TileSize size : {TileSize{1, 1}, {7, 1}, {1, 300}, {70, 5}, {9, 40}, {3, 300}}) {
    for (const auto& [from_row, from_column] : strides_for(size)) {
      for (const auto& [to_row, to_column] : strides_for(size)) {
        if (conjugates && to_column != 1) continue;
        const Rectangle<From> from(size, from_row, from_column);
        const Rectangle<To> to(size, to_row, to_column);
        const Rectangle<To> expected(size, to_row, to_column);
        for (int64_t i = 0; i < size.rows * size.columns; ++i) {
          const auto [row, column] = std::div(i, size.columns);
          const From value(1 + row, 1 + column);
          from.at(row, column) = value;
          expected.at(row, column) = To(conjugates ? std::conj(value) : value);
        }
        mover(from.tile, to.tile, size.rows, size.columns);
        cr_assert(to.memory == expected.memory);
      }
    }
  }
}

}  // namespace

Test(mover, copies_casts_and_conjugates_between_any_strides) {
  for (const bool conjugates : {false, true}) {
    expect_every_layout_to_arrive<std::complex<float>, std::complex<float>>(conjugates);
    expect_every_layout_to_arrive<std::complex<double>, std::complex<double>>(conjugates);
    expect_every_layout_to_arrive<std::complex<float>, std::complex<double>>(conjugates);
    expect_every_layout_to_arrive<std::complex<double>, std::complex<float>>(conjugates);
  }
}

Test(mover, packing_returns_the_operands_own_memory_if_its_rows_will_do) {
  const TileSize size{3, 4};
  const Rectangle<float> padded(size, 5, 1);
  const Rectangle<float> turned(size, 1, 3);
  Rectangle<double> packed(size, 4, 1);
  Rectangle<double> spare(size, 4, 1);
  const Buffers buffers{packed.tile.start, spare.tile.start};
  const Mover copy(best_isa(), DType::float32, DType::float32);
  const Mover cast(best_isa(), DType::float32, DType::float64);
  cr_assert(copy.pack(padded.tile, size, buffers).start == padded.tile.start);
  cr_assert(copy.pack(turned.tile, size, buffers).start == buffers.packed);
  cr_assert(cast.pack(padded.tile, size, buffers).start == buffers.packed);
}
