#include "ops/creation.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "base/error.h"
#include "core/promotion.h"
#include "iter/pace.h"
#include "iter/transfer.h"
#include "kernels/map.h"
#include "ops/copy.h"

namespace tensor {
namespace {

void fill_with_ones(Context& context, const View& result) {
  const uint8_t one = 1;
  transfer(context, *Settled(context.isa(), {DType::uint8, &one}, result.dtype), result);
}

std::byte* element_at(const View& x, Extents index) {
  if (index.size() != x.rank())
    fail(TSR_SHAPE_MISMATCH, "index_count is ", index.size(), ", but shape ", x.shape, " has ",
         x.rank(), " axes");
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (index[axis] < -x.shape[axis] || index[axis] >= x.shape[axis])
      fail(TSR_OUT_OF_RANGE, "index ", index, " lies outside shape ", x.shape, " on axis ", axis);
  }
  int64_t offset = 0;
  for (size_t axis = 0; axis < x.rank(); ++axis)
    offset += (index[axis] < 0 ? index[axis] + x.shape[axis] : index[axis]) * x.strides[axis];
  return x.data + offset * x.element_size();
}

template <class Wide>
void require_within(Context& context, const View& values, DType dtype) {
  const bool is_signed = kind_of(dtype) == Kind::signed_integer;
  const uint64_t highest = UINT64_MAX >> (64 - 8 * size_of(dtype) + (is_signed ? 1 : 0));
  const int64_t lowest = is_signed ? static_cast<int64_t>(~highest) : 0;
  const auto fits = [=](Wide value) {
    if constexpr (std::is_integral_v<Wide>) {
      return std::cmp_greater_equal(value, lowest) && std::cmp_less_equal(value, highest);
    } else {
      // Near each bound, these are exact or round the way that refuses no more and no less.
      return value - static_cast<double>(lowest) > -1 && value < static_cast<double>(highest) + 1;
    }
  };

  const Unreported light_pass(context);
  for_stretches_in_order(context, values.size(), [&](Range stretch) {
    for_each_chunk<Wide>(context.isa(), values, stretch, [&](std::span<const Wide> chunk) {
      for (const Wide value : chunk) {
        if (!fits(value)) fail(TSR_OUT_OF_RANGE, "the value ", value, " does not fit in ", dtype);
      }
    });
  });
}

}  // namespace

void require_representable(Context& context, const View& values, DType dtype) {
  if (!is_integer(dtype) || promote(values.dtype, dtype) == dtype) return;
  const Layout stored = stored_part(values);
  if (is_inexact(values.dtype)) return require_within<double>(context, stored, dtype);
  if (values.dtype == DType::uint64) return require_within<uint64_t>(context, stored, dtype);
  require_within<int64_t>(context, stored, dtype);
}

Ref<Tensor> ones(Context& context, DType dtype, Extents shape) {
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, shape);
  fill_with_ones(context, *result);
  return result;
}

Ref<Tensor> full(Context& context, DType dtype, Extents shape, const Tensor& value) {
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, shape);
  require_representable(context, assignable_to(value, shape), dtype);
  cast_into(context, value, *result);
  return result;
}

Ref<Tensor> eye(Context& context, DType dtype, int64_t rows, int64_t columns, int64_t k) {
  Ref<Tensor> result = Tensor::zeros(context.heap(), dtype, std::array{rows, columns});
  if (result->size() == 0 || k <= -rows || k >= columns) return result;
  const int64_t row = std::max<int64_t>(-k, 0);
  const int64_t column = std::max<int64_t>(k, 0);
  const int64_t length = std::min(rows - row, columns - column);
  Layout diagonal(result->data + (row * columns + column) * size_of(dtype), dtype);
  diagonal.add_axis(length, columns + 1);
  fill_with_ones(context, diagonal);
  return result;
}

void get_element(const View& x, Extents index, DType dtype, void* scalar) {
  const std::byte* element = element_at(x, index);
  alignas(double) std::array<std::byte, kLargestElement> converted;
  kernels::cast_kernel(best_isa(), x.dtype, dtype)(&element, converted.data(), 1);
  std::memcpy(scalar, converted.data(), size_of(dtype));
}

void set_element(Extents index, Scalar scalar, Tensor& result) {
  std::byte* element = element_at(result, index);
  result.require_writable();
  if (!is_integer(scalar.dtype) || !is_integer(result.dtype))
    require_castable(scalar.dtype, result.dtype);
  convert_scalar(best_isa(), scalar, result.dtype, element);
}

}  // namespace tensor
