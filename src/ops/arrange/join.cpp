#include <array>

#include "base/error.h"
#include "iter/transfer.h"
#include "ops/arrange/arrange.h"
#include "ops/arrange/interleave.h"
#include "ops/index/indexing.h"
#include "ops/number.h"

namespace tensor {
namespace {

const Tensor& first_of(Tensors tensors) {
  if (tensors.empty()) fail(TSR_INVALID_ARGUMENT, "needs at least one tensor");
  return *tensors[0];
}

// Calls copy(index) in order for the parts of a result, each of which is an equal step of progress.
template <class Copy>
void assemble(Context& context, int64_t parts, const Copy& copy) {
  context.parallel_for({parts, 1}, [&](Range some, int /*worker*/) {
    for (int64_t index = some.begin; index < some.end; ++index) copy(index);
  });
}

}  // namespace

Ref<Tensor> concat(Context& context, Tensors tensors, int64_t axis) {
  const Tensor& first = first_of(tensors);
  const size_t along = checked_axis(axis, first.rank());
  Dims shape(first.shape);
  int64_t length = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Tensor& x = *tensors[i];
    if (x.rank() == first.rank()) shape[along] = x.shape[along];
    if (!same_extents(x.shape, shape)) {
      fail(TSR_SHAPE_MISMATCH, "tensors[", i, "] has shape ", x.shape, ", which must match ",
           first.shape, " on every axis but ", along);
    }
    length = checked_add(length, shape[along]);
  }
  shape[along] = length;

  Ref<Tensor> result = Tensor::empty(context.heap(), result_type(tensors), shape);
  if (try_interleave(context, tensors, along, *result)) return result;
  int64_t begin = 0;
  assemble(context, std::ssize(tensors), [&](int64_t index) {
    const Tensor& x = *tensors[index];
    transfer(context, x, part_of(*result, along, {begin, begin + x.shape[along]}));
    begin += x.shape[along];
  });
  return result;
}

Ref<Tensor> stack(Context& context, Tensors tensors, int64_t axis) {
  const Tensor& first = first_of(tensors);
  require_rank_fits(static_cast<int64_t>(first.rank()) + 1);
  const size_t along = checked_axis(axis, first.rank() + 1);
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!same_extents(tensors[i]->shape, first.shape)) {
      fail(TSR_SHAPE_MISMATCH, "tensors[", i, "] has shape ", tensors[i]->shape,
           ", but tensors[0] has shape ", first.shape);
    }
  }
  Dims shape(first.shape);
  shape.insert(along, std::ssize(tensors));

  Ref<Tensor> result = Tensor::empty(context.heap(), result_type(tensors), shape);
  if (result->size() == 0 || try_interleave(context, tensors, along, *result)) return result;
  Layout slot(*result);
  slot.shape.take(along);
  const int64_t step = slot.strides.take(along) * result->element_size();
  assemble(context, std::ssize(tensors), [&](int64_t index) {
    transfer(context, *Settled(context.isa(), *tensors[index], result->dtype), slot);
    slot.data += step;
  });
  return result;
}

Ref<Tensor> roll(Context& context, const View& x, int64_t shift, int64_t axis) {
  const size_t along = checked_axis(axis, x.rank());
  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, x.shape);
  if (x.size() == 0) return result;
  const int64_t length = x.shape[along];
  const int64_t wrapped = shift % length + (shift % length < 0 ? length : 0);
  const int64_t kept = length - wrapped;
  const std::array<Range, 2> from{{{kept, length}, {0, kept}}};
  const std::array<Range, 2> to{{{0, wrapped}, {wrapped, length}}};
  assemble(context, 2, [&](int64_t index) {
    transfer(context, part_of(x, along, from[index]), part_of(*result, along, to[index]));
  });
  return result;
}

}  // namespace tensor
