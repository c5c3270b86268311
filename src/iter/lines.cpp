#include "iter/lines.h"

#include <algorithm>
#include <array>

#include "iter/loop_nest.h"
#include "iter/pace.h"
#include "iter/reduction_order.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr size_t kResult = 0;
constexpr size_t kInput = 1;

constexpr int64_t kTileBytes = int64_t{16} << 10;

// Rows this long cost little more to visit than to stream.
constexpr int64_t kRowBytes = int64_t{4} << 10;

// Enough lines at once to hide the latency of each one's arithmetic.
constexpr int64_t kFewestLines = 4;

class LinePlan {
 public:
  LinePlan(Isa isa, const LineOperation& operation, const View& x, size_t axis, const View& result)
      : operation_(operation),
        reach_(operation.traits().reach),
        outer_(result.shape, std::array{&result, &x}, ~AxisSet().set(axis)),
        line_{result.shape[axis],
              {result.strides[axis] * result.element_size(),
               broadcast_stride(x, axis, x.rank()) * x.element_size()}} {
    const DType computes = operation.traits().computes;
    const int64_t size = size_of(computes);
    const Steps moved = outer_.simplify();
    result_ = result.data + moved[kResult];
    input_ = x.data + moved[kInput];
    lines_ = take_inner_loop(outer_, size);
    along_ = goes_along(size, x.dtype == computes);

    loops_.columns = along_ ? line_ : lines_;
    loops_.rows = along_ ? lines_ : line_;
    outlet_ = Outlet(isa, loops_, kResult, computes, result.dtype, result.dtype);
    (along_ ? loops_.columns : loops_.rows).length += reach_;
    inlet_ = Inlet(isa, loops_, kInput, x.dtype, computes, false);
    choose_sizes(size);
  }

  int64_t panels() const { return panels_per_loop_ * outer_.iterations(); }
  size_t scratch_bytes() const {
    return 4 * buffer_bytes_ + operation_.workspace_bytes(along_, sized(length_ + reach_, width_));
  }

  void run(const Context& context, Range panels, std::byte* scratch) const {
    Pacer pacer(
        context, panels.size() * ceil_divide(line_.length, length_),
        static_cast<double>(length_ * width_) * operation_.traits().nanoseconds_per_element);
    Cursor cursor(outer_, panels.begin / panels_per_loop_);
    for (int64_t panel = panels.begin; panel < panels.end; ++panel) {
      const int64_t first = panel % panels_per_loop_ * width_;
      const int64_t width = std::min(width_, lines_.length - first);
      run_panel(input_ + cursor.offset(kInput) + first * lines_.steps[kInput],
                result_ + cursor.offset(kResult) + first * lines_.steps[kResult], width, scratch,
                pacer);
      if (first + width == lines_.length) cursor.advance();
    }
  }

 private:
  TileSize sized(int64_t length, int64_t width) const {
    return along_ ? TileSize{width, length} : TileSize{length, width};
  }

  bool goes_along(int64_t size, bool needs_no_cast) const {
    const int64_t length = line_.length + reach_;
    if (lines_.length * size >= kNarrowBytes)
      return line_.steps[kResult] < lines_.steps[kResult] && length * size >= kNarrowBytes;
    const auto is_packed = [&](size_t operand) {
      return lines_.steps[operand] == size && line_.steps[operand] == lines_.length * size;
    };
    if (operation_.traits().joins_packed_rows && needs_no_cast && is_packed(kInput) &&
        is_packed(kResult))
      return false;
    return length > lines_.length;
  }

  // A tile is at least as long as the reach, so that overlaps at most double the work.
  void choose_sizes(int64_t size) {
    const int64_t elements = kTileBytes / size;
    const bool transposes = lines_.steps[kResult] != size && !along_;
    const bool buffered = inlet_.uses_buffers() || outlet_.uses_buffers();
    const int64_t whole_lines = elements / (line_.length + reach_);
    int64_t most = along_ ? kFewestLines : kRowBytes / size;
    if (!along_ && (reach_ > 0 || (buffered && (transposes || lines_.steps[kInput] != size))))
      most = 4 * kNarrowBytes / size;
    if (along_ && lines_.length * size < kNarrowBytes && buffered) most = lines_.length;
    width_ = std::min(lines_.length, std::max(most, whole_lines));
    length_ = std::min(line_.length, std::max({elements / width_, reach_, int64_t{1}}));
    panels_per_loop_ = ceil_divide(lines_.length, width_);
    buffer_bytes_ =
        buffered ? round_up(checked_multiply(length_ + reach_, width_ * size), kCacheLine) : 0;
  }

  void run_panel(std::byte* input, std::byte* result, int64_t width, std::byte* scratch,
                 Pacer& pacer) const {
    const Buffers in{scratch, scratch + buffer_bytes_};
    const Buffers out{scratch + 2 * buffer_bytes_, scratch + 3 * buffer_bytes_};
    for (int64_t first = 0; first < line_.length; first += length_) {
      const int64_t length = std::min(length_, line_.length - first);
      const TileSize size = sized(length, width);
      std::byte* corner = result + first * line_.steps[kResult];
      const Starts values =
          inlet_.fetch(input + first * line_.steps[kInput], sized(length + reach_, width), in);
      operation_.apply({along_, first == 0, size, values, outlet_.target(corner, size, out)},
                       scratch + 4 * buffer_bytes_);
      outlet_.deliver(corner, size, out);
      pacer.step();
    }
  }

  const LineOperation& operation_;
  int64_t reach_;
  LoopNest outer_;
  Loop line_;   // along the axis, as long as it is in the result
  Loop lines_;  // from one line to the next
  std::byte* input_;
  std::byte* result_;
  bool along_;
  TileLoops loops_;
  Inlet inlet_;
  Outlet outlet_;
  int64_t length_;
  int64_t width_;
  int64_t panels_per_loop_;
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
