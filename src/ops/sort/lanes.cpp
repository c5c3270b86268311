#include "ops/sort/lanes.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/sort/keys.h"
#include "kernels/sort/sort.h"
#include "ops/sort/key_sorter.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// Up to this length, a network that runs across lanes beats one that runs along each.
constexpr int64_t kShortLane = 64;

// A batch of short lanes has about this many elements, to stay in the first-level cache.
constexpr int64_t kBatchElements = 2048;

constexpr size_t kInput = 0;
constexpr size_t kValues = 1;
constexpr size_t kIndices = 2;

}  // namespace

SortPlan::SortPlan(Context& context, const View& x, size_t axis, const View* values,
                   const View* indices)
    : context_(context),
      axis_(axis),
      operands_{&x, values, indices},
      batches_(x.shape, ~AxisSet().set(axis)) {
  LoopPlan& outer = batches_.outer;
  outer.merge(x, values != nullptr ? *values : x, indices != nullptr ? *indices : x);
  const auto* found = std::ranges::find_if(
      outer, [](const Loop& loop) { return loop.length >= kernels::kColumnGroup; });
  batches_.rows = outer.take(found != outer.end() ? found - outer.begin() : 0);
  batches_.columns = Loop::along(x.shape, axis);

  const int64_t length = x.shape[axis];
  const int64_t lanes = batches_.rows.length;
  const auto is_spread = [&](const View* operand) {
    return operand != nullptr && operand->shape[axis] > 1 && operand->strides[axis] != 1;
  };
  int64_t batch = 1;
  if (length <= kShortLane && lanes >= kernels::kColumnGroup &&
      kernels::keys_per_element(x.dtype) == 1) {
    const auto fitting = static_cast<uint64_t>(std::min(kBatchElements / length, lanes));
    batch = columns_ = static_cast<int64_t>(std::bit_floor(fitting));
  } else if (std::ranges::any_of(operands_, is_spread)) {
    // Neighbouring lanes may share cache lines, so they are moved together.
    batch = std::min(kernels::kColumnGroup, ceil_divide(lanes, context.threads()));
  }
  batches_.cut({batch, length});

  for (size_t i = 0; i < kOperands; ++i) {
    const View* operand = operands_[i];
    buffers_[i] = kInPlace;
    if (operand == nullptr || (columns_ == 1 && !is_spread(operand))) continue;
    buffers_[i] = buffer_bytes_;
    // The spare line keeps lanes whose length is a power of two from sharing cache sets.
    const int64_t lane_bytes =
        checked_add(operand->shape[axis] * operand->element_size(), 2 * kCacheLine);
    buffer_bytes_ = checked_add(buffer_bytes_, checked_multiply(lane_bytes, batch));
    buffer_bytes_ -= buffer_bytes_ % kCacheLine;
  }
}

// A batch in its buffer, with a row for each lane.
Tile SortPlan::packed(size_t operand, std::byte* memory) const {
  std::byte* start = memory + buffers_[operand];
  const int64_t size = operands_[operand]->element_size();
  if (columns_ > 1) return {start, size, columns_ * size};
  return {start, operands_[operand]->shape[axis_] * size + int64_t{kCacheLine}, size};
}

void SortPlan::run_batches(Range batches, std::byte* memory, Context* threads, const void* body,
                           ErasedBody call) const {
  for (TileCursor<kOperands> at(batches_, batches, operands_); at.left() > 0; at.advance()) {
    const int64_t count = at.size().rows;
    std::array<Tile, kOperands> used;
    for (size_t i = 0; i < kOperands; ++i)
      used[i] = buffers_[i] == kInPlace ? at[i] : packed(i, memory);
    const auto copy = [&](size_t i, const Tile& from, const Tile& to) {
      if (buffers_[i] == kInPlace) return;
      const Copier copier(context_.isa(), operands_[i]->element_size());
      const int64_t length = operands_[i]->shape[axis_];
      if (to.column_step == copier.size) return copier(from, to, count, length);
      copier(from.transposed(), to.transposed(), length, count);
    };

    // Columns past the last lane are sorted too, and so must hold something.
    if (count < columns_) std::memset(memory, 0, buffer_bytes_);
    copy(kInput, at[kInput], used[kInput]);
    for (int64_t lane = 0; lane < count; lane += columns_) {
      call(body, {used[kInput].at(lane, 0), used[kValues].at(lane, 0),
                  reinterpret_cast<int64_t*>(used[kIndices].at(lane, 0)), memory + buffer_bytes_,
                  threads});
    }
    copy(kValues, used[kValues], at[kValues]);
    copy(kIndices, used[kIndices], at[kIndices]);
  }
}

void SortPlan::run_erased(int64_t work_bytes, const void* body, ErasedBody call) const {
  const int64_t batches = batches_.count();
  const int64_t elements = operands_[kInput]->size();
  Split split = context_.split(batches, static_cast<double>(elements) * kNanosecondsPerKey);
  // With too few batches to go round, the threads share each lane instead.
  if (2 * batches <= context_.threads()) split.workers = 1;
  Context* threads = split.workers == 1 ? &context_ : nullptr;

  const Scratch scratch(context_.heap(), checked_add(buffer_bytes_, work_bytes), split.workers);
  context_.parallel_for(split, [&](Range range, int worker) {
    run_batches(range, scratch.of(worker), threads, body, call);
  });
}

}  // namespace tensor
