// Every fill but the normal one, which scripts/bench times, in values a second.

#include <benchmark/benchmark.h>

#include <limits>

#include "support.h"

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1)->RangeMultiplier(10)->Range(1'000, 10'000'000);
}

template <class Function, class... Parameters>
void fill(benchmark::State& state, Function function, tsr_dtype dtype, Parameters... parameters) {
  const auto rng = bench::make<tsr_rng>(tsr_rng_create, nullptr, 1, 0);
  const bench::Tensor result = bench::empty(dtype, {state.range(0)});
  const auto call = [&] {
    bench::check(function(nullptr, rng.get(), parameters..., result.get()));
  };
  call();
  for ([[maybe_unused]] auto iteration : state) call();
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK_CAPTURE(fill, truncated_float32, tsr_fill_truncated_normal, TSR_FLOAT32, 0, 1, -2, 2)
    ->Apply(sizes);
BENCHMARK_CAPTURE(fill, truncated_float64, tsr_fill_truncated_normal, TSR_FLOAT64, 0, 1, -2, 2)
    ->Apply(sizes);
BENCHMARK_CAPTURE(fill, truncated_narrow, tsr_fill_truncated_normal, TSR_FLOAT64, 0, 1, 1, 1.001)
    ->Apply(sizes);
BENCHMARK_CAPTURE(fill, truncated_far_tail, tsr_fill_truncated_normal, TSR_FLOAT64, 0, 1, 30,
                  kInfinity)
    ->Apply(sizes);
BENCHMARK_CAPTURE(fill, truncated_most_rejected, tsr_fill_truncated_normal, TSR_FLOAT64, 0, 1,
                  -0.001, 2.5)
    ->Apply(sizes);

BENCHMARK_CAPTURE(fill, uniform_float32, tsr_fill_uniform, TSR_FLOAT32, 0, 1)->Apply(sizes);
BENCHMARK_CAPTURE(fill, uniform_float64, tsr_fill_uniform, TSR_FLOAT64, 0, 1)->Apply(sizes);

BENCHMARK_CAPTURE(fill, integers_int32, tsr_fill_integers, TSR_INT32, 0, 1000, 0)->Apply(sizes);
BENCHMARK_CAPTURE(fill, integers_int64, tsr_fill_integers, TSR_INT64, 0, 1'000'000'000'000, 0)
    ->Apply(sizes);
BENCHMARK_CAPTURE(fill, integers_most_rejected, tsr_fill_integers, TSR_INT64, -2, INT64_MAX, 0)
    ->Apply(sizes);

BENCHMARK_CAPTURE(fill, exponential_float32, tsr_fill_exponential, TSR_FLOAT32, 2)->Apply(sizes);
BENCHMARK_CAPTURE(fill, exponential_float64, tsr_fill_exponential, TSR_FLOAT64, 2)->Apply(sizes);
BENCHMARK_CAPTURE(fill, bernoulli_bool, tsr_fill_bernoulli, TSR_BOOL, 0.3)->Apply(sizes);
BENCHMARK_CAPTURE(fill, permutation_int32, tsr_fill_permutation, TSR_INT32)->Apply(sizes);

void categorical(benchmark::State& state) {
  const bench::Tensor weights = bench::uniform<float>({state.range(1)});
  fill(state, tsr_fill_categorical, TSR_INT32, weights.get());
}

BENCHMARK(categorical)
    ->ArgNames({"draws", "weights"})
    ->ArgsProduct({{1, 1'000'000}, {10, 1'000, 50'000, 1'000'000}});

BENCHMARK_CAPTURE(fill, gamma_below_one, tsr_fill_gamma, TSR_FLOAT64, 0.5, 1)->Arg(100'000);
BENCHMARK_CAPTURE(fill, gamma, tsr_fill_gamma, TSR_FLOAT64, 5, 1)->Arg(100'000);
BENCHMARK_CAPTURE(fill, beta, tsr_fill_beta, TSR_FLOAT64, 2, 5)->Arg(100'000);
BENCHMARK_CAPTURE(fill, poisson_inverted, tsr_fill_poisson, TSR_INT64, 4)->Arg(100'000);
BENCHMARK_CAPTURE(fill, poisson, tsr_fill_poisson, TSR_INT64, 100)->Arg(100'000);
BENCHMARK_CAPTURE(fill, binomial, tsr_fill_binomial, TSR_INT64, 1000, 0.3)->Arg(100'000);

}  // namespace
