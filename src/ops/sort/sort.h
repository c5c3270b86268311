#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

Ref<Tensor> sort(Context& context, const View& x, int64_t axis, uint32_t flags);
Ref<Tensor> argsort(Context& context, const View& x, int64_t axis, uint32_t flags);

// The values and their indices.
std::array<Ref<Tensor>, 2> top_k(Context& context, const View& x, int64_t k, int64_t axis,
                                 uint32_t flags);

Ref<Tensor> searchsorted(Context& context, const View& sorted, const View& values, uint32_t flags);
Ref<Tensor> isin(Context& context, const View& x, const Tensor& values);

// Which results of `unique` to work out besides the values.
struct UniqueParts {
  bool first_positions;
  bool inverse;
  bool counts;
};

// The values, and then the parts in that order; null where they were not asked for.
std::array<Ref<Tensor>, 4> unique(Context& context, const Tensor& x, UniqueParts wanted);

}  // namespace tensor
