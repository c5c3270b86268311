#include "ops/norm.h"

#include <array>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "iter/reduction.h"
#include "ops/norm_reducers.h"
#include "ops/reduced_shape.h"
#include "ops/search_reducers.h"

namespace tensor {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace

Ref<Tensor> vector_norm(Context& context, const View& x, AxisList axes, double order,
                        uint32_t flags) {
  const ReducedShape reduced(x, axes, flags);
  if (std::isnan(order)) fail(TSR_INVALID_ARGUMENT, "order is NaN");
  if (order == -kInfinity) reduced.require_elements("smallest magnitude");
  const DType answer = component_of(inexact_for(x.dtype));
  Ref<Tensor> result = Tensor::empty(context.heap(), answer, reduced.shape());
  if (x.size() == 0) {
    fill_with(context, order < 0 ? kInfinity : 0, *result);
    return result;
  }
  const Isa isa = context.isa();
  const DType takes = computed_as(inexact_for(x.dtype));
  const auto run = [&](const Reducer& reducer) {
    reduce_elements(context, reducer, x, reduced.axes(), reduced.with_reduced_axes(*result));
  };
  if (order == 0) {
    run(CountReducer(isa, answer));
  } else if (order == 2) {
    run(EuclideanNormReducer(isa, takes, answer));
  } else if (order == 1 || std::isinf(order)) {
    const tsr_binary_op op = order == 1 ? TSR_ADD : order > 0 ? TSR_MAXIMUM : TSR_MINIMUM;
    const DType real = component_of(takes);
    const MapStep magnitudes = magnitudes_of(isa, takes);
    run(RecipeReducer(isa, {kernels::reduce_kernels(isa, op, real), real, answer, false},
                      &magnitudes));
  } else {
    run(PowerNormReducer(isa, takes, answer, order));
  }
  return result;
}

Ref<Tensor> matrix_norm(Context& context, const View& x, tsr_norm norm, uint32_t flags) {
  require_known_flags(flags, TSR_KEEP_DIMS);
  if (x.rank() < 2) fail(TSR_SHAPE_MISMATCH, "shape ", x.shape, " holds no matrices");
  if (norm != TSR_NORM_FROBENIUS && norm != TSR_NORM_ONE && norm != TSR_NORM_INFINITY)
    fail(TSR_INVALID_ARGUMENT, "unknown norm ", norm);

  constexpr std::array<int32_t, 2> kMatrixAxes{-2, -1};
  if (norm == TSR_NORM_FROBENIUS || x.size() == 0)
    return vector_norm(context, x, kMatrixAxes, 2, flags);
  const auto summed = std::span(kMatrixAxes).subspan(norm == TSR_NORM_ONE ? 0 : 1, 1);
  const Ref<Tensor> sums = vector_norm(context, x, summed, 1, TSR_KEEP_DIMS);
  return vector_norm(context, *sums, kMatrixAxes, kInfinity, flags);
}

}  // namespace tensor
