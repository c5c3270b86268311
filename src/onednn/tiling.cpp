#include "onednn/tiling.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "kernels/map.h"

namespace tensor::onednn {
namespace {

constexpr int64_t kWidth = sizeof(float);

// Starting a primitive costs about 3 microseconds, or 2% of the time for this many elements in
// cache.
constexpr int64_t kTileElements = int64_t{1} << 20;

}  // namespace

void Tile::run_built_in(Isa isa) const {
  const kernels::MapKernels kernels = kernels::binary_kernels(isa, binary.op, DType::float32);
  const bool b_is_single = binary.b.column == 0 && kernels[2] != nullptr;
  const bool whole_rows = binary.a.column == 1 && (binary.b.column == 1 || b_is_single);
  const kernels::MapKernel kernel = kernels[b_is_single ? 2 : 0];
  const int64_t run = whole_rows ? binary.columns : 1;
  for (int64_t row = 0; row < binary.rows; ++row) {
    for (int64_t column = 0; column < binary.columns; column += run) {
      const std::array inputs{a + (row * binary.a.row + column * binary.a.column) * kWidth,
                              b + (row * binary.b.row + column * binary.b.column) * kWidth};
      kernel(inputs.data(), result + (row * binary.columns + column) * kWidth, run);
    }
  }
}

Tiling::Tiling(tsr_binary_op op, const View& a, const View& b, const View& result)
    : op_(op),
      data_{result.data, a.data, b.data},
      planes_(result.shape, std::array{&result, &a, &b}),
      origin_(planes_.simplify()),
      columns_(planes_.take(0)) {
  if (columns_.length == 1) columns_.steps = {kWidth, kWidth, kWidth};
  if (!planes_.loops().empty()) {
    // oneDNN clears the gaps in a result, and has no negative strides.
    const Steps steps = planes_.loops().front().steps;
    const bool has_gaps = steps[kResult] != columns_.length * kWidth;
    const auto [lesser, greater] = std::minmax(steps[kA], steps[kB]);
    if (!has_gaps && lesser >= 0 && greater > 0) rows_ = planes_.take(0);
  }
  tile_columns_ = std::min(columns_.length, kTileElements);
  tile_rows_ = std::min(rows_.length, kTileElements / tile_columns_);
  across_ = ceil_divide(columns_.length, tile_columns_);
  down_ = ceil_divide(rows_.length, tile_rows_);
}

bool Tiling::is_expressible() const {
  const auto [lesser, greater] = std::minmax(columns_.steps[kA], columns_.steps[kB]);
  return columns_.steps[kResult] == kWidth && lesser >= 0 && greater > 0;
}

Binary Tiling::binary_at(int64_t row, int64_t column) const {
  const int64_t rows = std::min(tile_rows_, rows_.length - row);
  const auto strides = [&](Operand operand) {
    return Strides{rows > 1 ? rows_.steps[operand] / kWidth : 0, columns_.steps[operand] / kWidth};
  };
  return {op_, rows, std::min(tile_columns_, columns_.length - column), strides(kA), strides(kB)};
}

Tile Tiling::tile(int64_t index) const {
  const Cursor plane(planes_, index / (down_ * across_));
  const int64_t row = index / across_ % down_ * tile_rows_;
  const int64_t column = index % across_ * tile_columns_;
  const auto start = [&](Operand operand) {
    return data_[operand] + (origin_[operand] + plane.offset(operand) + row * rows_.steps[operand] +
                             column * columns_.steps[operand]);
  };
  return {binary_at(row, column), start(kA), start(kB), start(kResult)};
}

}  // namespace tensor::onednn
