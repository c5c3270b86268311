#include "kernels/copy.h"

#include <algorithm>
#include <numeric>

#include "support/isas.h"

using namespace test;
using tensor::kernels::Tile;

namespace {

// In elements.
struct Steps {
  int64_t row;
  int64_t column;
};

// A tile at an odd address, in memory that ends with it.
struct Block {
  Block(Steps steps, int64_t rows, int64_t columns, int64_t size) {
    const int64_t down = (rows - 1) * steps.row;
    const int64_t along = (columns - 1) * steps.column;
    bytes.resize(1 + (down + std::abs(along) + 1) * size);
    tile = {reinterpret_cast<std::byte*>(bytes.data()) + 1 + std::max<int64_t>(-along, 0) * size,
            steps.row * size, steps.column * size};
  }

  std::vector<uint8_t> bytes;
  Tile tile;
};

void check_copy(tensor::Isa isa, int64_t size, int64_t rows, int64_t columns, Steps from,
                Steps to) {
  Block source(from, rows, columns, size);
  const Block got(to, rows, columns, size);
  const Block expected(to, rows, columns, size);
  uint32_t state = 1;
  for (uint8_t& byte : source.bytes) byte = (state = state * 1664525 + 1013904223) >> 24;
  for (int64_t i = 0; i < rows * columns; ++i) {
    std::memcpy(expected.tile.at(i / columns, i % columns),
                source.tile.at(i / columns, i % columns), size);
  }
  tensor::kernels::copy_kernel(isa, size)(source.tile, got.tile, rows, columns);
  cr_assert(got.bytes == expected.bytes, "%s: %jd x %jd of size %jd, steps %jd %jd to %jd %jd",
            isa_name(isa), rows, columns, size, from.row, from.column, to.row, to.column);
}

}  // namespace

Test(copy_kernels, match_a_plain_loop_for_every_kind_of_tile) {
  std::vector<int64_t> lengths(10);
  std::iota(lengths.begin(), lengths.end(), 1);
  lengths.insert(lengths.end(), {15, 16, 17, 33, 64, 67});
  for (const tensor::Isa isa : isas()) {
    for (const int64_t size : {1, 2, 4, 8, 16}) {
      for (const int64_t rows : lengths) {
        for (const int64_t columns : lengths) {
          const std::vector<Steps> writable{{columns, 1},  {columns + 1, 1}, {1, rows},
                                            {1, rows + 1}, {2 * columns, 2}, {columns, -1}};
          for (const Steps other : writable) {
            check_copy(isa, size, rows, columns, other, writable[0]);
            check_copy(isa, size, rows, columns, writable[0], other);
          }
          for (const Steps repeating : {Steps{0, 1}, Steps{1, 0}, Steps{3, 0}, Steps{0, 0}}) {
            check_copy(isa, size, rows, columns, repeating, writable[0]);
          }
        }
      }
    }
  }
}

Test(copy_kernels, a_run_is_whole_at_every_shift_within_a_page) {
  constexpr int64_t kPage = 4096;
  for (const tensor::Isa isa : isas()) {
    for (int64_t shift = 0; shift < 40; ++shift) {
      const int64_t length = 700 + 7 * shift;
      std::vector<std::byte> memory(2 * kPage);
      for (int64_t i = 0; i < kPage; ++i) memory[i] = static_cast<std::byte>(i % 251 + 1);
      std::vector<std::byte> expected = memory;
      std::copy_n(memory.data(), length, expected.data() + kPage + shift);
      tensor::kernels::copy_kernel(isa, 1)({memory.data(), 0, 1},
                                           {memory.data() + kPage + shift, 0, 1}, 1, length);
      cr_assert(memory == expected);
    }
  }
}
