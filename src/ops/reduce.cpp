#include "ops/reduce.h"

#include <complex>
#include <limits>

#include "base/error.h"
#include "core/overlap.h"
#include "core/promotion.h"
#include "iter/reduction.h"
#include "iter/transfer.h"

namespace tensor {
namespace {

tsr_binary_op combining_op(tsr_reduce_op op) {
  switch (op) {
    case TSR_SUM:
    case TSR_MEAN:
      return TSR_ADD;
    case TSR_PROD:
      return TSR_MULTIPLY;
    case TSR_MAX:
      return TSR_MAXIMUM;
    case TSR_MIN:
      return TSR_MINIMUM;
    default:
      fail(TSR_INVALID_ARGUMENT, "unknown reduction ", op);
  }
}

DType answer_dtype(tsr_reduce_op op, DType x) {
  if (is_inexact(x) || op == TSR_MAX || op == TSR_MIN) return x;
  if (op == TSR_MEAN) return DType::float64;
  return kind_of(x) == Kind::unsigned_integer ? DType::uint64 : DType::int64;
}

// A checked request.
class Reduction {
 public:
  Reduction(tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags)
      : op_(op),
        combine_(combining_op(op)),
        x_(x),
        axes_(checked_axes(axes, x.rank())),
        keeps_axes_((flags & TSR_KEEP_DIMS) != 0) {
    require_known_flags(flags, TSR_KEEP_DIMS);
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      if (!axes_[axis] || keeps_axes_) shape_.push_back(axes_[axis] ? 1 : x.shape[axis]);
      if (axes_[axis] && x.shape[axis] == 0 && (op == TSR_MAX || op == TSR_MIN)) {
        fail(TSR_INVALID_ARGUMENT, "axis ", axis, " of ", x.shape, " is empty, so it has no ",
             op == TSR_MAX ? "maximum" : "minimum");
      }
    }
  }

  DType dtype() const { return answer_dtype(op_, x_.dtype); }
  Extents shape() const { return shape_; }

  Ref<Tensor> allocate_and_run(Context& context) const {
    Ref<Tensor> result = Tensor::empty(context.heap(), dtype(), shape_);
    run(context, *result);
    return result;
  }

  void run(Context& context, const View& result) const {
    if (x_.size() == 0) return fill_with_empty_answer(context, result);
    const DType accumulates = computed_as(dtype());
    const ReduceRecipe recipe{kernels::reduce_kernels(context.isa(), combine_, accumulates),
                              accumulates, dtype(), op_ == TSR_MEAN};
    reduce_elements(context, recipe, x_, axes_, with_reduced_axes(result));
  }

 private:
  void fill_with_empty_answer(Context& context, const View& result) const {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    const std::complex<double> answer =
        op_ == TSR_MEAN ? std::complex(kNan, kNan) : std::complex(op_ == TSR_PROD ? 1.0 : 0.0);
    const DType type = is_complex(x_.dtype) ? DType::complex128 : DType::float64;
    transfer(context, Layout::row_major(&answer, type, {}), result);
  }

  Layout with_reduced_axes(const View& result) const {
    Layout layout(result);
    for (size_t axis = 0; axis < x_.rank() && !keeps_axes_; ++axis) {
      if (!axes_[axis]) continue;
      layout.shape.insert(axis, 1);
      layout.strides.insert(axis, 0);
    }
    return layout;
  }

  tsr_reduce_op op_;
  tsr_binary_op combine_;
  const View& x_;
  AxisSet axes_;
  bool keeps_axes_;
  Dims shape_;
};

}  // namespace

Ref<Tensor> reduce(Context& context, tsr_reduce_op op, const View& x, AxisList axes,
                   uint32_t flags) {
  return Reduction(op, x, axes, flags).allocate_and_run(context);
}

void reduce_into(Context& context, tsr_reduce_op op, const View& x, AxisList axes, uint32_t flags,
                 Tensor& result) {
  const Reduction reduction(op, x, axes, flags);
  result.require_writable(reduction.shape());
  require_castable(reduction.dtype(), result.dtype);
  if (may_overlap(x, result)) {
    transfer(context, *reduction.allocate_and_run(context), result);
  } else {
    reduction.run(context, result);
  }
}

}  // namespace tensor
