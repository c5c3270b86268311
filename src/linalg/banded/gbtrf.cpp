#include "linalg/banded/gbtrf.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "linalg/banded/gbtrf_blocked.h"
#include "linalg/banded/gbtrs.h"
#include "linalg/parts.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

// Rows from this length on are padded, so that a column's elements do not share cache sets.
constexpr int64_t kShortestSpreadRow = 1024;

// Few enough streams for memory to follow.
constexpr int64_t kRowsAtOnce = 8;

double nanoseconds_per_step(const Bands& bands) {
  return 10 + 0.1 * static_cast<double>(bands.below) * static_cast<double>(bands.count());
}

// Workers meet after every panel of a matrix that they share, so each needs this much of it.
constexpr double kNanosecondsPerSharer = 40'000;

// The part of the progress for what follows elimination.
constexpr double kClearingShare = 0.03;

// Calls eliminate(item, worker), which returns that group's farthest swap, and returns the farthest
// of all.
template <class Eliminate>
int64_t eliminate_each(Context& context, Split split, bool* has_fill_in,
                       const Eliminate& eliminate) {
  std::atomic<int64_t> farthest = 0;
  context.parallel_for(split, [&](Range items, int worker) {
    for (int64_t item = items.begin; item < items.end; ++item) {
      const int64_t own = eliminate(item, worker);
      has_fill_in[item] = own > 0;
      for (int64_t seen = farthest; seen < own && !farthest.compare_exchange_weak(seen, own);) {
      }
    }
  });
  return farthest;
}

}  // namespace

BandFactors::BandFactors(Isa isa, const Bands& bands, Extents batch, Method method, DType dtype)
    : method_(method),
      blocked_(BlockedGbtrf::suits(bands, method, dtype)),
      order_(bands.order),
      below_(bands.below),
      above_(bands.above),
      batch_(nullptr, dtype) {
  if (blocked_) {
    const BlockedLayout layout(isa, dtype, bands, method);
    top_ = layout.top;
    offset_bytes_ = size_of(dtype);
    column_bytes_ = layout.column_bytes;
    origin_ = layout.origin;
    matrix_bytes_ = layout.matrix_bytes;
  } else {
    top_ = method == Method::lu && below_ > 0 ? std::min(above_ + below_, order_ - 1) + 1 : above_;
    offset_bytes_ = checked_multiply(order_, size_of(dtype));
    if (offset_bytes_ >= kShortestSpreadRow) {
      offset_bytes_ = checked_multiply(ceil_divide(offset_bytes_, kCacheLine) | 1, kCacheLine);
    }
    column_bytes_ = size_of(dtype);
    matrix_bytes_ = checked_multiply(top_ + 1 + below_, offset_bytes_);
    origin_ = top_ * offset_bytes_;
  }
  Dims shape(batch);
  shape.push_back(matrix_bytes_ / size_of(dtype));
  const int64_t bytes = checked_byte_count(dtype, shape);
  // A byte after the matrices for each of them says whether its group swapped.
  bytes_ = bytes == 0 ? 0 : checked_add(bytes, bytes / matrix_bytes_);
  const Layout all = Layout::row_major(nullptr, dtype, shape);
  for (size_t axis = 0; axis < batch.size(); ++axis)
    batch_.add_axis(batch[axis], all.strides[axis]);
}

void BandFactors::compute(Context& context, const Bands& bands, std::byte* memory, double* norms) {
  if (bytes_ == 0) return;
  batch_.data = memory + origin_;
  const Groups groups(batch_.shape,
                      blocked_ ? 1 : Gbtf2::lanes_for(context.isa(), batch_.dtype, bands));
  auto* has_fill_in = reinterpret_cast<bool*>(memory + count() * matrix_bytes_);
  max_pivot_offset_ = in_stage(context, 0, 1 - kClearingShare, [&] {
    return blocked_ ? factor_blocked(context, bands, groups, has_fill_in, norms)
                    : factor_unblocked(context, bands, groups, has_fill_in);
  });
  const Stage stage(context, 1 - kClearingShare, 1);
  for (int64_t item = 0; swapped() && item < groups.count(); ++item) {
    if (!has_fill_in[item]) clear_fill_in(context, groups[item], order_);
  }
}

int64_t BandFactors::factor_unblocked(Context& context, const Bands& bands, const Groups& groups,
                                      bool* has_fill_in) const {
  const Gbtf2 window(context.isa(), batch_.dtype, bands, method_, groups.lanes());
  const Mover move(context.isa(), batch_.dtype, batch_.dtype);
  const Split split = context.split(
      groups.count(), static_cast<double>(groups.count() * order_) * nanoseconds_per_step(bands));
  const Scratch scratch(context.heap(), window.scratch_bytes(), split.workers);
  return eliminate_each(context, split, has_fill_in, [&](int64_t item, int worker) {
    return slide(context, window, move, groups[item], scratch.of(worker));
  });
}

// Threads share out the matrices or, when those are too few, the columns that each panel updates.
int64_t BandFactors::factor_blocked(Context& context, const Bands& bands, const Groups& systems,
                                    bool* has_fill_in, double* norms) const {
  const BlockedGbtrf elimination(context.isa(), batch_.dtype, bands, method_);
  Split split = context.split(
      systems.count(), static_cast<double>(systems.count() * order_) * nanoseconds_per_step(bands));
  auto sharers = static_cast<int>(std::min<double>(
      elimination.nanoseconds_per_panel() / kNanosecondsPerSharer, context.threads()));
  (sharers > split.workers ? split.workers : sharers) = 1;
  const Scratch scratch(context.heap(), elimination.scratch_bytes(), split.workers);
  return eliminate_each(context, split, has_fill_in, [&](int64_t item, int worker) {
    const Group system = systems[item];
    return elimination.eliminate(context, sharers, system, batch_.data + system.offset(batch_),
                                 norms != nullptr ? norms + item : nullptr, scratch.of(worker));
  });
}

// Returns the group's farthest swap.
int64_t BandFactors::slide(const Context& context, const Gbtf2& window, const Mover& move,
                           const Group& group, std::byte* scratch) const {
  const int64_t size = size_of(batch_.dtype);
  const int64_t step = group.step(batch_);
  const Tile stored{batch_.data + group.offset(batch_), offset_bytes_, size};
  kernels::FillIn fill;
  for (int64_t first = 0; first < order_; first += window.steps()) {
    if (first > 0) context.checkpoint(first, order_);
    const bool had_fill_in = fill.max_pivot_offset > 0;
    const kernels::ActiveBand done = window.advance(group, first, fill, scratch);
    const auto keep = [&](const Tile& from, int64_t offset, int64_t rows) {
      for (int64_t row = 0; row < rows; row += group.lanes == 1 ? kRowsAtOnce : 1) {
        const Tile to = stored.corner(offset + row, first);
        if (group.lanes == 1) {
          move(from.corner(row, 0), to, std::min(kRowsAtOnce, rows - row), done.steps);
        } else {
          move({from.at(row, 0), size, from.column_step}, {to.start, step, size}, group.systems,
               done.steps);
        }
      }
    };
    const int64_t above = fill.max_pivot_offset > 0 ? top_ - 1 : above_;
    keep(done.diagonals.corner(-above, 0), -above, above + 1 + below_);
    if (fill.max_pivot_offset == 0) continue;
    keep({done.pivots, 0, group.lanes * size}, -top_, 1);
    if (!had_fill_in && first > 0) clear_fill_in(context, group, first);
  }
  return fill.max_pivot_offset;
}

void BandFactors::clear_fill_in(const Context& context, const Group& group, int64_t columns) const {
  const int64_t count = blocked_ ? columns : top_ - above_;
  const int64_t length = blocked_ ? top_ - above_ : columns;
  const int64_t size = size_of(batch_.dtype);
  for (int64_t system = 0; system < group.systems; ++system) {
    Tile fill = diagonals().corner(-top_, 0);
    fill.start += group.offset(batch_) + system * group.step(batch_);
    const Tile runs = blocked_ ? fill.transposed() : fill;
    for (int64_t run = 0; run < count; ++run) {
      for (int64_t first = 0; first < length; first += kCheckedElements) {
        std::memset(runs.at(run, first), 0, std::min(kCheckedElements, length - first) * size);
        context.checkpoint();
      }
    }
  }
}

void BandFactors::solve(Context& context, const View& rhs, const View& solution,
                        bool adjoint) const {
  adjoint &= method_ == Method::lu;
  const Triangles first = adjoint ? upper().adjoint() : lower();
  const Triangles second = adjoint ? lower().adjoint() : upper();
  const bool where_they_lie = blocked_ && suits_unpacked_gbtrs(first, solution);
  if (where_they_lie) return gbtrs_unpacked(context, first, second, rhs, solution);
  TrsmPair(context, first, second, rhs, solution).run();
}

Bands BandFactors::bands() const {
  const Bands::Part all{diagonals(), batch_};
  return {order_, below_, std::max<int64_t>(upper_bandwidth(), 0), {all, all, all}};
}

Triangles BandFactors::lower() const {
  const Tile elements{batch_.data, offset_bytes_, column_bytes_ - offset_bytes_};
  const Pivoting swaps{swapped() ? Pivoting::When::first : Pivoting::When::never,
                       -top_ * offset_bytes_};
  return {{elements, order_, below_, method_ == Method::lu, swaps}, false, false, batch_};
}

Triangles BandFactors::upper() const {
  if (method_ == Method::cholesky) return lower().adjoint();
  return {{lower().first.elements, order_, upper_bandwidth(), false}, true, false, batch_};
}

}  // namespace tensor::linalg
