// Every fill beside a plain Box-Muller loop and Boost's ziggurat. Compare items_per_second.

#include <benchmark/benchmark.h>

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "support.h"

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1)->RangeMultiplier(10)->Range(1'000, 10'000'000);
}

template <class Fill>
void time_fill(benchmark::State& state, tsr_dtype dtype, const Fill& fill) {
  const bench::Tensor result = bench::empty(dtype, {state.range(0)});
  fill(result);
  for ([[maybe_unused]] auto iteration : state) {
    fill(result);
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

template <class Function, class... Parameters>
void fill(benchmark::State& state, Function function, tsr_dtype dtype, Parameters... parameters) {
  const auto rng = bench::make<tsr_rng>(tsr_rng_create, nullptr, 1, 0);
  time_fill(state, dtype, [&](const bench::Tensor& result) {
    bench::check(function(nullptr, rng.get(), parameters..., result.get()));
  });
}

template <class T>
using Twister = std::conditional_t<sizeof(T) == 4, boost::mt19937, boost::mt19937_64>;

template <class T>
void box_muller_loop(benchmark::State& state) {
  Twister<T> engine;
  const T step = std::ldexp(T{1}, -8 * static_cast<int>(sizeof(T)));
  const auto uniform = [&] { return (static_cast<T>(engine()) + T{0.5}) * step; };
  time_fill(state, bench::kFloatDType<T>, [&](const bench::Tensor& result) {
    T* values = bench::elements<T>(result);
    for (int64_t i = 0, size = state.range(0); i < size; i += 2) {
      const T radius = std::sqrt(-2 * std::log(uniform()));
      const T angle = 2 * std::numbers::pi_v<T> * uniform();
      const T sine = std::sin(angle);
      values[i] = radius * std::cos(angle);
      if (i + 1 < size) values[i + 1] = radius * sine;
    }
  });
}

template <class T>
void boost_ziggurat(benchmark::State& state) {
  Twister<T> engine;
  boost::random::normal_distribution<T> normal;
  time_fill(state, bench::kFloatDType<T>, [&](const bench::Tensor& result) {
    T* values = bench::elements<T>(result);
    for (int64_t i = 0, size = state.range(0); i < size; ++i) values[i] = normal(engine);
  });
}

BENCHMARK_CAPTURE(fill, normal_float32, tsr_fill_normal, TSR_FLOAT32, 0, 1)->Apply(sizes);
BENCHMARK(box_muller_loop<float>)->Apply(sizes);
BENCHMARK(boost_ziggurat<float>)->Apply(sizes);

BENCHMARK_CAPTURE(fill, normal_float64, tsr_fill_normal, TSR_FLOAT64, 0, 1)->Apply(sizes);
BENCHMARK(box_muller_loop<double>)->Apply(sizes);
BENCHMARK(boost_ziggurat<double>)->Apply(sizes);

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
