#include "kernels/scalar/arithmetic.h"
#include "ops/reduce.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/range_watch.h"
#include "iter/lines.h"
#include "kernels/reduce.h"
#include "kernels/scan.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/index/indexing.h"
#include "ops/number.h"
#include "ops/reduced_shape.h"

namespace tensor {
namespace {

using kernels::apply_to_pair;

constexpr double kNanosecondsPerTotal = 0.4;
constexpr double kNanosecondsPerDifference = 0.1;

// The workspace holds each line's total so far.
class RunningTotals final : public LineOperation {
 public:
  explicit RunningTotals(const kernels::CumulativeKernels& kernels)
      : LineOperation({.computes = kernels.takes, .nanoseconds_per_element = kNanosecondsPerTotal}),
        kernels_(kernels) {}

  size_t workspace_bytes(bool along, TileSize largest) const override {
    return (along ? largest.rows : largest.columns) * kernels_.carry_size;
  }

  void apply(const LineTile& tile, std::byte* carries) const override {
    (tile.along ? kernels_.along : kernels_.across)(
        {tile.values.start, tile.values.row_step, tile.answers.start, tile.answers.row_step,
         tile.size.rows, tile.size.columns, tile.is_first, carries});
  }

 private:
  kernels::CumulativeKernels kernels_;
};

// Takes two or more differences of a tile in turn, between the two halves of the workspace.
class Differences final : public LineOperation {
 public:
  Differences(Isa isa, tsr_binary_op op, DType dtype, int64_t n)
      : LineOperation({dtype, n, kNanosecondsPerDifference * static_cast<double>(n), true}),
        subtract_(kernels::binary_kernels(isa, op, dtype)[0]),
        size_(size_of(dtype)) {}

  size_t workspace_bytes(bool /*along*/, TileSize largest) const override {
    return checked_multiply(largest.rows * largest.columns, 2 * size_);
  }

  void apply(const LineTile& tile, std::byte* workspace) const override {
    const int64_t later_passes = traits().lookahead - 1;
    const int64_t rows = tile.size.rows + (tile.along ? 0 : later_passes);
    const int64_t columns = tile.size.columns + (tile.along ? later_passes : 0);
    Tile packed = packed_tile(workspace, columns, size_);
    std::byte* spare = workspace + rows * packed.row_step;
    subtract_rows(tile.along, tile.values, packed, {rows, columns});

    // Packed rows are one run. Differences between the ends of two lines are never used.
    const int64_t gap = tile.along ? 1 : columns;
    for (int64_t pass = 1; pass < later_passes; ++pass) {
      apply_to_pair(subtract_, packed.start + gap * size_, packed.start, spare,
                    rows * columns - pass * gap);
      std::swap(packed.start, spare);
    }
    subtract_rows(tile.along, packed, tile.answers, tile.size);
  }

 private:
  void subtract_rows(bool along, const Tile& from, const Tile& to, TileSize size) const {
    if (!along && from.row_step == to.row_step && to.row_step == size.columns * size_)
      size = {1, size.rows * size.columns};
    for (int64_t row = 0; row < size.rows; ++row) {
      apply_to_pair(subtract_, from.at(row, 0) + (along ? size_ : from.row_step), from.at(row, 0),
                    to.at(row, 0), size.columns);
    }
  }

  kernels::MapKernel subtract_;
  int64_t size_;
};

// The real and imaginary parts of a row-major tensor, as one vector.
Ref<Tensor> parts_of(const Tensor& x) {
  return x.view(Layout::row_major(x.data, component_of(x.dtype),
                                  Dims{x.size() * (is_complex(x.dtype) ? 2 : 1)}));
}

// Takes the differences again of x scaled down, for the answers that are not finite. Each pass can
// double the elements, but past 64 doublings their rounding errors alone would overflow.
void mend_overflow(Context& context, const Differences& differences, const View& x, size_t axis,
                   const Tensor& result) {
  const DType computed = differences.traits().computes;
  const double power = scalar::ldexp(1, std::min<int64_t>(differences.traits().lookahead, 64));
  const Settled factor(context.isa(), {DType::float64, &power}, component_of(computed));
  const auto scale = [&](tsr_binary_op op, const Tensor& values) {
    Ref<Tensor> parts = parts_of(values);
    binary_into(context, op, *parts, *factor, *parts);
    return parts;
  };
  const Ref<Tensor> shrunk = cast(context, x, computed);
  scale(TSR_DIVIDE, *shrunk);
  const Ref<Tensor> again = Tensor::empty(context.heap(), computed, result.shape);
  transform_lines(context, differences, *shrunk, axis, *again);
  const Ref<Tensor> answers = parts_of(result);
  where_into(context, *unary(context, TSR_ISFINITE, *answers), *answers,
             *scale(TSR_MULTIPLY, *again), *answers);
}

}  // namespace

Ref<Tensor> cumulative(Context& context, tsr_binary_op op, const View& x, int64_t axis,
                       uint32_t flags) {
  require_known_flags(flags, TSR_INCLUDE_INITIAL);
  Layout input(x);
  if (x.rank() == 0) input.add_axis(1, 1);
  const size_t along = checked_axis(axis, input.shape.size());
  const int64_t initial = (flags & TSR_INCLUDE_INITIAL) != 0 ? 1 : 0;
  Dims shape = input.shape;
  shape[along] = checked_add(shape[along], initial);

  Ref<Tensor> result = Tensor::empty(context.heap(), total_dtype(x.dtype), shape);
  if (initial != 0) {
    const Unreported light_pass(context);
    fill_with(context, op == TSR_ADD ? 0 : 1, part_of(*result, along, {0, 1}));
  }
  const RunningTotals totals(kernels::cumulative_kernels(context.isa(), op, result->dtype));
  transform_lines(context, totals, input, along, part_of(*result, along, {initial, shape[along]}));
  return result;
}

Ref<Tensor> diff(Context& context, const View& x, int64_t n, int64_t axis) {
  if (n < 0) fail(TSR_INVALID_ARGUMENT, "n is ", n, "; it must not be negative");
  const size_t along = checked_axis(axis, x.rank());
  if (n == 0) return copy(context, x);
  const tsr_binary_op op = x.dtype == DType::boolean ? TSR_NOT_EQUAL : TSR_SUBTRACT;
  const int64_t length = std::max<int64_t>(x.shape[along] - n, 0);
  const Layout earlier = part_of(x, along, {0, length});
  if (n == 1) return binary(context, op, part_of(x, along, {1, 1 + length}), earlier);

  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, earlier.shape);
  const Differences differences(context.isa(), op, computed_as(x.dtype), n);
  const RangeWatch watch;
  transform_lines(context, differences, x, along, *result);
  if (is_inexact(x.dtype) && watch.overflowed())
    mend_overflow(context, differences, x, along, *result);
  return result;
}

}  // namespace tensor
