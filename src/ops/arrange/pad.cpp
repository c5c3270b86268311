#include <algorithm>
#include <array>

#include "base/error.h"
#include "iter/transfer.h"
#include "ops/arrange/arrange.h"
#include "ops/creation.h"
#include "ops/index/indexing.h"

namespace tensor {
namespace {

struct Border {
  int64_t before;
  int64_t after;
};

Border border_of(Extents widths, size_t axis) {
  if (widths.size() <= 2) return {widths.front(), widths.back()};
  return {widths[2 * axis], widths[2 * axis + 1]};
}

void require_mode(tsr_pad_mode mode, const Tensor* value) {
  if (mode < TSR_PAD_CONSTANT || mode > TSR_PAD_WRAP) {
    fail(TSR_INVALID_ARGUMENT, "unknown pad mode ", mode);
  }
  if (value == nullptr) return;
  if (mode != TSR_PAD_CONSTANT) {
    fail(TSR_INVALID_ARGUMENT, "a value is for TSR_PAD_CONSTANT alone, but the mode is ", mode);
  }
  if (value->rank() != 0) {
    fail(TSR_SHAPE_MISMATCH, "value must have rank 0, but has shape ", value->shape);
  }
}

Dims padded_shape(const View& x, Extents widths, tsr_pad_mode mode) {
  if (widths.size() != 1 && widths.size() != 2 && widths.size() != 2 * x.rank()) {
    fail(TSR_INVALID_ARGUMENT, "there are ", widths.size(), " widths, but shape ", x.shape,
         " needs 1, 2 or two for each axis");
  }
  if (std::any_of(widths.begin(), widths.end(), [](int64_t width) { return width < 0; })) {
    fail(TSR_INVALID_ARGUMENT, "widths ", widths, " have a negative count");
  }
  Dims shape(x.shape);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    const Border border = border_of(widths, axis);
    shape[axis] = checked_add(shape[axis], checked_add(border.before, border.after));
    if (mode != TSR_PAD_CONSTANT && x.shape[axis] == 0 && shape[axis] > 0) {
      fail(TSR_INVALID_ARGUMENT, "axis ", axis, " of ", x.shape,
           " is empty, so only TSR_PAD_CONSTANT can pad it");
    }
  }
  return shape;
}

// Fills all but the first `length` places along an axis of x. `constant` is for that mode alone.
void extend(Context& context, const View& x, size_t axis, int64_t length, tsr_pad_mode mode,
            const View& constant) {
  const int64_t end = x.shape[axis];
  if (end == length) return;
  const auto part = [&](int64_t begin, int64_t count) {
    return part_of(x, axis, {begin, begin + count});
  };
  if (mode == TSR_PAD_CONSTANT) return transfer(context, constant, part(length, end - length));
  if (mode == TSR_PAD_EDGE || length == 1) {
    return transfer(context, part(length - 1, 1), part(length, end - length));
  }

  // The other modes are periodic. Once there is one period, each copy doubles what is done.
  int64_t done = length;
  if (mode != TSR_PAD_WRAP) {
    const int64_t skipped = mode == TSR_PAD_REFLECT ? 1 : 0;
    done = std::min(2 * (length - skipped), end);
    const int64_t count = done - length;
    transfer(context, reversed(part(length - skipped - count, count), axis), part(length, count));
  }
  for (; done < end; done *= 2) {
    const int64_t count = std::min(done, end - done);
    transfer(context, part(0, count), part(done, count));
  }
}

}  // namespace

Ref<Tensor> pad(Context& context, const View& x, Extents widths, tsr_pad_mode mode,
                const Tensor* value) {
  require_mode(mode, value);
  const Dims shape = padded_shape(x, widths, mode);
  alignas(double) std::array<std::byte, kLargestElement> bytes{};
  const View constant{bytes.data(), x.dtype, {}, {}};
  if (value != nullptr) {
    require_representable(context, *value, x.dtype);
    transfer(context, *value, constant);
  }

  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, shape);
  if (result->size() == 0) return result;
  if (x.size() == 0) {
    transfer(context, constant, *result);
    return result;
  }

  Layout filled(*result);
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    const int64_t before = border_of(widths, axis).before;
    filled = part_of(filled, axis, {before, before + x.shape[axis]});
  }
  transfer(context, x, filled);

  // The last axis goes first, so that the others' borders are copied in whole rows. The border
  // before the elements is the one after them, seen from the other end.
  for (size_t axis = x.rank(); axis-- > 0;) {
    const Border border = border_of(widths, axis);
    const int64_t length = x.shape[axis];
    const Layout forwards = part_of(filled, axis, {0, length + border.after});
    const Layout backwards = reversed(part_of(filled, axis, {-border.before, length}), axis);
    extend(context, forwards, axis, length, mode, constant);
    extend(context, backwards, axis, length, mode, constant);
    filled = part_of(filled, axis, {-border.before, length + border.after});
  }
  return result;
}

}  // namespace tensor
