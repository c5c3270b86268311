// Floats take one of two routes, which give the same bits. A short axis gets a table with a total
// for every element. For a long one, equal indices are brought together and share one row of
// totals. If the table would show no repeats, it is not needed.

#include "ops/index/add_at.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <variant>

#include "base/machine.h"
#include "core/promotion.h"
#include "iter/pace.h"
#include "iter/tiling.h"
#include "iter/transfer.h"
#include "kernels/index/sums.h"
#include "ops/copy.h"
#include "ops/index/indexing.h"
#include "ops/index/repeats.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// From this length on, a run of elements is worth the cost of finding it.
constexpr int64_t kLongRun = 16;

// The totals of a panel's row stay in the first-level cache. Threads get narrower panels.
constexpr int64_t kPanelWidth = 1024;
constexpr int64_t kSharedPanelWidth = 256;

// A table for an axis this short is cheaper than any search for repeats.
constexpr int64_t kShortAxis = 256;
constexpr int64_t kCachedTableBytes = kL2Bytes / 2;

LoopPlan merged_loops(const View& x, AxisSet axes) {
  LoopPlan loops(x.shape, axes);
  loops.merge(x);
  return loops;
}

// x without what it only repeats, but along the `whole` axes.
Layout distinct_part(const View& x, AxisSet whole) {
  Layout part = stored_part(x);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (whole[axis]) part.shape[axis] = x.shape[axis];
  }
  return part;
}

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

// Cuts the axes that the indices do not address into panels, which threads can share. `row_step` is
// the result's along the indexed axis.
Tiling panels_of(const View& result, const View& values, int64_t row_step, int64_t count,
                 int threads) {
  Tiling panels(result.shape);
  panels.outer.simplify(result, values);
  if (panels.outer[0].step(result) < std::abs(row_step) || count < kLongRun)
    panels.columns = panels.outer.take(0);
  panels.cut({1, threads > 1 ? kSharedPanelWidth : kPanelWidth});
  return panels;
}

bool suits_table(int64_t length, int64_t count, int64_t width, int64_t total_size) {
  if (width < kLongRun) return length <= kShortAxis || length / 2 <= count;
  return length <= count && length <= kCachedTableBytes / (width * total_size);
}

// The views have real elements, and lack the axes that the steps go along.
void add_floats(Context& context, IndexList indices, int64_t length, const View& result,
                int64_t result_step, const View& values, int64_t values_step) {
  const auto& kernels = kernels::indexed_sum_kernels(context.isa(), result.dtype, values.dtype);
  const int64_t count = std::ssize(indices);
  const Tiling panels = panels_of(result, values, result_step, count, context.threads());
  const int64_t width = panels.size().columns;
  std::variant<std::monostate, DistinctIndices, GroupedOrder> repeats;
  const DistinctIndices* distinct = nullptr;
  const GroupedOrder* order = nullptr;
  if (const Unreported unreported(context); suits_table(length, count, width, kernels.total_size)) {
    distinct = &repeats.emplace<DistinctIndices>(context, indices, length);
  } else {
    order = &repeats.emplace<GroupedOrder>(context, indices, length);
  }
  const int64_t row_bytes = width * kernels.total_size;
  const Split split = context.split(
      panels.count(),
      static_cast<double>(panels.count()) * static_cast<double>(count) *
          (kNanosecondsPerIndex + kNanosecondsPerByte * static_cast<double>(row_bytes)));
  const bool has_repeats = distinct == nullptr || std::ssize(**distinct) < count;
  const int64_t total_rows = distinct != nullptr && has_repeats ? length : 1;
  const Scratch totals(context.heap(), checked_multiply(total_rows, row_bytes), split.workers);

  // Calls step(Range) on all places. Only adding counts as progress.
  const auto in_stretches = [&, stretch = kStretchElements / width](int64_t places, bool adds,
                                                                    const auto& step) {
    for (int64_t begin = 0; begin < places; begin += stretch) {
      if (begin > 0) context.checkpoint(adds ? begin : 0, places);
      step(Range{begin, std::min(begin + stretch, places)});
    }
  };
  context.parallel_for(split, [&](Range share, int worker) {
    for (TileCursor<2> at(panels, share, {&result, &values}); at.left() > 0; at.advance()) {
      const kernels::IndexedRows rows{.result = {at[0].start, result_step, at[0].column_step},
                                      .values = {at[1].start, values_step, at[1].column_step},
                                      .indices = indices.data(),
                                      .width = at.size().columns,
                                      .totals = totals.of(worker)};
      if (order != nullptr) {
        in_stretches(count, true,
                     [&](Range part) { kernels.add_groups(rows, order->places(), count, part); });
        continue;
      }
      if (!has_repeats) {
        in_stretches(count, true, [&](Range part) { kernels.add_once(rows, part); });
        continue;
      }
      kernels::IndexedRows named = rows;
      named.indices = (**distinct).data();
      in_stretches(std::ssize(**distinct), false, [&](Range part) { kernels.load(named, part); });
      in_stretches(count, true, [&](Range part) { kernels.add(rows, part); });
      in_stretches(std::ssize(**distinct), false, [&](Range part) { kernels.store(named, part); });
    }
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
  // Kernels need the terms in that dtype, and one stride to step through the indices' axes.
  const bool copies = values.dtype != dtype || merged_loops(values, index_axes).size() > 1;
  const Layout source = distinct_part(values, index_axes);
  const Temporary copied(context.heap(), dtype, copies ? source.shape : Dims{0});
  if (copies) transfer(context, source, copied.view());
  const Layout terms = copies ? broadcast_layout(copied.view(), values.shape) : Layout(values);

  const int64_t count = indices.size();
  const Ref<Tensor> packed = indices.is_contiguous() ? Ref<Tensor>() : copy(context, indices);
  const IndexList list(packed ? packed->as<int64_t>() : indices.as<int64_t>(), count);
  staging.reset();

  add_floats(context, list, result.shape[axis], real_lanes(result, AxisSet().set(axis)),
             result.strides[axis] * result.element_size(), real_lanes(terms, index_axes),
             merged_loops(terms, index_axes)[0].step(terms));
}

}  // namespace tensor
