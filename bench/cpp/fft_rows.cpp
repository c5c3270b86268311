// Fourier transforms into an existing array, beside FFTW.
#include "peers.h"

namespace bench {
namespace {

Race planned_fft(tsr_fft_kind kind, tsr_dtype precision, int64_t signals, int64_t points) {
  const int64_t inputs = kind == TSR_IRFFT ? points / 2 + 1 : points;
  const Array x =
      kind == TSR_RFFT
          ? drawn(precision, {signals, inputs})
          : Array(make(tsr_view_as_complex, drawn(precision, {signals, inputs, 2}).get()));
  // FFTW never scales.
  const uint32_t flags = kind == TSR_IFFT || kind == TSR_IRFFT ? TSR_FFT_SCALE_FORWARD : 0;
  const Array result = make(tsr_fft, nullptr, kind, x.get(), points, -1, flags);
  return {result,
          {[=](tsr_context* context) {
            check(tsr_fft_into(context, kind, x.get(), points, -1, flags, result.get()));
          }},
          {fftw::fft(kind, x, result)}};
}

}  // namespace

void add_fft_rows(Rows& rows) {
  const auto add = [&](tsr_fft_kind kind, tsr_dtype precision, int64_t signals, int64_t points) {
    const bool is_real = kind == TSR_RFFT || kind == TSR_IRFFT;
    const tsr_dtype complex = precision == TSR_FLOAT32 ? TSR_COMPLEX64 : TSR_COMPLEX128;
    rows.push_back({signals * points < 1000 ? "one short FFT, with FFTW" : "FFT, with FFTW",
                    (kind == TSR_IFFT || kind == TSR_IRFFT ? "inverse " : "") +
                        text(is_real ? precision : complex, {signals, points}),
                    [=] { return planned_fft(kind, precision, signals, points); }});
  };
  for (const int64_t points : {16, 64, 256, 1000, 1024, 4096, 65536, 1 << 20}) {
    add(TSR_FFT, TSR_FLOAT64, 1, points);
  }
  add(TSR_IFFT, TSR_FLOAT32, 1, 2048);
  add(TSR_FFT, TSR_FLOAT32, 1, 10007);
  add(TSR_FFT, TSR_FLOAT32, 1024, 64);
  add(TSR_FFT, TSR_FLOAT64, 64, 4096);
  for (const int64_t points : {256, 1024, 44100, 48000}) add(TSR_RFFT, TSR_FLOAT32, 1, points);
  add(TSR_RFFT, TSR_FLOAT32, 100, 400);
  add(TSR_IRFFT, TSR_FLOAT32, 1, 1024);
  add(TSR_IRFFT, TSR_FLOAT64, 1, 65536);
}

}  // namespace bench
