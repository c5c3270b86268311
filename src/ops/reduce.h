#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "iter/reducer.h"
#include "runtime/context.h"

namespace tensor {

// Values that are computed as a reduction needs them.
class ComputedInput {
 public:
  virtual bool overlaps(const View& result) const = 0;

  // As reduce_elements.
  virtual void reduce(Context& context, const Reducer& reducer, AxisSet axes,
                      const View& result) const = 0;

 protected:
  ~ComputedInput() = default;
};

// With `computed`, x gives only the dtype and shape.
Ref<Tensor> reduce(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
                   const ComputedInput* computed = nullptr);
void reduce_into(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
                 Tensor& result, const ComputedInput* computed = nullptr);

// The same for a result that has the answer's shape and dtype, and overlaps nothing.
DType reduced_dtype(tsr_reduce_op op, DType x);
void reduce_to(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
               const View& result, const ComputedInput* computed);

enum class Spread : bool { variance, standard_deviation };

Ref<Tensor> spread(Context& context, Spread kind, const View& x, AxisList axes, double correction,
                   uint32_t flags);

Ref<Tensor> vector_norm(Context& context, const View& x, AxisList axes, double order,
                        uint32_t flags);
Ref<Tensor> matrix_norm(Context& context, const View& x, tsr_norm norm, uint32_t flags);

// `op` is add or multiply.
Ref<Tensor> cumulative(Context& context, tsr_binary_op op, const View& x, int64_t axis,
                       uint32_t flags);

Ref<Tensor> diff(Context& context, const View& x, int64_t n, int64_t axis);

// `weights` may be null.
Ref<Tensor> bincount(Context& context, const View& x, const View* weights, int64_t min_length);

}  // namespace tensor
