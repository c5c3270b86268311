#include "fft/fft.h"

#include "capi/boundary.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_fft(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n,
                   int32_t axis, uint32_t flags, tsr_tensor** out) {
  return produce(out, [&] {
    return fft::transform(unwrap(context), {kind, n, axis, flags}, unwrap(x, "x"));
  });
}

tsr_error* tsr_fft_into(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n,
                        int32_t axis, uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    fft::transform_into(unwrap(context), {kind, n, axis, flags}, unwrap(x, "x"),
                        unwrap(result, "result"));
  });
}
