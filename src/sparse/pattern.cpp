#include "sparse/pattern.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <utility>

#include "base/error.h"

namespace tensor {
namespace {

constexpr double kNanosecondsPerCoordinate = 0.7;

bool positions_are_narrow(Extents shape) {
  constexpr int64_t kMostCells = int64_t{1} << 32;
  int64_t cells = 1;
  for (const int64_t length : shape) {
    if (__builtin_mul_overflow(cells, length, &cells) || cells > kMostCells) return false;
  }
  return true;
}

// A negative coordinate becomes a huge one.
bool lies_inside(int64_t coordinate, int64_t length) {
  return static_cast<uint64_t>(coordinate) < static_cast<uint64_t>(length);
}

}  // namespace

Pattern::Pattern(Heap& heap, Context& context, Extents shape, Ref<Tensor> indices)
    : heap_(Ref<Heap>::share(heap)), shape_(shape), indices_(std::move(indices)) {
  if (positions_are_narrow(shape)) {
    positions_ = Tensor::empty(heap, DType::uint32, indices_->shape.first(1));
  }

  std::atomic<bool> all_inside = true;
  const double nanoseconds = static_cast<double>(indices_->size()) * kNanosecondsPerCoordinate;
  context.parallel_for(context.split(count(), nanoseconds), [&](Range entries, int) {
    if (!place(entries)) all_inside = false;
  });
  if (!all_inside) refuse_first_outside();
  is_coalesced_ = cells_ascend();
}

bool Pattern::cells_ascend() const {
  if (positions_) {
    const uint32_t* end = positions() + count();
    return std::adjacent_find(positions(), end, std::greater_equal()) == end;
  }
  for (int64_t entry = 1; entry < count(); ++entry) {
    if (!std::ranges::lexicographical_compare(index(entry - 1), index(entry))) return false;
  }
  return true;
}

// As in a transpose, or in most Matrix Market files.
bool Pattern::cells_ascend_by_columns() const {
  for (int64_t entry = 1; entry < count(); ++entry) {
    const Extents before = index(entry - 1);
    const Extents after = index(entry);
    if (!std::lexicographical_compare(before.rbegin(), before.rend(), after.rbegin(), after.rend()))
      return false;
  }
  return true;
}

// Only a first call does the work, so it adds nothing to the progress reported.
const Coalescing* Pattern::repeats(Context& context) const {
  if (is_coalesced_) return nullptr;
  const Coalescing& known = coalescing_.get([&] {
    if (!cells_ascend_by_columns()) {
      const Unreported unreported(context);
      Ref<Coalescing> found = Coalescing::create(*heap_, *heap_, context, *this);
      if (found->merges_entries()) return found;
    }
    return Coalescing::create(*heap_);
  });
  return known.merges_entries() ? &known : nullptr;
}

bool Pattern::place(Range entries) {
  uint32_t* narrow = positions_ ? positions_->as<uint32_t>() : nullptr;
  const Extents lengths = shape_;
  const int64_t* coordinate = index(entries.begin).data();
  for (int64_t entry = entries.begin; entry < entries.end; ++entry) {
    uint64_t position = 0;
    for (const int64_t length : lengths) {
      if (!lies_inside(*coordinate, length)) return false;
      position = position * length + *coordinate++;
    }
    if (narrow != nullptr) narrow[entry] = static_cast<uint32_t>(position);
  }
  return true;
}

void Pattern::refuse_first_outside() const {
  int64_t entry = 0;
  while (std::equal(index(entry).begin(), index(entry).end(), shape_.begin(), lies_inside)) ++entry;
  fail(TSR_OUT_OF_RANGE, "entry ", entry, " has index ", index(entry), ", outside shape ", shape());
}

}  // namespace tensor
