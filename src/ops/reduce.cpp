#include "ops/reduce.h"

#include <limits>

#include "base/error.h"
#include "core/overlap.h"
#include "core/promotion.h"
#include "iter/reduction.h"
#include "iter/transfer.h"
#include "ops/product_reducer.h"
#include "ops/reduced_shape.h"
#include "ops/search_reducers.h"
#include "ops/sum_reducers.h"

namespace tensor {

DType reduced_dtype(tsr_reduce_op op, DType x) {
  switch (op) {
    case TSR_SUM:
    case TSR_PROD:
      return total_dtype(x);
    case TSR_MEAN:
      return inexact_for(x);
    case TSR_MAX:
    case TSR_MIN:
      return x;
    case TSR_ANY:
    case TSR_ALL:
      return DType::boolean;
    case TSR_COUNT_NONZERO:
    case TSR_ARGMAX:
    case TSR_ARGMIN:
      return DType::int64;
    default:
      fail(TSR_INVALID_ARGUMENT, "unknown reduction ", op);
  }
}

namespace {

// Any byte but 0 is true, so bytes need no cast.
View as_truths(View x) {
  if (x.element_size() == 1) x.dtype = DType::boolean;
  return x;
}

// A checked request.
class Reduction {
 public:
  Reduction(tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
            const ComputedInput* computed)
      : op_(op),
        dtype_(reduced_dtype(op, x.dtype)),
        x_(x),
        computed_(computed),
        reduced_(x, axes, flags) {
    if (op == TSR_MAX || op == TSR_ARGMAX) reduced_.require_elements("maximum");
    if (op == TSR_MIN || op == TSR_ARGMIN) reduced_.require_elements("minimum");
  }

  DType dtype() const { return dtype_; }
  Extents shape() const { return reduced_.shape(); }

  // Integers are as wide as they get already, and real terms need no imaginary parts.
  void widen_for(DType result) {
    if ((op_ != TSR_SUM && op_ != TSR_PROD && op_ != TSR_MEAN) || !is_inexact(result)) return;
    dtype_ = promote(dtype_, component_of(result));
  }

  Ref<Tensor> allocate_and_run(Context& context) const {
    Ref<Tensor> result = Tensor::empty(context.heap(), dtype_, shape());
    run(context, *result);
    return result;
  }

  void run(Context& context, const View& result) const {
    if (x_.size() == 0) return fill_with(context, empty_answer(), result);
    const Isa isa = context.isa();
    const Layout target = reduced_.with_reduced_axes(result);
    const auto run_on = [&](const View& x, const Reducer& reducer) {
      if (computed_ != nullptr) return computed_->reduce(context, reducer, reduced_.axes(), target);
      reduce_elements(context, reducer, x, reduced_.axes(), target);
    };
    const auto recipe_for = [&](tsr_binary_op combine) {
      const DType accumulates = computed_as(dtype_);
      return ReduceRecipe{kernels::reduce_kernels(isa, combine, accumulates), accumulates, dtype_,
                          op_ == TSR_MEAN};
    };
    const auto combine_with = [&](tsr_binary_op combine) {
      run_on(x_, RecipeReducer(isa, recipe_for(combine), nullptr, reduced_.count()));
    };
    switch (op_) {
      case TSR_PROD:
        if (is_inexact(dtype_)) return run_on(x_, ProductReducer(isa, dtype_));
        return combine_with(TSR_MULTIPLY);
      case TSR_MAX:
        return combine_with(TSR_MAXIMUM);
      case TSR_MIN:
        return combine_with(TSR_MINIMUM);
      case TSR_ANY:
      case TSR_ALL: {
        // As a step, the cast sees longer rows than the mover's buffer would hold.
        const MapStep cast(kernels::cast_kernel(isa, x_.dtype, dtype_), x_.dtype, dtype_);
        return run_on(as_truths(x_),
                      TruthReducer(isa, op_ == TSR_ANY, x_.element_size() > 1 ? &cast : nullptr));
      }
      case TSR_COUNT_NONZERO:
        return run_on(as_truths(x_), CountReducer(isa, dtype_));
      case TSR_ARGMAX:
      case TSR_ARGMIN:
        return run_on(x_, PositionReducer(isa, op_ == TSR_ARGMAX, x_.dtype));
      default:
        if (is_inexact(x_.dtype))
          return run_on(x_, FloatSumReducer(isa, recipe_for(TSR_ADD), reduced_.count()));
        if (x_.dtype == DType::int64 && is_inexact(dtype_))
          return run_on(x_, Int64SumReducer(isa, recipe_for(TSR_ADD), reduced_.count()));
        return combine_with(TSR_ADD);
    }
  }

 private:
  std::complex<double> empty_answer() const {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    if (op_ == TSR_MEAN) return {kNan, is_complex(x_.dtype) ? kNan : 0};
    return op_ == TSR_PROD || op_ == TSR_ALL ? 1 : 0;
  }

  tsr_reduce_op op_;
  DType dtype_;
  const View& x_;
  const ComputedInput* computed_;
  ReducedShape reduced_;
};

}  // namespace

Ref<Tensor> reduce(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
                   const ComputedInput* computed) {
  return Reduction(op, x, axes, flags, computed).allocate_and_run(context);
}

void reduce_into(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
                 Tensor& result, const ComputedInput* computed) {
  Reduction reduction(op, x, axes, flags, computed);
  result.require_writable(reduction.shape());
  require_castable(reduction.dtype(), result.dtype);
  reduction.widen_for(result.dtype);
  if (computed != nullptr ? computed->overlaps(result) : may_overlap(x, result)) {
    transfer(context, *reduction.allocate_and_run(context), result);
  } else {
    reduction.run(context, result);
  }
}

void reduce_to(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
               const View& result, const ComputedInput* computed) {
  Reduction(op, x, axes, flags, computed).run(context, result);
}

}  // namespace tensor
