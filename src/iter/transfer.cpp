#include "iter/transfer.h"

#include <array>
#include <utility>

#include "base/machine.h"
#include "core/overlap.h"
#include "iter/boxes.h"
#include "iter/map.h"
#include "iter/map_tiling.h"
#include "iter/non_temporal.h"
#include "iter/pace.h"

namespace tensor {
namespace {

constexpr int64_t kFewRows = 8;
constexpr int64_t kShortRowBytes = 4096;

// A copy within one dtype, which goes from tile to tile with no buffer between.
class CopyPlan {
 public:
  CopyPlan(Isa isa, const View& source, const View& result)
      : operands_{&result, &source},
        tiling_(operands_, result.element_size()),
        copy_(isa, result.element_size()) {
    // A few short rows would make a tile too small to repay its cost.
    const bool is_low = !tiling_.is_flat() && tiling_.rows.length <= kFewRows &&
                        tiling_.rows.length < tiling_.outer[0].length &&
                        tiling_.columns.step(source) == source.element_size() &&
                        tiling_.columns.length * result.element_size() <= kShortRowBytes;
    if (is_low) layers_ = std::exchange(tiling_.rows, tiling_.outer.take(0));
    tiling_.cut_for(is_low);
  }

  Range tiles() const { return tiling_.all(); }

  void run(Range tiles) const {
    const int64_t planes = tiling_.planes().iterations();
    Cursor<2> plane(tiling_.planes(), 0, operands_);
    const std::array layer_steps{layers_.step(*operands_[0]), layers_.step(*operands_[1])};
    for (TileCursor<2> at(tiling_, tiles, operands_); at.left() > 0; at.advance()) {
      const auto [rows, columns] = at.size();
      const auto tile = [&](size_t i, int64_t layer) {
        return Tile{at[i].start + plane.offset(i) + layer * layer_steps[i], at[i].row_step,
                    at[i].column_step};
      };
      for (int64_t left = planes; left > 0; --left, plane.advance()) {
        for (int64_t layer = 0; layer < layers_.length; ++layer)
          copy_(tile(1, layer), tile(0, layer), rows, columns);
      }
    }
  }

 private:
  std::array<const View*, 2> operands_;
  MapTiling tiling_;
  Copier copy_;
  Loop layers_ = Loop::once();  // those few rows, if a tile covers them whole
};

void copy_bytes(Isa isa, const void* from, void* to, int64_t count) {
  kernels::copy_kernel(isa, 1)({static_cast<std::byte*>(const_cast<void*>(from)), 0, 1},
                               {static_cast<std::byte*>(to), 0, 1}, 1, count);
}

// Between a range of x's row-major positions and packed memory, in either direction.
void copy_elements(Isa isa, const View& x, Range positions, std::byte* packed, bool packs) {
  if (positions.size() == 0) return;
  if (x.is_contiguous()) {
    std::byte* own = x.data + positions.begin * x.element_size();
    return copy_bytes(isa, packs ? own : packed, packs ? packed : own,
                      positions.size() * x.element_size());
  }
  for_each_box(x, positions, [&](const View& box, int64_t position) {
    const Layout layout = Layout::row_major(
        packed + (position - positions.begin) * x.element_size(), x.dtype, box.shape);
    const View twin = layout;
    const CopyPlan plan(isa, packs ? box : twin, packs ? twin : box);
    plan.run(plan.tiles());
  });
}

}  // namespace

void transfer(Context& context, const View& source, const View& result) {
  if (source.dtype != result.dtype) {
    const MapRecipe cast{{kernels::cast_kernel(context.isa(), source.dtype, result.dtype)},
                         source.dtype,
                         result.dtype,
                         result.dtype,
                         kNanosecondsPerByte};
    return map_elements(context, cast, std::array{&source}, result);
  }
  const int64_t bytes = result.size() * result.element_size();
  if (bytes == 0 || aliases_exactly(source, result)) return;
  const double nanoseconds = static_cast<double>(bytes) * kNanosecondsPerByte;
  if (source.size() == result.size() && source.is_contiguous() && result.is_contiguous()) {
    const kernels::StreamKernel stream =
        bytes > kStretchElements
            ? choose_stream(context.isa(), std::array{&source}, result, nanoseconds)
            : nullptr;
    for_each_stretch(context, bytes, nanoseconds, [&](Range part) {
      const std::byte* from = source.data + part.begin;
      if (stream != nullptr)
        return stream_bytes(stream, from, result.data + part.begin, part.size());
      copy_bytes(context.isa(), from, result.data + part.begin, part.size());
    });
  } else {
    const CopyPlan plan(context.isa(), source, result);
    context.parallel_for(context.split(plan.tiles().size(), nanoseconds),
                         [&](Range tiles, int /*worker*/) { plan.run(tiles); });
  }
}

void pack_elements(Isa isa, const View& x, Range positions, void* packed) {
  copy_elements(isa, x, positions, static_cast<std::byte*>(packed), true);
}

const std::byte* pack_elements(Isa isa, const View& x, Range positions, const Mover& mover,
                               Buffers buffers) {
  Tile run{x.data, 0, x.element_size()};
  if (x.rank() == 1) run.column_step *= x.strides[0];
  if (x.rank() == 1 || x.is_contiguous()) {
    run.start = run.at(0, positions.begin);
  } else {
    run.start = mover.only_copies() ? buffers.packed : buffers.spare;
    pack_elements(isa, x, positions, run.start);
  }
  return mover.pack(run, {1, positions.size()}, buffers).start;
}

void unpack_elements(Isa isa, const void* packed, Range positions, const View& x) {
  copy_elements(isa, x, positions, static_cast<std::byte*>(const_cast<void*>(packed)), false);
}

}  // namespace tensor
