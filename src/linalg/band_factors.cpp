#include "linalg/band_factors.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "linalg/pivots.h"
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

}  // namespace

BandFactors::BandFactors(const Bands& bands, Extents batch, Method method, DType dtype)
    : method_(method),
      order_(bands.order),
      below_(bands.below),
      above_(bands.above),
      top_(method == Method::lu && below_ > 0 ? std::min(above_ + below_, order_ - 1) + 1 : above_),
      row_bytes_(checked_multiply(order_, size_of(dtype))),
      batch_(nullptr, dtype) {
  if (row_bytes_ >= kShortestSpreadRow) {
    row_bytes_ = checked_multiply(ceil_divide(row_bytes_, kCacheLine) | 1, kCacheLine);
  }
  Dims shape(batch);
  shape.push_back(checked_multiply(top_ + 1 + below_, row_bytes_) / size_of(dtype));
  const int64_t bytes = checked_byte_count(dtype, shape);
  matrix_bytes_ = shape.back() * size_of(dtype);
  // A byte after the matrices for each of them says whether its group swapped.
  bytes_ = bytes == 0 ? 0 : checked_add(bytes, bytes / matrix_bytes_);
  const Layout all = Layout::row_major(nullptr, dtype, shape);
  for (size_t axis = 0; axis < batch.size(); ++axis)
    batch_.add_axis(batch[axis], all.strides[axis]);
}

void BandFactors::compute(Context& context, const Bands& bands, std::byte* memory) {
  if (bytes_ == 0) return;
  batch_.data = memory + top_ * row_bytes_;
  const Isa isa = context.isa();
  const DType dtype = batch_.dtype;
  const int64_t matrices = View(batch_).size();
  const Groups groups(batch_.shape, Window::lanes_for(isa, dtype, bands));
  const Window window(isa, dtype, bands, method_, groups.lanes());
  const Mover move(isa, dtype, dtype);
  const Split split = context.split(
      groups.count(), static_cast<double>(groups.count() * order_) * nanoseconds_per_step(bands));
  const Scratch scratch(context.heap(), window.scratch_bytes(), split.workers);

  auto* has_fill_in = reinterpret_cast<bool*>(memory + matrices * matrix_bytes_);
  std::atomic<int64_t> farthest = 0;
  context.parallel_for(split, [&](Range items, int worker) {
    for (int64_t item = items.begin; item < items.end; ++item) {
      const int64_t own = eliminate(window, move, groups[item], scratch.of(worker));
      has_fill_in[item] = own > 0;
      for (int64_t seen = farthest; seen < own && !farthest.compare_exchange_weak(seen, own);) {
      }
    }
  });
  farthest_swap_ = farthest;
  if (method_ == Method::cholesky) return require_positive_definite(isa, lower());
  require_nonsingular(isa, upper());
  for (int64_t item = 0; swapped() && item < groups.count(); ++item) {
    if (!has_fill_in[item]) clear_fill_in(groups[item], order_);
  }
}

// Returns the group's farthest swap.
int64_t BandFactors::eliminate(const Window& window, const Mover& move, const Group& group,
                               std::byte* scratch) const {
  const int64_t size = size_of(batch_.dtype);
  const int64_t step = group.step(batch_);
  const Tile stored{batch_.data + group.offset(batch_), row_bytes_, size};
  kernels::FillIn fill;
  for (int64_t first = 0; first < order_; first += window.steps()) {
    const bool had_fill_in = fill.farthest_swap > 0;
    const kernels::BandWindow done = window.advance(group, first, fill, scratch);
    const auto keep = [&](const Tile& from, int64_t lag, int64_t rows) {
      for (int64_t row = 0; row < rows; row += group.lanes == 1 ? kRowsAtOnce : 1) {
        const Tile to = stored.corner(lag + row, first);
        if (group.lanes == 1) {
          move(from.corner(row, 0), to, std::min(kRowsAtOnce, rows - row), done.steps);
        } else {
          move({from.at(row, 0), size, from.column_step}, {to.start, step, size}, group.systems,
               done.steps);
        }
      }
    };
    const int64_t above = fill.farthest_swap > 0 ? top_ - 1 : above_;
    keep(done.diagonals.corner(-above, 0), -above, above + 1 + below_);
    if (fill.farthest_swap == 0) continue;
    keep({done.swaps, 0, group.lanes * size}, -top_, 1);
    if (!had_fill_in && first > 0) clear_fill_in(group, first);
  }
  return fill.farthest_swap;
}

void BandFactors::clear_fill_in(const Group& group, int64_t columns) const {
  for (int64_t system = 0; system < group.systems; ++system) {
    std::byte* main = batch_.data + group.offset(batch_) + system * group.step(batch_);
    for (int64_t lag = -top_; lag < -above_; ++lag) {
      std::memset(main + lag * row_bytes_, 0, columns * size_of(batch_.dtype));
    }
  }
}

void BandFactors::solve(Context& context, const View& rhs, const View& solution,
                        bool adjoint) const {
  if (adjoint && method_ == Method::lu) {
    substitute_twice(context, upper().adjoint(), lower().adjoint(), rhs, solution);
  } else {
    substitute_twice(context, lower(), upper(), rhs, solution);
  }
}

Bands BandFactors::bands() const {
  const Bands::Part all{{batch_.data, row_bytes_, size_of(batch_.dtype)}, batch_};
  return {order_, below_, std::max<int64_t>(upper_reach(), 0), {all, all, all}};
}

Layout BandFactors::row(int64_t lag) const {
  Layout elements = batch_;
  if (bytes_ > 0) elements.data += lag * row_bytes_;
  elements.add_axis(order_, 1);
  return elements;
}

Triangles BandFactors::lower() const {
  const Tile elements{batch_.data, row_bytes_, size_of(batch_.dtype) - row_bytes_};
  const Swaps swaps{swapped() ? Swaps::When::first : Swaps::When::never, -top_ * row_bytes_};
  return {{elements, order_, below_, method_ == Method::lu, swaps}, false, false, batch_};
}

Triangles BandFactors::upper() const {
  if (method_ == Method::cholesky) return lower().adjoint();
  return {{lower().first.elements, order_, upper_reach(), false}, true, false, batch_};
}

}  // namespace tensor::linalg
