// Fused programs beside the same operations called one by one.

#include <benchmark/benchmark.h>

#include <array>

#include "support.h"

namespace {

using bench::make;
using bench::Tensor;

Tensor apply(tsr_binary_op op, const Tensor& a, const Tensor& b) {
  return make(tsr_binary, nullptr, op, a.get(), b.get());
}

struct Inputs {
  explicit Inputs(int64_t size)
      : x(bench::uniform<float>({size})),
        y(bench::uniform<float>({size})),
        z(bench::uniform<float>({size})) {}

  Tensor x, y, z;
};

void one_by_one(benchmark::State& state) {
  const auto [x, y, z] = Inputs(state.range(0));
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(apply(TSR_ADD, apply(TSR_MULTIPLY, x, y),
                                   apply(TSR_MULTIPLY, z, apply(TSR_SUBTRACT, x, y))));
  }
}

void fused(benchmark::State& state, const char* source) {
  const auto [x, y, z] = Inputs(state.range(0));
  const std::array names{"x", "y", "z"};
  const std::array<const tsr_tensor*, 3> inputs{x.get(), y.get(), z.get()};
  const auto program = make<tsr_program>(tsr_program_compile, nullptr, source, 3, names.data());
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(make(tsr_program_run, nullptr, program.get(), 3, inputs.data()));
  }
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(16)->Arg(1000)->Arg(1 << 16)->Arg(1 << 22);
}

}  // namespace

BENCHMARK(one_by_one)->Apply(sizes);
BENCHMARK_CAPTURE(fused, arithmetic, "x * y + z * (x - y)")->Apply(sizes);
BENCHMARK_CAPTURE(fused, functions, "exp(-x * x) * sqrt(y) + z")->Apply(sizes);
BENCHMARK_CAPTURE(fused, reduced, "sum(x * y + z * (x - y))")->Apply(sizes);
