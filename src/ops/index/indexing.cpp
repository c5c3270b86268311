#include "ops/index/indexing.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.h"
#include "base/machine.h"
#include "core/overlap.h"
#include "iter/boxes.h"
#include "iter/pace.h"
#include "iter/plan.h"
#include "ops/copy.h"

namespace tensor {
namespace {

// Threads that write closer together than this fight over cache lines.
constexpr int64_t kBytesApart = 1024;

// The axis to share among threads, in pieces of `grain`.
struct Sharing {
  size_t axis;
  int64_t grain;
  int64_t pieces;
};

// Only an axis along which the destination moves will do: then no two threads write one element,
// and each element's writes keep their order. The outermost with enough pieces is best.
Sharing choose_sharing(const View& written, Extents shape, int threads) {
  Sharing best{0, 1, 1};
  for (size_t axis = 0; axis < shape.size() && best.pieces < 2 * threads; ++axis) {
    const int64_t step = broadcast_stride(written, axis, shape.size()) * written.element_size();
    if (step == 0) continue;
    const int64_t grain = ceil_divide(kBytesApart, std::abs(step));
    const int64_t pieces = ceil_divide(shape[axis], grain);
    if (pieces > best.pieces) best = {axis, grain, pieces};
  }
  return best;
}

// The dtype that values are written in, once they are known to suit the selection.
DType checked_assignment(const Tensor& values, Extents shape, DType result, DType dtype) {
  require_assignable(values, result);
  checked_byte_count(result, shape);
  assignable_to(values, shape);
  return dtype;
}

// Any number of indices may share one piece of the destination, so a watched call cuts a piece
// further, in row-major order.
void move_piece(const Context& context, Move move, const Indexing& indexing) {
  const View plain = indexing.plain;
  const int64_t size = plain.size();
  if (!context.is_watched() || size <= kStretchElements) {
    return move_elements_here(context.isa(), move, indexing);
  }
  const auto move_box = [&](const Layout& box, int64_t first) {
    const auto same_box_of = [&](const View& x) {
      Layout same = broadcast_layout(x, plain.shape);
      for_each_box(Layout(same), {first, first + View(box).size()},
                   [&](const Layout& only, int64_t /*first*/) { same = only; });
      return same;
    };
    move_elements_here(
        context.isa(), move,
        {box, same_box_of(indexing.indexed), same_box_of(indexing.indices), indexing.index_step});
  };
  for (int64_t done = 0; done < size;) {
    const int64_t end = done + std::min(kStretchElements, size - done);
    for_each_box(plain, {done, end}, move_box);
    context.checkpoint(done = end, size);
  }
}

}  // namespace

Indexing slices_at(const View& x, size_t axis, const View& indices, const View& plain) {
  Indexing indexing{Layout(plain), Layout(x.data, x.dtype), Layout(indices),
                    x.strides[axis] * x.element_size()};
  for (size_t i = 0; i < axis; ++i) indexing.indexed.add_axis(x.shape[i], x.strides[i]);
  for (size_t i = 0; i < indices.rank(); ++i) indexing.indexed.add_axis(1, 0);
  for (size_t i = axis + 1; i < x.rank(); ++i) {
    indexing.indexed.add_axis(x.shape[i], x.strides[i]);
    indexing.indices.add_axis(1, 0);
  }
  return indexing;
}

void move_elements_here(Isa isa, Move move, const Indexing& indexing) {
  const View plain = indexing.plain;
  const View indexed = indexing.indexed;
  const View indices = indexing.indices;
  LoopPlan outer(plain.shape);
  outer.merge(plain, indexed, indices);
  const Loop columns = outer.take(0);
  const Loop rows = outer.take(0);
  const std::array views{&plain, &indexed, &indices};
  Cursor<3> at(outer, 0, views);
  const auto tile = [&](size_t i) {
    return kernels::Tile{views[i]->data + at.offset(i), rows.step(*views[i]),
                         columns.step(*views[i])};
  };
  for (int64_t left = outer.iterations(); left > 0; --left, at.advance()) {
    kernels::look_up(isa, move, plain.dtype,
                     {tile(0), tile(1), tile(2), indexing.index_step, rows.length, columns.length});
  }
}

void move_elements(Context& context, Move move, const Indexing& indexing) {
  const View plain = indexing.plain;
  if (plain.size() == 0) return;
  const Sharing sharing = choose_sharing(move == Move::gather ? plain : View(indexing.indexed),
                                         plain.shape, context.threads());
  const Split split =
      context.split(sharing.pieces,
                    static_cast<double>(plain.size() * plain.element_size()) * kNanosecondsPerByte +
                        static_cast<double>(View(indexing.indices).size()) * kNanosecondsPerIndex);
  if (sharing.pieces == 1 || (split.workers == 1 && !context.is_watched())) {
    return move_piece(context, move, indexing);
  }

  context.parallel_for(split, [&](Range pieces, int /*worker*/) {
    const Range range{pieces.begin * sharing.grain,
                      std::min(pieces.end * sharing.grain, plain.shape[sharing.axis])};
    const auto part = [&](const View& x) {
      return part_of(broadcast_layout(x, plain.shape), sharing.axis, range);
    };
    move_piece(context, move,
               {part(plain), part(indexing.indexed), part(indexing.indices), indexing.index_step});
  });
}

Layout part_of(const View& x, size_t axis, Range range) {
  Layout part(x);
  part.shape[axis] = range.size();
  if (View(part).size() > 0) part.data += range.begin * x.strides[axis] * x.element_size();
  return part;
}

Assigned::Assigned(Context& context, const Tensor& values, Extents shape, const View& result,
                   DType dtype)
    : settled_(context.isa(), values, checked_assignment(values, shape, result.dtype, dtype)),
      snapshot_(settled_->dtype != dtype || may_overlap(*settled_, result)
                    ? snapshot(context, *settled_, dtype)
                    : Ref<Tensor>()),
      layout_(broadcast_layout(assignable_to(snapshot_ ? *snapshot_ : *settled_, shape), shape)) {}

}  // namespace tensor
