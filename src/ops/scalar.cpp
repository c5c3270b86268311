#include "ops/scalar.h"

#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "kernels/map.h"
#include "ops/elementwise.h"

namespace tensor {
namespace {

template <class Int>
void require_fits(Int value, DType dtype) {
  const bool fits = visit(dtype, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) return std::in_range<T>(value);
    return true;
  });
  if (!fits) fail(TSR_OUT_OF_RANGE, "scalar ", value, " does not fit in ", dtype);
}

// The two sides of op(x, scalar), with the scalar as a tensor of rank 0.
class Sides {
 public:
  Sides(Isa isa, tsr_binary_op op, const View& x, Scalar scalar, uint32_t flags)
      : x_(x),
        scalar_first_((flags & TSR_SCALAR_FIRST) != 0),
        scalar_{converted_.data(), scalar_operand_dtype(op, x.dtype, scalar.dtype), {}, {}} {
    require_known_flags(flags, TSR_SCALAR_FIRST);
    visit(scalar.dtype, [&]<class T>(T value) {
      std::memcpy(&value, scalar.value, sizeof(value));
      if constexpr (std::is_integral_v<T>) require_fits(value, scalar_.dtype);
      const auto* source = reinterpret_cast<const std::byte*>(&value);
      kernels::cast_kernel(isa, scalar.dtype, scalar_.dtype)(&source, scalar_.data, 1);
    });
  }

  const View& left() const { return scalar_first_ ? scalar_ : x_; }
  const View& right() const { return scalar_first_ ? x_ : scalar_; }

 private:
  alignas(double) std::array<std::byte, kLargestElement> converted_{};
  const View& x_;
  bool scalar_first_;
  View scalar_;
};

}  // namespace

Ref<Tensor> binary_scalar(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                          uint32_t flags) {
  const Sides sides(context.isa(), op, x, scalar, flags);
  return binary(context, op, sides.left(), sides.right());
}

void binary_scalar_into(Context& context, tsr_binary_op op, const View& x, Scalar scalar,
                        uint32_t flags, Tensor& result) {
  const Sides sides(context.isa(), op, x, scalar, flags);
  binary_into(context, op, sides.left(), sides.right(), result);
}

}  // namespace tensor
