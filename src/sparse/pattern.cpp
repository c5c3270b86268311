#include "sparse/pattern.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "base/error.h"
#include "iter/non_temporal.h"
#include "iter/pace.h"
#include "kernels/sparse/coordinates.h"

namespace tensor {
namespace {

constexpr double kNanosecondsPerCoordinate = 0.3;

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

Pattern::Pattern(Heap& heap, Context& context, Extents shape, Ref<Tensor> indices,
                 const IndexWriter* writer)
    : heap_(Ref<Heap>::share(heap)), shape_(shape), indices_(std::move(indices)) {
  if (positions_are_narrow(shape)) {
    positions_ = Tensor::empty(heap, DType::uint32, indices_->shape.first(1));
  }
  check(context, writer);
}

void Pattern::check(Context& context, const IndexWriter* writer) {
  const int64_t rank = std::ssize(shape());
  const int64_t block = IndexWriter::kBlockCoordinates / std::max<int64_t>(rank, 1) / 16 * 16;
  const kernels::CoordinateKernels passes = kernels::coordinate_kernels(context.isa(), rank);
  const kernels::StreamKernel stream =
      writer != nullptr ? choose_stream(context.isa(), {}, *indices_, 0) : nullptr;
  std::atomic<bool> all_inside = true;
  std::atomic<bool> all_ascend = true;
  const double nanoseconds = static_cast<double>(indices_->size()) * kNanosecondsPerCoordinate;
  context.parallel_for(context.split(ceil_divide(count(), block), nanoseconds), [&](Range blocks,
                                                                                    int) {
    alignas(kCacheLine) std::array<int64_t, IndexWriter::kBlockCoordinates> staged;
    for (int64_t first = blocks.begin * block; first < blocks.end * block; first += block) {
      const int64_t size = std::min(block, count() - first);
      int64_t* kept = indices_->as<int64_t>() + first * rank;
      int64_t* indices = stream != nullptr ? staged.data() : kept;
      uint32_t* narrow = positions_ ? positions_->as<uint32_t>() + first : nullptr;
      if (writer != nullptr && rank > 0) writer->write({first, first + size}, indices);
      if (stream != nullptr) {
        stream_bytes(stream, reinterpret_cast<std::byte*>(indices),
                     reinterpret_cast<std::byte*>(kept), size * rank * int64_t{sizeof(int64_t)});
      }
      if (!passes.place(indices, size, shape_, narrow)) all_inside = false;
      if (all_ascend && !(narrow != nullptr ? passes.positions_ascend(narrow, size)
                                            : passes.ascend(indices, size, rank))) {
        all_ascend = false;
      }
    }
  });
  if (!all_inside) refuse_first_outside();
  is_coalesced_ = all_ascend;
  for (int64_t first = block; is_coalesced_ && first < count(); first += block) {
    is_coalesced_ = std::ranges::lexicographical_compare(index(first - 1), index(first));
  }
}

// Each entry notes where its row would end, and the rows that none did end where the last one does.
const View& Pattern::row_offsets(const Context& context) const {
  return row_offsets_.get([&] {
    const int64_t rows = shape_[0];
    Ref<Tensor> offsets = Tensor::zeros(*heap_, DType::int64, Dims{checked_add(rows, 1)});
    int64_t* ends = offsets->as<int64_t>() + 1;
    const int64_t* indices = indices_->as<int64_t>();
    const int64_t rank = std::ssize(shape());
    const Unreported only_once(context);
    for_each_in_order(context, count(),
                      [=](int64_t entry) { ends[indices[entry * rank]] = entry + 1; });
    for (int64_t row = 0, end = 0; row < rows; ++row) ends[row] = end = std::max(end, ends[row]);
    return offsets;
  });
}

const uint32_t* Pattern::coordinates(const Context& context, size_t axis) const {
  const size_t rank = shape_.size();
  const bool is_outer = axis == 0 || axis + 1 == rank;
  if (positions_ || !is_outer || !positions_are_narrow(shape().subspan(axis, 1))) return nullptr;
  const Tensor& kept = coordinates_[axis == 0 ? 0 : 1].get([&] {
    Ref<Tensor> narrow = Tensor::empty(*heap_, DType::uint32, Dims{count()});
    const Unreported only_once(context);
    for_each_in_order(
        context, count(),
        [to = narrow->as<uint32_t>(), from = indices_->as<int64_t>(), rank, axis](int64_t entry) {
          to[entry] = static_cast<uint32_t>(from[entry * rank + axis]);
        });
    return narrow;
  });
  return kept.as<uint32_t>();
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

void Pattern::refuse_first_outside() const {
  int64_t entry = 0;
  while (std::equal(index(entry).begin(), index(entry).end(), shape_.begin(), lies_inside)) ++entry;
  fail(TSR_OUT_OF_RANGE, "entry ", entry, " has index ", index(entry), ", outside shape ", shape());
}

}  // namespace tensor
