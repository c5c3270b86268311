#include <algorithm>
#include <array>
#include <utility>

#include "kernels/sort/keys.h"
#include "ops/copy.h"
#include "ops/index/indexing.h"
#include "ops/index/masks.h"
#include "ops/index/take.h"
#include "ops/sort/sort.h"

namespace tensor {
namespace {

// Keys are made this many at a time, on the stack.
constexpr int64_t kBatch = 256;

// The smallest first key of a NaN, or one that nothing exceeds where all NaNs share a key.
int64_t first_nan_key(DType dtype) {
  constexpr int64_t kOthers = kernels::kKindsOfComplexNan - 1;
  if (dtype == DType::complex64) return (INT32_MAX - kOthers) << 32;
  return dtype == DType::complex128 ? INT64_MAX - kOthers : INT64_MAX;
}

// True for each element of a sorted vector that differs from the one before it.
Ref<Tensor> mark_firsts(Context& context, const View& sorted) {
  Ref<Tensor> marks = Tensor::empty(context.heap(), DType::boolean, sorted.shape);
  if (sorted.size() > 0) *marks->as<uint8_t>() = 1;
  const auto coder =
      kernels::key_coder<int64_t>(context.isa(), sorted.dtype, kernels::SortDirection::ascending);
  const int64_t nan = first_nan_key(sorted.dtype);
  std::array<int64_t, 2 * kBatch> keys;
  for (int64_t first = 0; first + 1 < sorted.size(); first += kBatch - 1) {
    const int64_t count = std::min(kBatch, sorted.size() - first);
    coder.encode(sorted.data + first * sorted.element_size(), count, keys.data());
    const int64_t* last = keys.data() + (kernels::keys_per_element(sorted.dtype) - 1) * count;
    uint8_t* is_first = marks->as<uint8_t>() + first;
    for (int64_t i = 1; i < count; ++i) {
      const int64_t difference = (keys[i] ^ keys[i - 1]) | (last[i] ^ last[i - 1]);
      is_first[i] = static_cast<uint8_t>(int{difference != 0} & int{keys[i - 1] < nan});
    }
  }
  return marks;
}

Ref<Tensor> run_lengths(Context& context, const View& firsts, int64_t copies) {
  const Ref<Tensor> starts = nonzero(context, firsts);
  const int64_t runs = starts->size();
  Ref<Tensor> lengths = Tensor::empty(context.heap(), DType::int64, std::array{runs});
  const int64_t* start = starts->as<int64_t>();
  for (int64_t run = 0; run < runs; ++run) {
    const int64_t end = run + 1 < runs ? start[run + 1] : firsts.size();
    lengths->as<int64_t>()[run] = (end - start[run]) * copies;
  }
  return lengths;
}

Ref<Tensor> run_of_each(Context& context, const View& firsts, const View& order, Extents shape) {
  Ref<Tensor> runs = Tensor::empty(context.heap(), DType::int64, shape);
  auto* run_of = runs->as<int64_t>();
  for (int64_t i = 0, run = -1, count = order.size(); i < count; ++i) {
    run += firsts.as<uint8_t>()[i];
    run_of[order.as<int64_t>()[i]] = run;
  }
  return runs;
}

// Turns row-major positions in the stored part of a broadcast into those of their first copies.
void spread_positions(const View& positions, Extents stored, Extents shape) {
  for (int64_t& position : std::span(positions.as<int64_t>(), positions.size())) {
    int64_t rest = std::exchange(position, 0);
    int64_t cells_inside = 1;
    for (size_t axis = shape.size(); axis-- > 0; cells_inside *= shape[axis]) {
      position += rest % stored[axis] * cells_inside;
      rest /= stored[axis];
    }
  }
}

}  // namespace

std::array<Ref<Tensor>, 4> unique(Context& context, const Tensor& x, UniqueParts wanted) {
  // Copies made by broadcasting add no values, so they are left out of the sort.
  const Ref<Tensor> stored = x.view(stored_part(x));
  const int64_t copies = x.size() > 0 ? x.size() / stored->size() : 1;
  const Ref<Tensor> flat = reshape(context, *stored, std::array{stored->size()}, 0);
  const bool needs_order = wanted.first_positions || wanted.inverse;
  const Ref<Tensor> order = needs_order ? argsort(context, *flat, 0, 0) : Ref<Tensor>();
  const Ref<Tensor> sorted = order ? take(context, *flat, *order, 0) : sort(context, *flat, 0, 0);
  const Ref<Tensor> firsts = mark_firsts(context, *sorted);

  std::array<Ref<Tensor>, 4> results{mask_select(context, *sorted, *firsts)};
  if (wanted.first_positions) {
    results[1] = mask_select(context, *order, *firsts);
    if (copies > 1) spread_positions(*results[1], stored->shape, x.shape);
  }
  if (wanted.inverse) {
    results[2] = run_of_each(context, *firsts, *order, copies > 1 ? stored->shape : x.shape);
    if (copies > 1) results[2] = copy(context, broadcast_layout(*results[2], x.shape));
  }
  if (wanted.counts) results[3] = run_lengths(context, *firsts, copies);
  return results;
}

}  // namespace tensor
