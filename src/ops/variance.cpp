#include "ops/variance.h"

#include <algorithm>
#include <cmath>

#include "iter/reduction.h"
#include "kernels/squares.h"
#include "ops/reduced_shape.h"

namespace tensor {
namespace {

// Each leaf is read twice while it is in cache, for its mean and then for the squared deviations
// from that. Merging two partials adds what the gap between their means contributes.
class VarianceReducer final : public Reducer {
 public:
  VarianceReducer(Isa isa, Spread kind, DType dtype, double divisor)
      : Reducer({.takes = computed_as(dtype),
                 .gives = component_of(computed_as(dtype)),
                 .rounds_to = component_of(dtype),
                 .partial_size = kernels::kVariancePlanes * size_of(computed_as(dtype))}),
        sums_(kernels::reduce_kernels(isa, TSR_ADD, traits().takes)),
        kernels_(kernels::variance_kernels(isa, traits().takes)),
        root_(kind == Spread::variance ? nullptr
                                       : kernels::unary_kernels(isa, TSR_SQRT, traits().gives)[0]),
        divisor_(divisor) {}

  void total(const Leaf& leaf, std::byte* partial, std::byte* /*workspace*/) const override {
    leaf.total_with(sums_, partial);
    leaf.total_with(kernels_.deviations, partial);
  }

  void combine(std::byte* partial, std::byte* later, int64_t width) const override {
    kernels_.merge(partial, later, width);
  }

  void finish(std::byte* partial, std::byte* answers, int64_t width) const override {
    kernels_.finish(partial, width, divisor_, answers);
    if (root_ != nullptr) root_(&answers, answers, width);
  }

 private:
  kernels::ReduceKernels sums_;
  kernels::VarianceKernels kernels_;
  kernels::MapKernel root_;
  double divisor_;
};

}  // namespace

Ref<Tensor> spread(Context& context, Spread kind, const View& x, AxisList axes, double correction,
                   uint32_t flags) {
  const ReducedShape reduced(x, axes, flags);
  if (std::isnan(correction)) fail(TSR_INVALID_ARGUMENT, "correction is NaN");
  const DType dtype = inexact_for(x.dtype);
  const double divisor = std::max(static_cast<double>(reduced.count()) - correction, 0.0);
  Ref<Tensor> result = Tensor::empty(context.heap(), component_of(dtype), reduced.shape());
  if (x.size() == 0) {
    fill_with(context, 0 / divisor, *result);
  } else {
    reduce_elements(context, VarianceReducer(context.isa(), kind, dtype, divisor), x,
                    reduced.axes(), reduced.with_reduced_axes(*result));
  }
  return result;
}

}  // namespace tensor
