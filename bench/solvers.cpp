// Banded factors, solves and products in float64, of the kinds that scripts/bench leaves out.

#include <benchmark/benchmark.h>
#include <tensor.h>

#include <cstdint>

#include "support.h"

namespace {

using bench::check;
using bench::elements;
using bench::make;
using bench::Tensor;

constexpr tsr_align kLayout = TSR_BANDS_BY_COLUMN;

// The arguments are the half-width, N, M, the number of systems, and whether rows need swapping.
struct Systems {
  explicit Systems(const benchmark::State& state)
      : half(static_cast<int>(state.range(0))),
        order(static_cast<int>(state.range(1))),
        columns(static_cast<int>(state.range(2))),
        count(state.range(3)),
        bands(bench::uniform<double>({count, 2 * half + 1, order})),
        rhs(bench::uniform<double>({count, order, columns})),
        result(bench::empty(TSR_FLOAT64, {count, order, columns})) {
    for (int64_t system = 0; system < count && state.range(4) == 0; ++system) {
      for (int j = 0; j < order; ++j) diagonal(system, half)[j] += 2 * half + 1;
    }
  }

  double* diagonal(int64_t system, int row) const {
    return elements<double>(bands) + (system * (2 * half + 1) + row) * order;
  }

  bench::Owned<tsr_factor> lu() const {
    return make<tsr_factor>(tsr_banded_lu, nullptr, bands.get(), kLayout, half, 0);
  }

  int half;
  int order;
  int columns;
  int64_t count;
  Tensor bands;
  Tensor rhs;
  Tensor result;
};

void report_rows(benchmark::State& state) {
  using benchmark::Counter;
  state.counters["per_row"] = Counter(static_cast<double>(state.range(1) * state.range(3)),
                                      Counter::kIsIterationInvariantRate | Counter::kInvert);
}

void lu(benchmark::State& state) {
  const Systems systems(state);
  for ([[maybe_unused]] auto _ : state) systems.lu();
  report_rows(state);
}

void cholesky(benchmark::State& state) {
  const Systems systems(state);
  const Tensor lower =
      make(tsr_slice, systems.bands.get(), 1, systems.half, 2 * systems.half + 1, 1);
  for ([[maybe_unused]] auto _ : state) {
    make<tsr_factor>(tsr_banded_cholesky, nullptr, lower.get(), kLayout, TSR_LOWER);
  }
  report_rows(state);
}

void factor_solve(benchmark::State& state) {
  const Systems systems(state);
  const auto factor = systems.lu();
  for ([[maybe_unused]] auto _ : state) {
    check(tsr_factor_solve_into(nullptr, factor.get(), systems.rhs.get(), 0, systems.result.get()));
  }
  report_rows(state);
}

template <auto Function>
void into(benchmark::State& state) {
  const Systems systems(state);
  for ([[maybe_unused]] auto _ : state) {
    check(Function(nullptr, systems.bands.get(), kLayout, systems.half, systems.rhs.get(), 0,
                   systems.result.get()));
  }
  report_rows(state);
}

using Benchmark = benchmark::internal::Benchmark;

void named(Benchmark* benchmark) {
  benchmark->ArgNames({"half", "N", "M", "systems", "swaps"})->Unit(benchmark::kMicrosecond);
}

template <int kSwaps>
void narrow(Benchmark* benchmark) {
  for (const int64_t half : {1, 3, 4, 8}) benchmark->Args({half, 65536 / half, 1, 1, kSwaps});
  named(benchmark->Args({2, 64, 1, 2000, kSwaps}));
}

template <int kSwaps>
void solves(Benchmark* benchmark) {
  benchmark->Args({16, 4096, 1, 1, kSwaps})->Args({2, 1024, 256, 1, kSwaps});
  named(benchmark->Args({1, 4096, 1, 1, kSwaps})->Args({2, 64, 1, 2000, kSwaps}));
}

BENCHMARK(lu)->Apply(narrow<0>)->Apply(narrow<1>);
BENCHMARK(cholesky)->Apply(narrow<0>);
BENCHMARK(factor_solve)->Apply(solves<0>)->Apply(solves<1>);
BENCHMARK(into<tsr_solve_banded_into>)->Name("solve")->Apply(solves<0>)->Apply(solves<1>);
BENCHMARK(into<tsr_banded_matmul_into>)->Name("matmul")->Apply(solves<0>);

}  // namespace
