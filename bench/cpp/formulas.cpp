// The formulas of the fused programs, as a C programmer would write them.
#include <cmath>

#include "peers.h"

namespace bench::formulas {
namespace {

constexpr const char* kName = "compiled loop";

int64_t count_of(const Array& x) { return tsr_size(x.get()); }

void normalise(const float* x, const float* gain, const float* bias, float* __restrict out,
               int64_t length) {
  float mean = 0;
  float variance = 0;
#pragma omp simd reduction(+ : mean)
  for (int64_t i = 0; i < length; ++i) mean += x[i];
  mean /= static_cast<float>(length);
#pragma omp simd reduction(+ : variance)
  for (int64_t i = 0; i < length; ++i) variance += (x[i] - mean) * (x[i] - mean);
  const float scale = 1 / std::sqrt(variance / static_cast<float>(length) + 1e-5F);
  for (int64_t i = 0; i < length; ++i) out[i] = (x[i] - mean) * scale * gain[i] + bias[i];
}

}  // namespace

Peer arithmetic(const Array& x, const Array& y, const Array& z, const Array& result) {
  return {kName, [a = elements<float>(x), b = elements<float>(y), c = elements<float>(z),
                  out = elements<float>(result), count = count_of(result)] {
#pragma omp simd
            for (int64_t i = 0; i < count; ++i) out[i] = a[i] * b[i] + c[i] * (a[i] - b[i]);
          }};
}

Peer layer_norm(const Array& x, const Array& gain, const Array& bias, const Array& result) {
  return {kName, [=, length = count_of(gain), count = count_of(x)] {
            for (int64_t at = 0; at < count; at += length) {
              normalise(elements<float>(x) + at, elements<float>(gain), elements<float>(bias),
                        elements<float>(result) + at, length);
            }
          }};
}

}  // namespace bench::formulas
