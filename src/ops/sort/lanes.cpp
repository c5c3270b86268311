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
    : context_(context) {
  const View absent{nullptr, DType::boolean, {}, {}};
  const std::array views{&x, values != nullptr ? values : &absent,
                         indices != nullptr ? indices : &absent};
  for (size_t i = 0; i < kOperands; ++i) {
    const View& view = *views[i];
    operands_[i].buffer = kInPlace;
    if (&view == &absent) continue;
    const int64_t size = view.element_size();
    const int64_t step = view.shape[axis] == 1 ? size : view.strides[axis] * size;
    operands_[i] = {view.data, size, view.shape[axis], step, kInPlace};
  }
  outer_ = LoopNest(x.shape, views, ~AxisSet().set(axis));
  outer_.merge();

  const std::span<const Loop> loops = outer_.loops();
  const auto is_long = [](const Loop& loop) { return loop.length >= kernels::kColumnGroup; };
  const auto found = std::find_if(loops.begin(), loops.end(), is_long);
  across_ = outer_.take(found != loops.end() ? found - loops.begin() : 0);
  choose_batch(x.dtype);
}

void SortPlan::choose_batch(DType dtype) {
  const int64_t length = operands_[kInput].length;
  const auto is_spread = [](const Operand& operand) { return operand.step != operand.size; };
  if (length <= kShortLane && across_.length >= kernels::kColumnGroup &&
      kernels::keys_per_element(dtype) == 1) {
    const auto fitting = static_cast<uint64_t>(std::min(kBatchElements / length, across_.length));
    batch_ = columns_ = static_cast<int64_t>(std::bit_floor(fitting));
  } else if (std::any_of(operands_.begin(), operands_.end(), is_spread)) {
    // Neighbouring lanes may share cache lines, so they are moved together.
    batch_ = std::min(kernels::kColumnGroup, ceil_divide(across_.length, context_.threads()));
  }
  for (Operand& operand : operands_) {
    if (operand.data == nullptr || (columns_ == 1 && !is_spread(operand))) continue;
    operand.buffer = buffer_bytes_;
    // The spare line keeps lanes whose length is a power of two from sharing cache sets.
    const int64_t lane_bytes = checked_add(operand.length * operand.size, 2 * kCacheLine);
    buffer_bytes_ = checked_add(buffer_bytes_, checked_multiply(lane_bytes, batch_));
    buffer_bytes_ -= buffer_bytes_ % kCacheLine;
  }
}

// A batch in its buffer, with a row for each lane.
kernels::Tile SortPlan::staged(const Operand& operand, std::byte* memory) const {
  std::byte* start = memory + operand.buffer;
  if (columns_ > 1) return {start, operand.size, columns_ * operand.size};
  return {start, operand.length * operand.size + int64_t{kCacheLine}, operand.size};
}

void SortPlan::run_batches(Range batches, std::byte* memory, Context* threads, const void* body,
                           ErasedBody call) const {
  const int64_t batches_across = ceil_divide(across_.length, batch_);
  Cursor cursor(outer_, batches.begin / batches_across);
  int64_t first = batches.begin % batches_across * batch_;
  for (int64_t left = batches.size(); left > 0; --left) {
    const int64_t count = std::min(batch_, across_.length - first);
    std::array<kernels::Tile, kOperands> stored;
    std::array<kernels::Tile, kOperands> used;
    for (size_t i = 0; i < kOperands; ++i) {
      const Operand& operand = operands_[i];
      stored[i] = {operand.data + (cursor.offset(i) + first * across_.steps[i]), across_.steps[i],
                   operand.step};
      used[i] = operand.buffer == kInPlace ? stored[i] : staged(operand, memory);
    }
    const auto copy = [&](size_t i, const kernels::Tile& from, const kernels::Tile& to) {
      if (operands_[i].buffer == kInPlace) return;
      const kernels::CopyKernel kernel = kernels::copy_kernel(context_.isa(), operands_[i].size);
      if (to.column_step == operands_[i].size) return kernel(from, to, count, operands_[i].length);
      kernel(from.transposed(), to.transposed(), operands_[i].length, count);
    };

    // Columns past the last lane are sorted too, and so must hold something.
    if (count < columns_) std::memset(memory, 0, buffer_bytes_);
    copy(kInput, stored[kInput], used[kInput]);
    for (int64_t lane = 0; lane < count; lane += columns_) {
      call(body, {used[kInput].at(lane, 0), used[kValues].at(lane, 0),
                  reinterpret_cast<int64_t*>(used[kIndices].at(lane, 0)), memory + buffer_bytes_,
                  threads});
    }
    copy(kValues, used[kValues], stored[kValues]);
    copy(kIndices, used[kIndices], stored[kIndices]);

    first += batch_;
    if (first < across_.length) continue;
    first = 0;
    cursor.advance();
  }
}

void SortPlan::run_erased(int64_t work_bytes, const void* body, ErasedBody call) const {
  const int64_t batches = ceil_divide(across_.length, batch_) * outer_.iterations();
  const int64_t elements = across_.length * outer_.iterations() * operands_[kInput].length;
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
