#pragma once

#include <array>
#include <complex>
#include <cstdint>

#include "support/calls.h"
#include "support/samples.h"

namespace test {

inline constexpr std::array<tsr_fft_kind, 4> kKinds{TSR_FFT, TSR_IFFT, TSR_RFFT, TSR_IRFFT};

// Random input for `count` transforms of length n along `axis` of a matrix. `precision` is
// TSR_FLOAT32 or TSR_FLOAT64.
inline Tensor input_for(Samples& samples, tsr_fft_kind kind, tsr_dtype precision, int64_t n,
                        int64_t count, int32_t axis = 1) {
  Shape shape{count, count};
  shape[axis] = kind == TSR_IRFFT ? n / 2 + 1 : n;
  const tsr_dtype complex = precision == TSR_FLOAT32 ? TSR_COMPLEX64 : TSR_COMPLEX128;
  return samples.values(kind == TSR_RFFT ? precision : complex, shape);
}

inline Tensor fft(tsr_context* context, tsr_fft_kind kind, const tsr_tensor* x, int64_t n = -1,
                  int32_t axis = -1) {
  return make(tsr_fft, context, kind, x, n, axis, 0U);
}

}  // namespace test
