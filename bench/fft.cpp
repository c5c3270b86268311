// Fourier transforms into a given result: batches, tiny lengths, columns, primes and long signals.
#include <benchmark/benchmark.h>

#include "support.h"

namespace {

using bench::Tensor;

// The arguments are the number of signals, their length, and the axis that they lie along.
template <class T, tsr_fft_kind kKind>
void transform(benchmark::State& state) {
  const int64_t length = state.range(1);
  const auto axis = static_cast<int32_t>(state.range(2));
  bench::Shape shape(2, state.range(0));
  shape[axis] = kKind == TSR_IRFFT ? length / 2 + 1 : length;
  if (kKind != TSR_RFFT) shape.push_back(2);
  Tensor x = bench::uniform<T>(shape);
  if (kKind != TSR_RFFT) x = bench::make(tsr_view_as_complex, x.get());
  const Tensor result = bench::make(tsr_fft, nullptr, kKind, x.get(), length, axis, 0U);
  for ([[maybe_unused]] auto _ : state) {
    bench::check(tsr_fft_into(nullptr, kKind, x.get(), length, axis, 0, result.get()));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0) * length);
}

void shapes(benchmark::internal::Benchmark* family) {
  for (const int64_t length : {8, 64, 256, 1024, 65536, 1 << 20, 1 << 22})
    family->Args({1, length, 1});
  for (const int64_t length : {4, 16, 61, 101, 225, 256}) family->Args({65536 / length, length, 1});
  for (const int64_t length : {1000, 1024, 3375, 4096, 10007}) family->Args({64, length, 1});
  family->Args({8192, 8, 0})->Args({1024, 1024, 0})->Unit(benchmark::kMicrosecond);
}

BENCHMARK(transform<float, TSR_FFT>)->Name("fft/complex64")->Apply(shapes);
BENCHMARK(transform<double, TSR_FFT>)->Name("fft/complex128")->Apply(shapes);
BENCHMARK(transform<float, TSR_RFFT>)->Name("rfft/float32")->Apply(shapes);
BENCHMARK(transform<float, TSR_IRFFT>)->Name("irfft/float32")->Apply(shapes);

// The cost of a length that the context has not seen, or has forgotten.
void first_call(benchmark::State& state) {
  const Tensor x = bench::uniform<double>({state.range(0)});
  for ([[maybe_unused]] auto _ : state) {
    tsr_context_trim(nullptr);
    bench::make(tsr_fft, nullptr, TSR_FFT, x.get(), -1, 0, 0U);
  }
}
BENCHMARK(first_call)->Arg(1000)->Arg(10007)->Arg(1 << 20)->Unit(benchmark::kMicrosecond);

}  // namespace
