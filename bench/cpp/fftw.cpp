#include <fftw3.h>

#include <cstring>
#include <type_traits>
#include <utility>

#include "peers.h"

namespace bench::fftw {
namespace {

// FFTW has a set of functions for each precision.
template <class Real>
constexpr auto in_precision(auto single, auto wide) {
  return std::get < std::is_same_v<Real, float> ? 0 : 1 > (std::pair{single, wide});
}

template <class Real>
struct Functions {
  static constexpr auto kComplex = in_precision<Real>(fftwf_plan_many_dft, fftw_plan_many_dft);
  static constexpr auto kFromReal =
      in_precision<Real>(fftwf_plan_many_dft_r2c, fftw_plan_many_dft_r2c);
  static constexpr auto kToReal =
      in_precision<Real>(fftwf_plan_many_dft_c2r, fftw_plan_many_dft_c2r);
  static constexpr auto kExecute = in_precision<Real>(fftwf_execute, fftw_execute);
  static constexpr auto kDestroy = in_precision<Real>(fftwf_destroy_plan, fftw_destroy_plan);
};

template <class Real>
auto plan_for(tsr_fft_kind kind, const Array& x, const Array& result) {
  using Fftw = Functions<Real>;
  using Complex = std::conditional_t<std::is_same_v<Real, float>, fftwf_complex, fftw_complex>;
  const auto signals = static_cast<int>(length(x, 0));
  const auto inputs = static_cast<int>(length(x, 1));
  const auto outputs = static_cast<int>(length(result, 1));
  const int points = std::max(inputs, outputs);
  const auto with = [&](auto planner, auto* from, auto* to, auto... sign) {
    return planner(1, &points, signals, from, nullptr, 1, inputs, to, nullptr, 1, outputs, sign...,
                   FFTW_MEASURE | FFTW_PRESERVE_INPUT);
  };
  if (kind == TSR_RFFT) return with(Fftw::kFromReal, elements<Real>(x), elements<Complex>(result));
  if (kind == TSR_IRFFT) return with(Fftw::kToReal, elements<Complex>(x), elements<Real>(result));
  return with(Fftw::kComplex, elements<Complex>(x), elements<Complex>(result),
              kind == TSR_FFT ? FFTW_FORWARD : FFTW_BACKWARD);
}

template <class Real>
Peer running(tsr_fft_kind kind, const Array& x, const Array& result) {
  // Measuring overwrites the operands.
  const Array kept = make(tsr_copy, nullptr, x.get());
  const auto made = plan_for<Real>(kind, x, result);
  if (made == nullptr) throw std::runtime_error("FFTW has no plan");
  const std::shared_ptr<std::remove_pointer_t<decltype(made)>> plan(made,
                                                                    Functions<Real>::kDestroy);
  std::memcpy(elements<void>(x), elements<void>(kept), bytes_of(x));
  return {"FFTW", [plan, x, result] { Functions<Real>::kExecute(plan.get()); }};
}

}  // namespace

std::string version() { return std::string(fftw_version).substr(std::strlen("fftw-")); }

void start(int threads) {
  if (threads == 1) return;
  if (fftw_init_threads() == 0 || fftwf_init_threads() == 0) {
    throw std::runtime_error("FFTW cannot start its threads");
  }
  fftw_plan_with_nthreads(threads);
  fftwf_plan_with_nthreads(threads);
}

Peer fft(tsr_fft_kind kind, const Array& x, const Array& result) {
  const bool single = dtype_of(x) == TSR_FLOAT32 || dtype_of(x) == TSR_COMPLEX64;
  return single ? running<float>(kind, x, result) : running<double>(kind, x, result);
}

}  // namespace bench::fftw
