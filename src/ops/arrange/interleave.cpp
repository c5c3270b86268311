#include "ops/arrange/interleave.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "base/machine.h"
#include "iter/mover.h"
#include "iter/plan.h"
#include "kernels/interleave.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr int64_t kFewestRows = 16;

// Longer pieces fill whole cache lines by themselves.
constexpr int64_t kShortPieceBytes = 256;

// Very many tensors make even one block long work. It passes a checkpoint after this many bytes of
// each row, and no single piece may be much longer.
constexpr int64_t kRowBytesPerCheckpoint = 4096;
constexpr int64_t kLongestPieceBytes = 16 * kRowBytesPerCheckpoint;

// A block of the result, and its source, stay in the first-level cache.
constexpr int64_t kBlockBytes = kL1Bytes / 4;

// The kernels transpose elements up to this size, in squares whose rows are this long.
constexpr int64_t kWidestUnit = 8;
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

// Equal pieces as small as one element are moved as such, by vectors. Others are copied in turn.
enum class Route : uint8_t {
  in_turn,
  interleaved,  // a few runs, straight from where they lie if they can be
  transposed,   // packed side by side, a group at a time
  padded,       // the same with spare planes to fill a square, which a second copy leaves out
};

Route choose_route(std::span<const Part> parts, int64_t element_size) {
  const int64_t unit = parts[0].columns * element_size;
  const auto is_alike = [&](const Part& part) { return part.columns == parts[0].columns; };
  if (parts.size() < 2 || unit > kWidestUnit || !std::has_single_bit<uint64_t>(unit) ||
      !std::ranges::all_of(parts, is_alike)) {
    return Route::in_turn;
  }
  if (std::ssize(parts) <= kernels::kMostInterleavedRuns) return Route::interleaved;
  return std::ssize(parts) * unit < kSquareRowBytes ? Route::padded : Route::transposed;
}

class Interleaving {
 public:
  Interleaving(Isa isa, std::span<const Part> parts, int64_t rows, const View& result)
      : isa_(isa),
        parts_(parts),
        rows_(rows),
        size_(result.element_size()),
        result_(packed_tile(result.data, result.size() / rows, size_)),
        route_(choose_route(parts, size_)),
        unit_(parts[0].columns * size_) {
    if (route_ == Route::padded) {
      group_ = kSquareRowBytes / unit_;
    } else if (route_ != Route::in_turn) {
      group_ = std::min<int64_t>(std::ssize(parts), kCacheLine / unit_);
    }
    // Whole cache lines leave the kernels no remainder.
    const int64_t width = route_ == Route::in_turn ? result_.row_step : group_ * unit_;
    height_ =
        std::min<int64_t>(rows, round_up<int64_t>(ceil_divide(kBlockBytes, width), kCacheLine));
  }

  int64_t blocks() const { return ceil_divide(rows_, height_); }
  size_t scratch_bytes() const {
    return group_ * plane_bytes() + (route_ == Route::padded ? height_ * kSquareRowBytes : 0);
  }

  void run(const Context& context, int64_t block, std::byte* scratch) const {
    const Range rows{block * height_, std::min((block + 1) * height_, rows_)};
    if (route_ == Route::in_turn) return copy_in_turn(context, rows);
    if (route_ == Route::interleaved) return interleave(rows, scratch);
    for (int64_t first = 0; first < std::ssize(parts_); first += group_) {
      if (first > 0 && first * unit_ % kRowBytesPerCheckpoint == 0)
        context.checkpoint(first, std::ssize(parts_));
      transpose(rows, {first, std::min<int64_t>(first + group_, std::ssize(parts_))}, scratch);
    }
  }

 private:
  int64_t plane_bytes() const { return spread_over_sets(height_ * unit_); }

  void copy_in_turn(const Context& context, Range rows) const {
    const std::byte* start = result_.at(rows.begin, 0);
    Tile target = result_.corner(rows.begin, 0);
    int64_t due = kRowBytesPerCheckpoint;
    for (const Part& part : parts_) {
      if (const int64_t done = target.start - start; done >= due) {
        context.checkpoint(done, result_.row_step);
        due = done + kRowBytesPerCheckpoint;
      }
      part.mover(part.source.corner(rows.begin, 0), target, rows.size(), part.columns);
      target.start += part.columns * size_;
    }
  }

  void interleave(Range rows, std::byte* scratch) const {
    std::array<const std::byte*, kernels::kMostInterleavedRuns> runs{};
    for (int64_t i = 0; i < group_; ++i) {
      const Part& part = parts_[i];
      const bool is_ready =
          part.mover.only_copies() && is_packed(part.source, {rows_, part.columns}, size_);
      runs[i] =
          is_ready ? part.source.at(rows.begin, 0) : pack(part, rows, scratch + i * plane_bytes());
    }
    kernels::interleave_kernel(isa_, unit_, group_)(runs.data(), result_.at(rows.begin, 0),
                                                    rows.size());
  }

  void transpose(Range rows, Range parts, std::byte* scratch) const {
    for (int64_t i = 0; i < parts.size(); ++i)
      pack(parts_[parts.begin + i], rows, scratch + i * plane_bytes());
    const Copier copy(isa_, unit_);
    Tile planes{scratch, unit_, plane_bytes()};
    if (route_ == Route::padded) {
      const Tile padded = packed_tile(scratch + group_ * plane_bytes(), group_, unit_);
      copy(std::exchange(planes, padded), padded, rows.size(), group_);
    }
    copy(planes, {result_.at(rows.begin, 0) + parts.begin * unit_, result_.row_step, unit_},
         rows.size(), parts.size());
  }

  std::byte* pack(const Part& part, Range rows, std::byte* plane) const {
    const Tile source = part.source.corner(rows.begin, 0);
    const Tile packed = packed_tile(plane, part.columns, size_);
    if (part.columns == 1) {
      part.mover.row(source.transposed(), packed, rows.size());
    } else if (source.row_step == part.columns * source.column_step) {
      part.mover.row(source, packed, rows.size() * part.columns);
    } else {
      part.mover(source, packed, rows.size(), part.columns);
    }
    return plane;
  }

  Isa isa_;
  std::span<const Part> parts_;
  int64_t rows_;
  int64_t size_;
  Tile result_;
  Route route_;
  int64_t unit_;       // the bytes of a piece
  int64_t group_ = 0;  // the planes in scratch
  int64_t height_;     // of a block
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
    if (!down || !across || across->length * result.element_size() > kLongestPieceBytes)
      return false;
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
      plan.run(context, block, scratch.of(worker));
  });
  return true;
}

}  // namespace tensor
