#include "ops/short_reduce.h"

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>

#include "iter/reduction_order.h"
#include "iter/short_loop.h"
#include "kernels/reduce.h"
#include "ops/headroom.h"

namespace tensor::short_way {
namespace {

// The kernel for one sweep, or null if the dtype must be widened first. Finding it would take as
// long as running it, so it is kept; threads that race store the same.
kernels::ReduceKernel kernel_for(Isa isa, tsr_reduce_op op, DType dtype, bool along) {
  static constexpr std::array<tsr_binary_op, 3> kCombines{TSR_ADD, TSR_MAXIMUM, TSR_MINIMUM};
  static constinit std::atomic<kernels::ReduceKernel> known[kIsaCount][kCombines.size()]
                                                           [kDTypes.size()][2];
  const size_t combine = op == TSR_MAX ? 1 : op == TSR_MIN ? 2 : 0;
  auto& kept = known[static_cast<size_t>(isa)][combine][index_of(dtype)][along ? 1 : 0];
  kernels::ReduceKernel kernel = kept.load(std::memory_order_relaxed);
  if (kernel == nullptr) [[unlikely]] {
    const kernels::ReduceKernels found = kernels::reduce_kernels(isa, kCombines[combine], dtype);
    kernel = along ? found.along : found.across;
    kept.store(kernel, std::memory_order_relaxed);
  }
  return kernel;
}

// x as a matrix, one side of which is reduced.
class Call {
 public:
  Call(tsr_reduce_op op, const Tensor& x, AxisList axes, uint32_t flags)
      : op_(op), x_(x), keeps_axes_(flags == TSR_KEEP_DIMS) {
    const bool is_known =
        op == TSR_SUM || op == TSR_MAX || op == TSR_MIN || (op == TSR_MEAN && is_inexact(x.dtype));
    if (!is_known || (flags != 0 && !keeps_axes_) || x.size() == 0 || !x.is_contiguous() ||
        x.size() * x.element_size() > kLeafRunBytes) {
      return;
    }
    if (!axes) {
      axes_.set();
      terms_ = x.size();
      return;
    }
    axes_ = checked_axes(axes, x.rank());
    int64_t terms = 1;
    int64_t before = 1;
    int64_t after = 1;
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      if (axes_[axis] && x.shape[axis] > 1 && after > 1) return;
      (axes_[axis] ? terms : terms > 1 ? after : before) *= x.shape[axis];
    }
    if ((before > 1 && after > 1) || before * after > kShortElements) return;
    terms_ = terms;
    results_ = before * after;
    reduces_rows_ = after == 1;
  }

  bool applies() const { return terms_ != 0; }

  Dims shape() const {
    Dims shape;
    for (size_t axis = 0; axis < x_.rank(); ++axis) {
      if (!axes_[axis] || keeps_axes_) shape.push_back(axes_[axis] ? 1 : x_.shape[axis]);
    }
    return shape;
  }

  bool total(Isa isa, std::byte* totals) const {
    const bool along = sweeps_along(terms_, results_, x_.element_size(), reduces_rows_);
    const kernels::ReduceKernel kernel = kernel_for(isa, op_, x_.dtype, along);
    // Past these lengths the long way has several leaves, or may fold.
    const bool is_one_leaf = along ? reduces_rows_ || terms_ < kFoldedRows : terms_ <= kLeafRows;
    if (kernel == nullptr || !is_one_leaf || !try_sweep(kernel, along, x_.data, totals))
      return false;
    if (!is_inexact(x_.dtype) || op_ == TSR_MAX || op_ == TSR_MIN) return true;
    if (component_of(x_.dtype) == DType::float32) {
      if (!finish<float>(totals)) mend<float>(*this, kernel, along, totals);
    } else if (!finish<double>(totals)) {
      mend<double>(*this, kernel, along, totals);
    }
    return true;
  }

  void deliver(const std::byte* totals, const Tensor& result) const {
    const int64_t bytes = results_ * x_.element_size();
    // One real number is the commonest answer, and is not worth a call.
    if (bytes == sizeof(float)) {
      std::memcpy(result.data, totals, sizeof(float));
    } else if (bytes == sizeof(double)) {
      std::memcpy(result.data, totals, sizeof(double));
    } else {
      std::memcpy(result.data, totals, bytes);
    }
  }

 private:
  // Over elements that lie as x's do. Only the layout can make it decline.
  bool try_sweep(kernels::ReduceKernel kernel, bool along, std::byte* elements,
                 std::byte* totals) const {
    const int64_t runs = along ? results_ : terms_;
    const int64_t length = along ? terms_ : results_;
    if (along == reduces_rows_ || runs == 1 || length == 1) {
      kernel(elements, length * x_.element_size(), runs, length, totals);
    } else if (x_.size() <= kShortElements) {
      total_transposed(kernel, elements, x_.dtype, runs, length, totals);
    } else {
      return false;
    }
    return true;
  }

  int64_t parts_in(int64_t elements) const { return elements * (is_complex(x_.dtype) ? 2 : 1); }

  // False if a total is not finite: it may have overflowed.
  template <class Real>
  bool finish(std::byte* totals) const {
    bool finite = true;
    for (Real& total : std::span(reinterpret_cast<Real*>(totals), parts_in(results_))) {
      finite &= std::isfinite(total);
      if (op_ == TSR_MEAN) total /= static_cast<Real>(terms_);
    }
    return finite;
  }

  // Not left to the long way, whose scratch no earlier call with finite values would have warmed.
  // It takes a copy, so that other calls stay in registers.
  template <class Real>
  [[gnu::cold, gnu::noinline]] static void mend(Call call, kernels::ReduceKernel kernel, bool along,
                                                std::byte* totals) {
    const Headroom<Real> headroom(call.terms_);
    std::array<Real, kLeafRunBytes / sizeof(Real)> scaled;
    for (int64_t i = 0; i < call.parts_in(call.x_.size()); ++i)
      scaled[i] = call.x_.as<Real>()[i] * headroom.factor();
    ShortBuffer again;
    call.try_sweep(kernel, along, reinterpret_cast<std::byte*>(scaled.data()), again.bytes.data());
    call.finish<Real>(again.bytes.data());
    const auto* scaled_totals = reinterpret_cast<const Real*>(again.bytes.data());
    for (int64_t i = 0; i < call.parts_in(call.results_); ++i) {
      Real& total = reinterpret_cast<Real*>(totals)[i];
      if (!std::isfinite(total)) total = headroom.restored(scaled_totals[i], call.op_ == TSR_MEAN);
    }
  }

  [[gnu::noinline]] static void total_transposed(kernels::ReduceKernel kernel, std::byte* elements,
                                                 DType dtype, int64_t runs, int64_t length,
                                                 std::byte* totals) {
    const std::array shape{runs, length};
    const std::array strides{int64_t{1}, runs};
    ShortBuffer buffer;
    ShortLoop({elements, dtype, shape, strides}, shape).pack(buffer.bytes.data());
    kernel(buffer.bytes.data(), length * size_of(dtype), runs, length, totals);
  }

  tsr_reduce_op op_;
  const Tensor& x_;
  bool keeps_axes_;
  bool reduces_rows_ = true;
  AxisSet axes_;
  int64_t terms_ = 0;  // behind each result; 0 if the call is not for the short way
  int64_t results_ = 1;
};

[[gnu::flatten, gnu::noinline]] bool reduce_axes_into(Context& context, tsr_reduce_op op,
                                                      const Tensor& x, AxisList axes,
                                                      uint32_t flags, Tensor& result) {
  const Call call(op, x, axes, flags);
  ShortBuffer totals;
  if (!call.applies() || !same_extents(call.shape(), result.shape) ||
      !call.total(context.isa(), totals.bytes.data())) {
    return false;
  }
  call.deliver(totals.bytes.data(), result);
  return true;
}

}  // namespace

[[gnu::flatten]] Ref<Tensor> reduce(Context& context, tsr_reduce_op op, const Tensor& x,
                                    AxisList axes, uint32_t flags) {
  const Call call(op, x, axes, flags);
  ShortBuffer totals;
  if (!call.applies() || !call.total(context.isa(), totals.bytes.data())) return {};
  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, call.shape());
  call.deliver(totals.bytes.data(), *result);
  return result;
}

[[gnu::flatten]] bool reduce_into(Context& context, tsr_reduce_op op, const Tensor& x,
                                  AxisList axes, uint32_t flags, Tensor& result) {
  if (result.dtype != x.dtype || !result.is_contiguous() || !result.is_writable()) return false;
  if (axes || flags != 0) return reduce_axes_into(context, op, x, axes, flags, result);
  // With these arguments known, most of the call folds away.
  const Call call(op, x, std::nullopt, 0);
  alignas(double) std::array<std::byte, kLargestElement> total;
  if (!call.applies() || result.rank() != 0 || !call.total(context.isa(), total.data()))
    return false;
  call.deliver(total.data(), result);
  return true;
}

}  // namespace tensor::short_way
