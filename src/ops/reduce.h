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

}  // namespace tensor
