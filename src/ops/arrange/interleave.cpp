#include "ops/arrange/interleave.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "base/machine.h"
#include "iter/mover.h"
#include "iter/plan.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr int64_t kFewestRows = 16;

// Longer pieces fill whole cache lines by themselves.
constexpr int64_t kShortPieceBytes = 256;

// A block of the result, and its source, stay in the first-level cache.
constexpr int64_t kBlockBytes = kL1Bytes / 4;

// The copy kernels transpose elements up to this size.
constexpr int64_t kWidestUnit = 8;

// Their vectors interleave up to this many columns, and otherwise need rows this long.
constexpr int64_t kMostInterleaved = 4;
constexpr int64_t kSquareRowBytes = 32;

// One tensor, as a matrix that fills some of the result's columns.
struct Part {
  Tile source;
  int64_t columns;
  Mover mover;
};

// The one loop that some axes of x merge into, if they do.
std::optional<Loop> merged(const View& x, AxisSet axes) {
  LoopPlan loops(x.shape, axes);
  loops.merge(x);
  return loops.size() <= 1 ? std::optional(loops[0]) : std::nullopt;
}

class Interleaving {
 public:
  Interleaving(Isa isa, std::span<const Part> parts, int64_t rows, const View& result)
      : parts_(parts),
        rows_(rows),
        size_(result.element_size()),
        result_(packed_tile(result.data, result.size() / rows, size_)),
        unit_(parts[0].columns * size_) {
    const bool transposes =
        unit_ <= kWidestUnit && std::has_single_bit<uint64_t>(unit_) &&
        std::ranges::all_of(parts, [&](const Part& part) { return part.columns * size_ == unit_; });
    if (transposes) {
      group_ = std::min<int64_t>(std::ssize(parts), kCacheLine / unit_);
      pads_ = group_ > kMostInterleaved && group_ * unit_ < kSquareRowBytes;
      if (pads_) group_ = kSquareRowBytes / unit_;
      copy_ = Copier(isa, unit_);
    }
    // Whole cache lines leave the kernels no remainder.
    const int64_t width = transposes ? group_ * unit_ : result_.row_step;
    height_ = std::min<int64_t>(rows, round_up<int64_t>(kBlockBytes / width + 1, kCacheLine));
  }

  int64_t blocks() const { return ceil_divide(rows_, height_); }
  size_t scratch_bytes() const {
    return group_ * plane_bytes() + (pads_ ? height_ * kSquareRowBytes : 0);
  }

  void run(int64_t block, std::byte* scratch) const {
    const int64_t top = block * height_;
    const int64_t rows = std::min(height_, rows_ - top);
    Tile target = result_.corner(top, 0);
    if (group_ == 0) {
      for (const Part& part : parts_) {
        part.mover(part.source.corner(top, 0), target, rows, part.columns);
        target.start += part.columns * size_;
      }
      return;
    }
    for (int64_t first = 0; first < std::ssize(parts_); first += group_) {
      const int64_t count = std::min(group_, std::ssize(parts_) - first);
      for (int64_t i = 0; i < count; ++i) {
        const Part& part = parts_[first + i];
        pack(part, part.source.corner(top, 0), rows, scratch + i * plane_bytes());
      }
      Tile planes{scratch, unit_, plane_bytes()};
      if (pads_) {
        const Tile padded = packed_tile(scratch + group_ * plane_bytes(), group_, unit_);
        copy_(std::exchange(planes, padded), padded, rows, group_);
      }
      copy_(planes, {target.start + first * unit_, target.row_step, unit_}, rows, count);
    }
  }

 private:
  int64_t plane_bytes() const { return spread_over_sets(height_ * unit_); }

  void pack(const Part& part, const Tile& source, int64_t rows, std::byte* plane) const {
    const Tile packed = packed_tile(plane, part.columns, size_);
    if (part.columns == 1) return part.mover.row(source.transposed(), packed, rows);
    if (source.row_step == part.columns * source.column_step)
      return part.mover.row(source, packed, rows * part.columns);
    part.mover(source, packed, rows, part.columns);
  }

  std::span<const Part> parts_;
  int64_t rows_;
  int64_t size_;
  Tile result_;
  int64_t height_;
  // Equal pieces as small as one element are packed side by side, a group at a time, and then
  // transposed. Without that, the group is 0.
  int64_t unit_;
  int64_t group_ = 0;
  bool pads_ = false;  // whether the group has spare planes, which a second copy leaves out
  Copier copy_{};
};

}  // namespace

bool try_interleave(Context& context, Tensors tensors, size_t outer_axes, const View& result) {
  if (result.size() == 0 || tensors.size() < 2) return false;
  AxisSet outer;
  int64_t rows = 1;
  for (size_t axis = 0; axis < outer_axes; ++axis) {
    outer.set(axis);
    rows *= result.shape[axis];
  }
  const int64_t bytes = result.size() * result.element_size();
  if (rows < kFewestRows || bytes / rows / std::ssize(tensors) > kShortPieceBytes) return false;

  const Scratch memory(context.heap(), tensors.size() * sizeof(Part));
  size_t count = 0;
  for (const Tensor* x : tensors) {
    if (x->size() == 0) continue;
    const std::optional<Loop> down = merged(*x, outer);
    const std::optional<Loop> across = merged(*x, ~outer);
    if (!down || !across) return false;
    std::construct_at(memory.of<Part>() + count++,
                      Part{{x->data, down->step(*x), across->step(*x)},
                           across->length,
                           Mover(context.isa(), x->dtype, result.dtype)});
  }

  const Interleaving plan(context.isa(), {memory.of<Part>(), count}, rows, result);
  const Split split =
      context.split(plan.blocks(), static_cast<double>(bytes) * kNanosecondsPerByte);
  const Scratch scratch(context.heap(), plan.scratch_bytes(), split.workers);
  context.parallel_for(split, [&](Range blocks, int worker) {
    for (int64_t block = blocks.begin; block < blocks.end; ++block)
      plan.run(block, scratch.of(worker));
  });
  return true;
}

}  // namespace tensor
