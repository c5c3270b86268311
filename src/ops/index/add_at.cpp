// Floats take one of two routes, which give the same bits. A short axis gets a table with a total
// for every element. For a long one, equal indices are brought together and share one row of
// totals.

#include "ops/index/add_at.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <variant>

#include "base/machine.h"
#include "core/promotion.h"
#include "iter/loop_nest.h"
#include "iter/pace.h"
#include "iter/transfer.h"
#include "kernels/index/sums.h"
#include "ops/copy.h"
#include "ops/index/indexing.h"
#include "ops/index/repeats.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

constexpr size_t kResult = 0;
constexpr size_t kValues = 1;

// From this length on, a run of elements is worth the cost of finding it.
constexpr int64_t kLongRun = 16;

// The totals of a panel's row stay in the first-level cache. Threads get narrower panels.
constexpr int64_t kPanelWidth = 1024;
constexpr int64_t kSharedPanelWidth = 256;

// A table for an axis this short is cheaper than any search for repeats.
constexpr int64_t kShortAxis = 256;
constexpr int64_t kCachedTableBytes = kL2Bytes / 2;

// x in a dtype, such that one stride steps through the `merged` axes. It is copied only if it must.
class Staged {
 public:
  Staged(Context& context, const View& x, DType dtype, AxisSet merged) : layout_(x) {
    if (x.dtype == dtype && loops_over(merged).loops().size() <= 1) return;
    Layout source = stored_part(x);
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      if (merged[axis]) source.shape[axis] = x.shape[axis];
    }
    copy_.emplace(context.heap(), checked_byte_count(dtype, source.shape));
    const Layout copied = Layout::row_major(copy_->of(), dtype, source.shape);
    transfer(context, source, copied);
    layout_ = broadcast_layout(copied, x.shape);
  }

  const Layout& operator*() const { return layout_; }

  LoopNest loops_over(AxisSet axes) const {
    const View x = layout_;
    LoopNest nest(x.shape, std::array{&x}, axes);
    nest.merge();
    return nest;
  }

 private:
  Layout layout_;
  std::optional<Scratch> copy_;
};

// x without some axes, and with complex elements as pairs of reals.
Layout real_lanes(const View& x, AxisSet dropped) {
  const int64_t parts = is_complex(x.dtype) ? 2 : 1;
  Layout lanes(x.data, component_of(x.dtype));
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (!dropped[axis]) lanes.add_axis(x.shape[axis], x.strides[axis] * parts);
  }
  lanes.add_axis(parts, 1);
  return lanes;
}

// Cuts the axes that the indices do not address into panels, which threads can share.
class Panels {
 public:
  // `first` has the steps from row to row.
  Panels(const View& result, const View& values, const kernels::IndexedRows& first, int64_t count,
         int threads)
      : first_(first), outer_(result.shape, std::array{&result, &values}) {
    const Steps moved = outer_.simplify();
    const bool has_rows =
        !outer_.loops().empty() &&
        (outer_.loops()[0].steps[kResult] < std::abs(first.result.row_step) || count < kLongRun);
    columns_ = has_rows ? outer_.take(0) : Loop{1, {}};
    first_.result.start += moved[kResult];
    first_.values.start += moved[kValues];
    first_.result.column_step = columns_.steps[kResult];
    first_.values.column_step = columns_.steps[kValues];
    first_.width = std::min(columns_.length, threads > 1 ? kSharedPanelWidth : kPanelWidth);
    per_row_ = ceil_divide(columns_.length, first_.width);
  }

  int64_t count() const { return per_row_ * outer_.iterations(); }
  int64_t width() const { return first_.width; }

  template <class Body>
  void for_each(Range panels, std::byte* totals, const Body& body) const {
    Cursor cursor(outer_, panels.begin / per_row_);
    int64_t column = panels.begin % per_row_ * width();
    for (int64_t left = panels.size(); left > 0; --left) {
      kernels::IndexedRows rows = first_;
      rows.result.start = first_.result.at(0, column) + cursor.offset(kResult);
      rows.values.start = first_.values.at(0, column) + cursor.offset(kValues);
      rows.width = std::min(width(), columns_.length - column);
      rows.totals = totals;
      body(rows);
      column = (column + rows.width) % columns_.length;
      if (column == 0) cursor.advance();
    }
  }

 private:
  kernels::IndexedRows first_;
  LoopNest outer_;
  Loop columns_;
  int64_t per_row_;
};

bool suits_table(int64_t length, int64_t count, int64_t width, int64_t total_size) {
  if (width < kLongRun) return length <= kShortAxis || length / 2 <= count;
  return length <= count && length <= kCachedTableBytes / (width * total_size);
}

void add_floats(Context& context, IndexList indices, int64_t length, const Panels& panels,
                const kernels::IndexedSumKernels& kernels) {
  const int64_t count = std::ssize(indices);
  std::variant<std::monostate, DistinctIndices, GroupedOrder> repeats;
  const DistinctIndices* distinct = nullptr;
  const GroupedOrder* order = nullptr;
  if (const Unreported unreported(context);
      suits_table(length, count, panels.width(), kernels.total_size)) {
    distinct = &repeats.emplace<DistinctIndices>(context, indices, length);
  } else {
    order = &repeats.emplace<GroupedOrder>(context, indices, length);
  }
  const int64_t row_bytes = panels.width() * kernels.total_size;
  const Split split = context.split(
      panels.count(),
      static_cast<double>(panels.count()) * static_cast<double>(count) *
          (kNanosecondsPerIndex + kNanosecondsPerByte * static_cast<double>(row_bytes)));
  const Scratch totals(
      context.heap(), checked_multiply(distinct != nullptr ? length : 1, row_bytes), split.workers);

  // Calls step(Range) on all places. Only adding counts as progress.
  const auto in_stretches = [&, stretch = kStretchElements / panels.width()](
                                int64_t places, bool adds, const auto& step) {
    for (int64_t begin = 0; begin < places; begin += stretch) {
      if (begin > 0) context.checkpoint(adds ? begin : 0, places);
      step(Range{begin, std::min(begin + stretch, places)});
    }
  };
  context.parallel_for(split, [&](Range share, int worker) {
    panels.for_each(share, totals.of(worker), [&](const kernels::IndexedRows& rows) {
      if (order != nullptr) {
        return in_stretches(count, true, [&](Range part) {
          kernels.add_groups(rows, order->places(), count, part);
        });
      }
      kernels::IndexedRows named = rows;
      named.indices = (**distinct).data();
      in_stretches(std::ssize(**distinct), false, [&](Range part) { kernels.load(named, part); });
      in_stretches(count, true, [&](Range part) { kernels.add(rows, part); });
      in_stretches(std::ssize(**distinct), false, [&](Range part) { kernels.store(named, part); });
    });
  });
}

}  // namespace

void add_at(Context& context, const View& indices, const View& values, size_t axis,
            const View& result) {
  if (values.size() == 0) return;
  std::optional<Unreported> staging(context);
  if (!is_inexact(result.dtype)) {
    // Integers need no totals: they wrap alike in any order and from any width.
    const Ref<Tensor> cast =
        values.dtype != result.dtype ? snapshot(context, values, result.dtype) : Ref<Tensor>();
    staging.reset();
    return move_elements(context, Move::scatter_add,
                         slices_at(result, axis, indices, cast ? *cast : values));
  }

  AxisSet index_axes;
  for (size_t i = 0; i < indices.rank(); ++i) index_axes.set(axis + i);
  const bool result_holds_values = promote(values.dtype, result.dtype) == result.dtype;
  const DType dtype = result_holds_values ? result.dtype : promote(result.dtype, DType::float64);
  const Staged terms(context, values, dtype, index_axes);

  const int64_t count = indices.size();
  const Ref<Tensor> packed = indices.is_contiguous() ? Ref<Tensor>() : copy(context, indices);
  const IndexList list(packed ? packed->as<int64_t>() : indices.as<int64_t>(), count);
  staging.reset();

  const kernels::IndexedRows first{
      .result = {result.data, result.strides[axis] * result.element_size()},
      .values = {(*terms).data, terms.loops_over(index_axes).take(0).steps[0]},
      .indices = list.data()};
  const Panels panels(real_lanes(result, AxisSet().set(axis)), real_lanes(*terms, index_axes),
                      first, count, context.threads());
  add_floats(
      context, list, result.shape[axis], panels,
      kernels::indexed_sum_kernels(context.isa(), component_of(result.dtype), component_of(dtype)));
}

}  // namespace tensor
