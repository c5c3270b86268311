#pragma once

#include <cstddef>
#include <cstdint>

#include "base/ref.h"
#include "core/overlap.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// Row-major copies.
Ref<Tensor> cast(Context& context, const View& x, DType dtype);
Ref<Tensor> copy(Context& context, const View& x);

// Values as they are assigned to `shape`, which they must broadcast to. As in NumPy, they may have
// further leading axes of length 1, which this drops.
View assignable_to(View values, Extents shape);

// Both broadcast x, which may be a number.
void cast_into(Context& context, const Tensor& x, Tensor& result);
void copy_into(Context& context, const Tensor& x, Tensor& result);

Ref<Tensor> reshape(Context& context, const Tensor& x, Extents shape, uint32_t flags);

// A view with the shape and values of x, in new memory of the given dtype. Axes along which x is
// broadcast stay broadcast, so this never needs more elements than x has in memory.
Ref<Tensor> snapshot(Context& context, const View& x, DType dtype);

// An operand that stays intact while `result` is written: itself, or a snapshot if the two overlap.
class SafeOperand {
 public:
  // Whether an operand that is exactly the result can be used where it is.
  enum class InPlace : bool { unsafe, safe };

  SafeOperand(Context& context, const View& operand, const View& result, InPlace in_place)
      : view_(operand) {
    if (may_overlap(operand, result)) protect(context, result, in_place);
  }

  const View& operator*() const { return view_; }

 private:
  void protect(Context& context, const View& result, InPlace in_place);

  View view_;
  Ref<Tensor> snapshot_;
};

}  // namespace tensor
