#include "onednn/backend.h"

#include "base/machine.h"
#include "onednn/loader.h"
#include "onednn/tiling.h"

namespace tensor::onednn {
namespace {

// oneDNN's loops at best tie ours, and it pays to start each tile and each row. The automatic
// backend uses it where that is lost in the wait for memory. bench/onednn.cpp measures these.
constexpr int64_t kSmallestAutomaticCall = int64_t{1} << 22;
constexpr int64_t kSmallestAutomaticTile = int64_t{1} << 18;
constexpr int64_t kShortestAutomaticRow = 1024;

// A new result larger than this outgrows the default cache of freed blocks, so its pages are fresh.
constexpr int64_t kLargestRecycledResult = int64_t{1} << 24;

// With fewer, threads would idle while the last tiles finish. The built-in kernels cut finer.
constexpr int64_t kFewestTilesPerThread = 4;

bool is_forced(const Context& context) { return context.backend() == TSR_BACKEND_ONEDNN; }

// The built-in kernels save a third by streaming a large result past the cache, unless its lines
// are there anyway: as an operand, or because the system has just cleared them.
bool streaming_would_pay(const View& a, const View& b, const View& result,
                         Destination destination) {
  if (destination == Destination::allocated) return result.size() <= kLargestRecycledResult;
  return result.data != a.data && result.data != b.data;
}

// The checks that cost next to nothing. oneDNN's maximum and minimum drop NaN, and its integers
// saturate or pass through float.
bool is_candidate(const Context& context, tsr_binary_op op, const View& a, const View& b,
                  const View& result, Destination destination) {
  if (result.size() < (is_forced(context) ? 1 : kSmallestAutomaticCall)) return false;
  if (!is_forced(context) && streaming_would_pay(a, b, result, destination)) return false;
  return context.backend() != TSR_BACKEND_BUILT_IN && op >= TSR_ADD && op <= TSR_DIVIDE &&
         a.dtype == DType::float32 && b.dtype == DType::float32 && result.dtype == DType::float32;
}

bool is_packed(Strides strides, const Binary& binary) {
  return strides.column == 1 && (binary.rows == 1 || strides.row == binary.columns);
}

// A whole rectangle, a row, a column or one element.
bool is_packed_or_broadcast(Strides strides, const Binary& binary) {
  return is_packed(strides, binary) || (strides.row + strides.column <= 1);
}

bool keeps_up_with_built_in(const Context& context, const Tiling& tiling) {
  const Binary tile = tiling.whole_tile();
  return is_packed(tile.a, tile) && is_packed_or_broadcast(tile.b, tile) &&
         tile.columns >= kShortestAutomaticRow &&
         tile.rows * tile.columns >= kSmallestAutomaticTile &&
         tiling.count() >= kFewestTilesPerThread * context.threads();
}

bool takes(const Context& context, const Tiling& tiling) {
  if (!tiling.is_expressible()) return false;
  if (!is_forced(context) && !keeps_up_with_built_in(context, tiling)) return false;
  const Visit module;
  const Support needed = is_forced(context) ? Support::reference : Support::jit;
  return module && module->prepare_binary(tiling.whole_tile()) >= needed;
}

bool try_tile(const Tile& tile) {
  const Visit module;
  return module && module->run_binary(tile.binary, tile.a, tile.b, tile.result);
}

// Tiles fall back one by one: starting over would apply an in-place operation twice. The automatic
// backend also keeps the edges, where compiling a primitive for each size would cost more than it
// saved. Not inlined, so that refusals do not pay for its stack frame.
[[gnu::noinline]] bool try_tiles(Context& context, tsr_binary_op op, const View& a, const View& b,
                                 const View& result) {
  const Tiling tiling(op, a, b, result);
  if (!takes(context, tiling)) return false;
  const Binary whole = tiling.whole_tile();
  const double nanoseconds =
      static_cast<double>(result.size()) * sizeof(float) * kNanosecondsPerByte;
  context.parallel_for(context.split(tiling.count(), nanoseconds), [&](Range tiles, int) {
    for (int64_t index = tiles.begin; index < tiles.end; ++index) {
      const Tile tile = tiling.tile(index);
      const bool is_offered = is_forced(context) || tile.binary == whole;
      if (!is_offered || !try_tile(tile)) tile.run_built_in(context.isa());
    }
  });
  return true;
}

}  // namespace

bool takes_binary(Context& context, tsr_binary_op op, const View& a, const View& b,
                  const View& result, Destination destination) {
  return is_candidate(context, op, a, b, result, destination) &&
         takes(context, Tiling(op, a, b, result));
}

bool try_binary(Context& context, tsr_binary_op op, const View& a, const View& b,
                const View& result, Destination destination) {
  return is_candidate(context, op, a, b, result, destination) &&
         try_tiles(context, op, a, b, result);
}

}  // namespace tensor::onednn
