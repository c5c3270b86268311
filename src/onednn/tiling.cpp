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
    : op_(op), a_(a), b_(b), result_(result), tiles_(result.shape) {
  LoopPlan& planes = tiles_.outer;
  planes.simplify(result, a, b);
  tiles_.columns = planes.take(0);
  // oneDNN clears the gaps in a result, and has no negative strides.
  const bool has_gaps = planes[0].step(result) != tiles_.columns.length * kWidth;
  const auto [lesser, greater] = std::minmax({planes[0].step(a), planes[0].step(b)});
  if (!has_gaps && lesser >= 0 && greater > 0) tiles_.rows = planes.take(0);
  tiles_.cut({std::max<int64_t>(kTileElements / tiles_.columns.length, 1), kTileElements});
}

int64_t Tiling::column_stride(const View& x) const {
  return tiles_.columns.length == 1 ? 1 : tiles_.columns.step(x) / kWidth;
}

bool Tiling::is_expressible() const {
  const auto [lesser, greater] = std::minmax({column_stride(a_), column_stride(b_)});
  return column_stride(result_) == 1 && lesser >= 0 && greater > 0;
}

Binary Tiling::binary_for(TileSize size) const {
  const auto strides = [&](const View& x) {
    return Strides{size.rows > 1 ? tiles_.rows.step(x) / kWidth : 0, column_stride(x)};
  };
  return {op_, size.rows, size.columns, strides(a_), strides(b_)};
}

Tile Tiling::tile(int64_t index) const {
  const TileCursor<3> at(tiles_, {index, index + 1}, {&a_, &b_, &result_});
  return {binary_for(at.size()), at[0].start, at[1].start, at[2].start};
}

}  // namespace tensor::onednn
