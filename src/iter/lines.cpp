#include "iter/lines.h"

#include <algorithm>

#include "base/machine.h"
#include "iter/pace.h"
#include "iter/reduction_order.h"
#include "iter/tiling.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr int64_t kTileBytes = kL1Bytes / 2;

// Rows this long cost little more to visit than to stream.
constexpr int64_t kRowBytes = int64_t{4} << 10;

// Enough lines at once to hide the latency of each one's arithmetic.
constexpr int64_t kFewestLines = 4;

// A panel is some whole lines, which one worker takes a tile at a time.
class LinePlan {
 public:
  LinePlan(Isa isa, const LineOperation& operation, const View& x, size_t axis, const View& result)
      : operation_(operation),
        lookahead_(operation.traits().lookahead),
        x_(x),
        result_(result),
        panels_(result.shape, ~AxisSet().set(axis)),
        packer_(isa, x.dtype, operation.traits().computes),
        unpacker_(isa, operation.traits().computes, result.dtype, result.dtype) {
    const int64_t size = size_of(operation.traits().computes);
    panels_.outer.simplify(result, x);
    panels_.rows = take_inner_loop(panels_.outer, size);
    panels_.columns = Loop::along(result.shape, axis);
    along_ = goes_along(size);
    choose_sizes(size);
  }

  int64_t panels() const { return panels_.count(); }
  size_t scratch_bytes() const {
    return 4 * buffer_bytes_ +
           operation_.workspace_bytes(along_, sized(length_ + lookahead_, panels_.size().rows));
  }

  void run(const Context& context, Range panels, std::byte* scratch) const {
    Pacer pacer(context, panels.size() * ceil_divide(line().length, length_),
                static_cast<double>(length_ * panels_.size().rows) *
                    operation_.traits().nanoseconds_per_element);
    const Buffers in{scratch, scratch + buffer_bytes_};
    const Buffers out{scratch + 2 * buffer_bytes_, scratch + 3 * buffer_bytes_};
    for (TileCursor<2> at(panels_, panels, {&x_, &result_}); at.left() > 0; at.advance()) {
      const int64_t width = at.size().rows;
      for (int64_t first = 0; first < line().length; first += length_, pacer.step()) {
        const int64_t length = std::min(length_, line().length - first);
        const TileSize size = sized(length, width);
        const Tile values =
            packer_.pack(turned(at[0].corner(0, first)), sized(length + lookahead_, width), in);
        const Tile answers = turned(at[1].corner(0, first));
        operation_.apply({along_, first == 0, size, values, unpacker_.target(answers, size, out)},
                         scratch + 4 * buffer_bytes_);
        unpacker_.unpack(answers, size, out);
      }
    }
  }

 private:
  const Loop& line() const { return panels_.columns; }
  const Loop& lines() const { return panels_.rows; }
  Tile turned(const Tile& by_lines) const { return along_ ? by_lines : by_lines.transposed(); }
  TileSize sized(int64_t length, int64_t width) const {
    return along_ ? TileSize{width, length} : TileSize{length, width};
  }

  bool goes_along(int64_t size) const {
    const int64_t length = line().length + lookahead_;
    if (lines().length * size >= kNarrowBytes)
      return line().step(result_) < lines().step(result_) && length * size >= kNarrowBytes;
    const auto is_packed = [&](const View& operand) {
      return lines().step(operand) == size && line().step(operand) == lines().length * size;
    };
    if (operation_.traits().joins_packed_rows && packer_.only_copies() && is_packed(x_) &&
        is_packed(result_))
      return false;
    return length > lines().length;
  }

  // A tile is at least as long as the lookahead, so that overlaps at most double the work.
  void choose_sizes(int64_t size) {
    const int64_t elements = kTileBytes / size;
    const bool transposes = lines().step(result_) != size && !along_;
    const Loop& run = along_ ? line() : lines();
    const bool buffered =
        !packer_.is_needless(run.step(x_), run.length + (along_ ? lookahead_ : 0)) ||
        !unpacker_.is_needless(run.step(result_), run.length);
    const int64_t whole_lines = elements / (line().length + lookahead_);
    int64_t most = along_ ? kFewestLines : kRowBytes / size;
    if (!along_ && (lookahead_ > 0 || (buffered && (transposes || lines().step(x_) != size))))
      most = 4 * kNarrowBytes / size;
    if (along_ && lines().length * size < kNarrowBytes && buffered) most = lines().length;
    panels_.cut({std::max(most, whole_lines), line().length});
    const int64_t width = panels_.size().rows;
    length_ = std::min(line().length, std::max({elements / width, lookahead_, int64_t{1}}));
    buffer_bytes_ =
        buffered ? round_up(checked_multiply(length_ + lookahead_, width * size), kCacheLine) : 0;
  }

  const LineOperation& operation_;
  int64_t lookahead_;
  const View& x_;
  const View& result_;
  Tiling panels_;
  Mover packer_;
  Unpacker unpacker_;
  bool along_;
  int64_t length_;  // of a tile
  size_t buffer_bytes_;
};

}  // namespace

void transform_lines(Context& context, const LineOperation& operation, const View& x, size_t axis,
                     const View& result) {
  if (result.size() == 0) return;
  const LinePlan plan(context.isa(), operation, x, axis, result);
  const Split split = context.split(
      plan.panels(), static_cast<double>(x.size()) * operation.traits().nanoseconds_per_element);
  const Scratch scratch(context.heap(), plan.scratch_bytes(), split.workers);
  context.parallel_for(
      split, [&](Range panels, int worker) { plan.run(context, panels, scratch.of(worker)); });
}

}  // namespace tensor
