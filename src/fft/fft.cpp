#include "fft/fft.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "core/promotion.h"
#include "fft/batch.h"
#include "fft/strip_packer.h"
#include "iter/transfer.h"
#include "ops/copy.h"

namespace tensor::fft {
namespace {

constexpr int64_t kDefaultLength = -1;

Mapping checked_mapping(tsr_fft_kind kind, DType dtype) {
  if (kind < TSR_FFT || kind > TSR_IRFFT)
    fail(TSR_INVALID_ARGUMENT, "unknown kind of transform ", kind);
  if (kind == TSR_RFFT && is_complex(dtype)) {
    fail(TSR_UNSUPPORTED_DTYPE, "TSR_RFFT takes a real signal, but x is ", dtype,
         "; use TSR_FFT, or take the real part");
  }
  return kind == TSR_RFFT    ? Mapping::from_real
         : kind == TSR_IRFFT ? Mapping::to_real
                             : Mapping::complex;
}

int64_t checked_length(int64_t length, Mapping mapping, const View& x, size_t axis) {
  if (length == kDefaultLength) {
    const int64_t samples = x.shape[axis];
    length = mapping == Mapping::to_real ? checked_multiply(2, samples - 1) : samples;
    if (length < 1) {
      fail(TSR_INVALID_ARGUMENT, "axis ", axis, " of shape ", x.shape,
           " is too short to give a signal length; pass an n of 1 or more");
    }
  } else if (length < 1) {
    fail(TSR_INVALID_ARGUMENT, "n is ", length, "; it must be 1 or more, or -1 for the default");
  }
  if (length > kLongestSignal) {
    fail(TSR_LIMIT_EXCEEDED, "a signal length of ", length, " is past the limit of ",
         kLongestSignal);
  }
  return length;
}

double checked_scale(uint32_t flags, Direction direction, int64_t length) {
  constexpr uint32_t kBoth = TSR_FFT_SCALE_ORTHO | TSR_FFT_SCALE_FORWARD;
  require_known_flags(flags, kBoth);
  if (flags == kBoth) {
    fail(TSR_INVALID_ARGUMENT, "TSR_FFT_SCALE_ORTHO and TSR_FFT_SCALE_FORWARD exclude each other");
  }
  if (flags == TSR_FFT_SCALE_ORTHO) return 1 / std::sqrt(static_cast<double>(length));
  const bool divides = (flags == TSR_FFT_SCALE_FORWARD) == (direction == Direction::forward);
  return divides ? 1 / static_cast<double>(length) : 1;
}

Job checked_job(const Request& request, const View& x) {
  const Mapping mapping = checked_mapping(request.kind, x.dtype);
  const size_t axis = checked_axis(request.axis, x.rank());
  const int64_t length = checked_length(request.length, mapping, x, axis);
  const Direction direction =
      request.kind == TSR_FFT || request.kind == TSR_RFFT ? Direction::forward : Direction::inverse;
  const DType precision = is_inexact(x.dtype) ? computed_as(component_of(x.dtype)) : DType::float64;
  return {{mapping, length},
          precision,
          {direction, checked_scale(request.flags, direction, length)},
          axis};
}

DType result_dtype(const Job& job, DType input) {
  if (job.problem.mapping != Mapping::to_real) return complex_of(job.precision);
  return is_half(input) ? input : job.precision;
}

Dims result_shape(const Job& job, const View& x) {
  Dims shape(x.shape);
  shape[job.axis] = job.problem.outputs();
  return shape;
}

void run(Context& context, const Job& job, const View& x, const View& result) {
  if (is_plain_signal(job, x, result))
    return transform_plain_signal(context, job, x.data, result.data);
  if (result.size() == 0) return;
  if (x.size() == 0) {
    alignas(double) std::array<std::byte, kLargestElement> zero{};
    return transfer(context, {zero.data(), result.dtype, {}, {}}, result);
  }
  Layout used(x);
  used.shape[job.axis] = std::min(x.shape[job.axis], job.problem.inputs());
  const SafeOperand source(context, used, result,
                           same_extents(used.shape, result.shape) ? SafeOperand::InPlace::safe
                                                                  : SafeOperand::InPlace::unsafe);
  transform_all(context, job, *source, result);
}

}  // namespace

Ref<Tensor> transform(Context& context, const Request& request, const Tensor& x) {
  const Job job = checked_job(request, x);
  Ref<Tensor> result =
      Tensor::empty(context.heap(), result_dtype(job, x.dtype), result_shape(job, x));
  run(context, job, x, *result);
  return result;
}

void transform_into(Context& context, const Request& request, const Tensor& x, Tensor& result) {
  const Job job = checked_job(request, x);
  require_castable(result_dtype(job, x.dtype), result.dtype);
  result.require_writable(result_shape(job, x));
  run(context, job, x, result);
}

}  // namespace tensor::fft
