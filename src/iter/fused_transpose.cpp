#include "iter/fused_transpose.h"

#include <algorithm>
#include <cstdlib>

#include "base/arithmetic.h"

namespace tensor {
namespace {

// Each row is a stream of two operands. Caches keep up with many of those, and memory with a few
// long ones.
constexpr int64_t kMostCachedBytes = 2 << 20;
constexpr int64_t kCachedRows = 16;
constexpr int64_t kUncachedRows = kernels::kFewTransposedRows;
constexpr int64_t kShortestUncachedRowBytes = 2048;

// The transposed input's cache lines and pages stay at hand until they are used up.
constexpr int64_t kTileColumns = 1024;

// Tall tiles read longer runs of that input, but threads need several to share.
constexpr int64_t kLeastTileRows = 64;
constexpr int64_t kMostTileRows = 256;
constexpr int64_t kTilesDown = 6;

// Whether a few runs that start `step` bytes apart fall in different sets of the first-level cache.
bool spreads(int64_t step) {
  constexpr int64_t kPeriod = 1024;
  constexpr int64_t kLeastDrift = 32;
  const int64_t drift = std::abs(step) % kPeriod;
  return std::abs(step) < kPeriod / 2 || std::min(drift, kPeriod - drift) >= kLeastDrift;
}

}  // namespace

FusedTranspose::FusedTranspose(Isa isa, const MapRecipe& recipe,
                               std::span<const View* const> operands, MapTiling& tiling)
    : result_(operands[0]) {
  if (operands.size() != 3 || tiling.is_flat() || tiling.rows.length < kUncachedRows) return;
  const auto across = [&](const View* x) { return tiling.columns.step(*x); };
  const auto down = [&](const View* x) { return tiling.rows.step(*x); };
  const int64_t size = size_of(recipe.takes);
  const bool turned_is_first = across(operands[1]) != size;
  turned_ = operands[turned_is_first ? 1 : 2];
  straight_ = operands[turned_is_first ? 2 : 1];
  const auto needs_no_cast = [&](const View* operand) { return operand->dtype == recipe.takes; };
  if (down(turned_) != size || across(result_) != size || across(straight_) != size ||
      std::abs(across(turned_)) <= size || recipe.rounds_to != recipe.takes ||
      !std::ranges::all_of(operands, needs_no_cast)) {
    return;
  }
  if (!spreads(down(result_)) || !spreads(down(straight_)) || !spreads(across(turned_))) return;
  const bool is_cached = result_->size() * size <= kMostCachedBytes;
  if (!is_cached && tiling.columns.length * size < kShortestUncachedRowBytes) return;
  kernel_ = kernels::fused_transpose_kernel(isa, recipe.operation, recipe.takes, turned_is_first);
  if (!applies()) return;
  rows_at_once_ = is_cached ? kCachedRows : kUncachedRows;
  const int64_t rows = round_up(ceil_divide(tiling.rows.length, kTilesDown), kCachedRows);
  tiling.cut({std::clamp(rows, kLeastTileRows, kMostTileRows), kTileColumns});
}

void FusedTranspose::run(const Tiling& tiling, Range tiles) const {
  for (TileCursor<3> at(tiling, tiles, {straight_, turned_, result_}); at.left() > 0;
       at.advance()) {
    const auto [rows, columns] = at.size();
    for (int64_t row = 0; row < rows; row += rows_at_once_) {
      kernel_({at[0].corner(row, 0), at[1].corner(row, 0), at[2].corner(row, 0)},
              std::min(rows_at_once_, rows - row), columns);
    }
  }
}

}  // namespace tensor
