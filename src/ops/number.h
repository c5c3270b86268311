#pragma once

// Numbers have a kind but no width, and take their dtype from the tensors beside them.

#include <array>
#include <cstddef>

#include "base/isa.h"
#include "core/promotion.h"
#include "core/tensor.h"

namespace tensor {

// One value in the caller's memory, at any alignment.
struct Scalar {
  DType dtype;
  const void* value;
};

inline Scalar scalar_in(const Tensor& number) { return {number.dtype, number.data}; }

// NumPy 2's result type for tensors and numbers. Numbers alone give their kind's widest dtype.
// `operands` holds pointers to anything with a `dtype` and `is_number()`.
DType result_type(const auto& operands) {
  DType common = DType::boolean;
  for (const auto* operand : operands) {
    if (!operand->is_number()) common = promote(common, operand->dtype);
  }
  for (const auto* operand : operands) {
    if (operand->is_number()) common = promote_with_scalar(common, operand->dtype);
  }
  return common;
}

// Writes a scalar as `dtype`. An integer that does not fit an integer dtype is TSR_OUT_OF_RANGE.
void convert_scalar(Isa isa, Scalar scalar, DType dtype, std::byte* converted);

// An operand as kernels take it: a tensor as it is, and a number converted to `dtype`.
class Settled {
 public:
  Settled(Isa isa, Scalar scalar, DType dtype) : view_{converted_.data(), dtype, {}, {}} {
    convert_scalar(isa, scalar, dtype, view_.data);
  }
  Settled(Isa isa, const Tensor& operand, DType dtype) : view_(operand) {
    if (!operand.is_number()) return;
    view_ = {converted_.data(), dtype, {}, {}};
    convert_scalar(isa, scalar_in(operand), dtype, view_.data);
  }
  Settled(const Settled&) = delete;
  Settled& operator=(const Settled&) = delete;

  const View& operator*() const { return view_; }
  const View* operator->() const { return &view_; }

 private:
  alignas(double) std::array<std::byte, kLargestElement> converted_{};
  View view_;
};

// Refuses to assign values to a result of a lower kind. An integer number suits either sign.
void require_assignable(const Tensor& values, DType result);

}  // namespace tensor
