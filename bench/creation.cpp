// A tensor from a host array, beside memcpy into memory that is already in use.
#include <benchmark/benchmark.h>

#include <cstring>
#include <vector>

#include "support.h"

namespace {

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->RangeMultiplier(10)->Range(1000, 10'000'000);
}

void plain_memcpy(benchmark::State& state) {
  const std::vector<float> host(state.range(), 1);
  const auto target = bench::uniform<float>({state.range()});
  for ([[maybe_unused]] auto _ : state) {
    std::memcpy(tsr_data(target.get()), host.data(), host.size() * sizeof(float));
    benchmark::ClobberMemory();
  }
}
BENCHMARK(plain_memcpy)->Apply(sizes);

void from_buffer(benchmark::State& state) {
  const int64_t size = state.range();
  const std::vector<float> host(size, 1);
  for ([[maybe_unused]] auto _ : state) {
    bench::make(tsr_from_buffer, nullptr, TSR_FLOAT32, 1, &size, host.data(), size * sizeof(float));
  }
}
BENCHMARK(from_buffer)->Apply(sizes);

void wrap(benchmark::State& state) {
  const int64_t size = state.range();
  std::vector<float> host(size, 1);
  for ([[maybe_unused]] auto _ : state) {
    bench::make(tsr_wrap, nullptr, TSR_FLOAT32, 1, &size, nullptr, host.data(),
                size * sizeof(float), 0U, 0U, nullptr, nullptr);
  }
}
BENCHMARK(wrap)->Arg(1000)->Arg(10'000'000);

}  // namespace
