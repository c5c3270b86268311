#include "iter/crossing.h"

#include <algorithm>
#include <cstdlib>

#include "base/arithmetic.h"

namespace tensor {
namespace {

// Each row is a stream of two operands. Caches keep up with many of those, and memory with a few
// long ones.
constexpr int64_t kMostCachedBytes = 2 << 20;
constexpr int64_t kCachedRows = 16;
constexpr int64_t kUncachedRows = kernels::kFewCrossedRows;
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

Crossing::Crossing(Isa isa, const MapRecipe& recipe, std::span<const View* const> operands,
                   const TileLoops& loops)
    : loops_(loops) {
  if (operands.size() != 3 || loops.flat || loops.rows.length < kUncachedRows) return;
  const Steps& across = loops.columns.steps;
  const Steps& down = loops.rows.steps;
  const int64_t size = size_of(recipe.takes);
  turned_ = across[1] == size ? 2 : 1;
  straight_ = 3 - turned_;
  const auto needs_no_cast = [&](const View* operand) { return operand->dtype == recipe.takes; };
  if (across[0] != size || across[straight_] != size || down[turned_] != size ||
      std::abs(across[turned_]) <= size || recipe.rounds_to != recipe.takes ||
      !std::ranges::all_of(operands, needs_no_cast)) {
    return;
  }
  if (!spreads(down[0]) || !spreads(down[straight_]) || !spreads(across[turned_])) return;
  const bool is_cached = operands[0]->size() * size <= kMostCachedBytes;
  if (!is_cached && loops.columns.length * size < kShortestUncachedRowBytes) return;
  kernel_ = kernels::crossed_kernel(isa, recipe.operation, recipe.takes, turned_ == 1);
  rows_at_once_ = is_cached ? kCachedRows : kUncachedRows;
}

TileSize Crossing::tile() const {
  const int64_t rows = round_up(ceil_divide(loops_.rows.length, kTilesDown), kCachedRows);
  return {std::clamp(rows, kLeastTileRows, kMostTileRows), kTileColumns};
}

void Crossing::run(const Corners& corners, TileSize size) const {
  for (int64_t row = 0; row < size.rows; row += rows_at_once_) {
    const auto part = [&](size_t operand) {
      const int64_t row_step = loops_.rows.steps[operand];
      return kernels::Tile{corners[operand] + row * row_step, row_step,
                           loops_.columns.steps[operand]};
    };
    kernel_({part(straight_), part(turned_), part(0)}, std::min(rows_at_once_, size.rows - row),
            size.columns);
  }
}

}  // namespace tensor
