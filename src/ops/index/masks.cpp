#include "ops/index/masks.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.h"
#include "base/machine.h"
#include "core/overlap.h"
#include "iter/plan.h"
#include "kernels/index/scans.h"
#include "ops/copy.h"
#include "ops/index/indexing.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// A mask is counted, and shared among threads, in blocks whose positions fit the first-level cache.
constexpr int64_t kBlock = 2048;

constexpr double kNanosecondsPerPosition = 0.5;

// The elements of a tensor that are not zero, in blocks that know how many come before them.
class Selection {
 public:
  // A mask that `result` overlaps is copied.
  Selection(Context& context, const View& mask, const View* result = nullptr)
      : context_(context), scans_(kernels::scan_kernels(context.isa())), mask_(mask) {
    // What is broadcast is spread out only once its positions are asked for.
    const Layout stored = stored_part(mask);
    count_blocks(stored, result != nullptr && may_overlap(mask, *result));
    count_ = size_ == 0 ? 0 : before(blocks()) * (mask.size() / size_);
  }

  int64_t count() const { return count_; }

  // Takes the memory that `find` needs, and shares out the blocks.
  Split prepare(int64_t bytes_each) {
    if (size_ != mask_.size()) count_blocks(mask_, true);
    const double each =
        kNanosecondsPerPosition + static_cast<double>(bytes_each) * kNanosecondsPerByte;
    return context_.split(blocks(), static_cast<double>(size_) * kNanosecondsPerByte +
                                        static_cast<double>(count_) * each);
  }

  int64_t before(int64_t block) const { return before_->as<int64_t>()[block]; }

  // Lists the row-major positions that a block selects.
  void find(int64_t block, int64_t* positions) const {
    scans_.find_true(bytes_ + block * kBlock, length_of(block), block * kBlock,
                     {positions, positions + (before(block + 1) - before(block))});
  }

 private:
  int64_t blocks() const { return ceil_divide(size_, kBlock); }
  int64_t length_of(int64_t block) const { return std::min(kBlock, size_ - block * kBlock); }

  void count_blocks(const View& mask, bool must_copy) {
    if (must_copy || mask.element_size() != 1 || !mask.is_contiguous()) {
      copy_ = cast(context_, mask, DType::boolean);
    }
    bytes_ = copy_ ? copy_->data : mask.data;
    size_ = mask.size();
    before_ = Tensor::empty(context_.heap(), DType::int64, std::array{blocks() + 1});
    auto* counts = before_->as<int64_t>();
    counts[0] = 0;
    const Split split = context_.split(blocks(), static_cast<double>(size_) * kNanosecondsPerByte);
    context_.parallel_for(split, [&](Range range, int /*worker*/) {
      for (int64_t block = range.begin; block < range.end; ++block) {
        counts[block + 1] = scans_.count_true(bytes_ + block * kBlock, length_of(block));
      }
    });
    std::partial_sum(counts, counts + blocks() + 1, counts);
  }

  Context& context_;
  const kernels::ScanKernels& scans_;
  View mask_;
  Ref<Tensor> copy_;
  Ref<Tensor> before_;
  const std::byte* bytes_ = nullptr;
  int64_t size_ = 0;
  int64_t count_ = 0;
};

void require_mask_for(const View& x, const View& mask) {
  if (mask.dtype != DType::boolean) {
    fail(TSR_UNSUPPORTED_DTYPE, "mask must be bool, not ", mask.dtype);
  }
  if (mask.rank() > x.rank() || !same_extents(mask.shape, x.shape.first(mask.rank()))) {
    fail(TSR_SHAPE_MISMATCH, "mask of shape ", mask.shape, " does not match the first axes of ",
         x.shape);
  }
  require_rank_fits(static_cast<int64_t>(x.rank() - mask.rank()) + 1);
}

Dims selected_shape(const View& x, const View& mask, int64_t count) {
  Dims shape{count};
  shape.append(x.shape.subspan(mask.rank()));
  return shape;
}

// Turns row-major positions in several loops into offsets in bytes. `spare` holds twice as many.
void locate(const LoopPlan& loops, const View& x, int64_t* positions, int64_t count,
            int64_t* spare) {
  int64_t* rest = spare;
  int64_t* quotients = spare + count;
  std::copy_n(positions, count, rest);
  std::fill_n(positions, count, 0);
  for (const Loop& loop : loops) {
    if (&loop + 1 != loops.end()) {
      kernels::divide_positions(rest, count, loops.iterations(), loop.length, quotients);
    }
    for (int64_t i = 0, step = loop.step(x); i < count; ++i) positions[i] += rest[i] * step;
    std::swap(rest, quotients);
  }
}

// Pairs the selected slices of x with those along the first axis of `plain`.
void move_selected(Context& context, Move move, Selection& selection, const View& x,
                   size_t mask_rank, const View& plain) {
  if (plain.size() == 0) return;
  const View masked{x.data, x.dtype, x.shape.first(mask_rank), x.strides.first(mask_rank)};
  LoopPlan loops(masked.shape);
  loops.merge(masked);
  const bool is_even = loops.size() <= 1;
  Layout slices(View{x.data, x.dtype, x.shape.subspan(mask_rank), x.strides.subspan(mask_rank)});
  const int64_t index_step = is_even ? loops[0].step(masked) : 1;

  const Split split = selection.prepare(View(slices).size() * x.element_size());
  // Blocks that select little are gathered, so that there may be almost two blocks' positions.
  const int64_t room = std::min(2 * kBlock, selection.count());
  const Scratch scratch(context.heap(), (is_even ? 1 : 3) * room * sizeof(int64_t), split.workers);
  context.parallel_for(split, [&](Range blocks, int worker) {
    auto* positions = scratch.of<int64_t>(worker);
    Indexing indexing{Layout(plain), slices, Layout(scratch.of(worker), DType::int64), index_step};
    for (size_t axis = 0; axis < plain.rank(); ++axis) indexing.indices.add_axis(1, 1);

    int64_t first = selection.before(blocks.begin);
    for (int64_t block = blocks.begin; block < blocks.end; ++block) {
      const int64_t end = selection.before(block + 1);
      if (end > selection.before(block)) {
        selection.find(block, positions + selection.before(block) - first);
      }
      if (end == first || (end - first < kBlock / 2 && block + 1 < blocks.end)) continue;
      if (!is_even) locate(loops, masked, positions, end - first, positions + room);
      indexing.plain = part_of(plain, 0, {first, end});
      indexing.indices.shape[0] = end - first;
      move_elements_here(context.isa(), move, indexing);
      first = end;
    }
  });
}

}  // namespace

Ref<Tensor> mask_select(Context& context, const View& x, const View& mask) {
  require_mask_for(x, mask);
  Selection selection(context, mask);
  Ref<Tensor> result =
      Tensor::empty(context.heap(), x.dtype, selected_shape(x, mask, selection.count()));
  move_selected(context, Move::gather, selection, x, mask.rank(), *result);
  return result;
}

void mask_assign(Context& context, const View& mask, const Tensor& values, Tensor& result) {
  require_mask_for(result, mask);
  result.require_writable();
  Selection selection(context, mask, &result);
  const Assigned assigned(context, values, selected_shape(result, mask, selection.count()), result);
  move_selected(context, Move::scatter, selection, result, mask.rank(), *assigned);
}

Ref<Tensor> nonzero(Context& context, const View& x) {
  Selection selection(context, x);
  const auto rank = static_cast<int64_t>(x.rank());
  const int64_t total = selection.count();
  Ref<Tensor> result = Tensor::empty(context.heap(), DType::int64, std::array{rank, total});
  if (result->size() == 0) return result;

  context.parallel_for(
      selection.prepare(rank * sizeof(int64_t)), [&](Range blocks, int /*worker*/) {
        for (int64_t block = blocks.begin; block < blocks.end; ++block) {
          const int64_t count = selection.before(block + 1) - selection.before(block);
          if (count == 0) continue;
          // Each division leaves one axis's indices behind, and moves the rest to the row above.
          int64_t* row = result->as<int64_t>() + (rank - 1) * total + selection.before(block);
          selection.find(block, row);
          for (size_t axis = x.rank() - 1; axis > 0; --axis, row -= total) {
            kernels::divide_positions(row, count, x.size(), x.shape[axis], row - total);
          }
        }
      });
  return result;
}

}  // namespace tensor
