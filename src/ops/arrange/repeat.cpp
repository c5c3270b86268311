#include <algorithm>
#include <array>

#include "base/error.h"
#include "iter/transfer.h"
#include "ops/arrange/arrange.h"
#include "ops/copy.h"
#include "ops/index/indexing.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// Uneven repeats become indices, this many at a time.
constexpr int64_t kBatch = 16384;

// So many indices are written whatever the count, which saves small counts a mispredicted branch.
constexpr int64_t kAlwaysWritten = 8;

// x with extra axes of stride 0, which a row-major copy turns into repeats.
class Repeated {
 public:
  explicit Repeated(const View& x) : layout_(x.data, x.dtype) {}

  // Axes of length 1 are left out, to make room for the extra ones.
  void add_axis(int64_t length, int64_t stride) {
    if (length == 1) return;
    require_rank_fits(static_cast<int64_t>(layout_.shape.size()) + 1);
    layout_.add_axis(length, stride);
  }

  void copy_to(Context& context, const View& result) const {
    transfer(context, layout_, Layout::row_major(result.data, result.dtype, layout_.shape));
  }

 private:
  Layout layout_;
};

void repeat_evenly(Context& context, const View& x, size_t axis, int64_t count,
                   const View& result) {
  Repeated repeated(x);
  for (size_t i = 0; i < x.rank(); ++i) {
    repeated.add_axis(x.shape[i], x.strides[i]);
    if (i == axis) repeated.add_axis(count, 0);
  }
  repeated.copy_to(context, result);
}

void repeat_unevenly(Context& context, const View& x, size_t axis, const int64_t* counts,
                     const View& result) {
  const int64_t length = result.shape[axis];
  const Scratch scratch(context.heap(),
                        (std::min(kBatch, length) + kAlwaysWritten) * sizeof(int64_t));
  auto* indices = scratch.of<int64_t>();
  int64_t index = -1;
  int64_t left = 0;
  for (int64_t first = 0; first < length; first += kBatch) {
    const int64_t batch = std::min(kBatch, length - first);
    for (int64_t filled = 0; filled < batch;) {
      if (left == 0) left = counts[++index];
      const int64_t copies = std::min(left, batch - filled);
      std::fill_n(indices + filled, kAlwaysWritten, index);
      if (copies > kAlwaysWritten) std::fill_n(indices + filled, copies, index);
      filled += copies;
      left -= copies;
    }
    context.checkpoint(first, length);
    const Unreported within_batch(context);
    move_elements(context, Move::gather,
                  slices_at(x, axis, Layout::row_major(indices, DType::int64, std::array{batch}),
                            part_of(result, axis, {first, first + batch})));
  }
}

// The counts as int64: just one if they are all the same element.
Ref<Tensor> checked_counts(Context& context, const View& repeats, const View& x, size_t axis) {
  if (!is_integer(repeats.dtype)) {
    fail(TSR_UNSUPPORTED_DTYPE, "repeats must be integers, not ", repeats.dtype);
  }
  if (!broadcasts_to(repeats.shape, x.shape.subspan(axis, 1))) {
    fail(TSR_SHAPE_MISMATCH, "repeats of shape ", repeats.shape,
         " must hold one count, or one for each index along axis ", axis, " of ", x.shape);
  }
  const Unreported light_pass(context);
  Ref<Tensor> counts = cast(context, stored_part(repeats), DType::int64);
  for (const int64_t count : std::span(counts->as<int64_t>(), counts->size())) {
    if (count >= 0) continue;
    if (repeats.dtype != DType::uint64) fail(TSR_INVALID_ARGUMENT, "count ", count, " is negative");
    fail(TSR_LIMIT_EXCEEDED, "count ", static_cast<uint64_t>(count), " is 2^63 or more");
  }
  return counts;
}

}  // namespace

Ref<Tensor> tile(Context& context, const View& x, Extents repetitions) {
  const size_t rank = std::max(x.rank(), repetitions.size());
  require_rank_fits(static_cast<int64_t>(rank));
  if (std::any_of(repetitions.begin(), repetitions.end(),
                  [](int64_t count) { return count < 0; })) {
    fail(TSR_INVALID_ARGUMENT, "repetitions ", repetitions, " have a negative count");
  }
  const auto aligned = [rank](Extents list, size_t axis) {
    return axis + list.size() < rank ? 1 : list[axis + list.size() - rank];
  };
  Dims shape;
  for (size_t axis = 0; axis < rank; ++axis) {
    shape.push_back(checked_multiply(aligned(x.shape, axis), aligned(repetitions, axis)));
  }
  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, shape);
  if (result->size() == 0) return result;

  Repeated repeated(x);
  for (size_t axis = 0; axis < rank; ++axis) {
    repeated.add_axis(aligned(repetitions, axis), 0);
    repeated.add_axis(aligned(x.shape, axis), broadcast_stride(x, axis, rank));
  }
  repeated.copy_to(context, *result);
  return result;
}

Ref<Tensor> repeat(Context& context, const View& x, const View& repeats, int64_t axis) {
  const size_t along = checked_axis(axis, x.rank());
  const Ref<Tensor> checked = checked_counts(context, repeats, x, along);
  const std::span<const int64_t> counts(checked->as<int64_t>(), checked->size());
  int64_t length = 0;
  for (const int64_t count : counts) length = checked_add(length, count);
  Dims shape(x.shape);
  shape[along] = counts.size() == 1 ? checked_multiply(length, x.shape[along]) : length;

  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, shape);
  if (result->size() == 0) return result;
  if (counts.size() == 1) {
    repeat_evenly(context, x, along, counts[0], *result);
  } else {
    repeat_unevenly(context, x, along, counts.data(), *result);
  }
  return result;
}

}  // namespace tensor
