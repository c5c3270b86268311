// Reductions and scans of a million float32 along each axis of a square and of a narrow matrix.
#include <benchmark/benchmark.h>

#include "support.h"

namespace {

constexpr int64_t kElements = 1 << 20;

void layouts(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"columns", "axis"})->ArgsProduct({{1024, 3}, {0, 1}});
}

template <class Call>
void repeat(benchmark::State& state, const Call& call) {
  const auto x = bench::uniform<float>({kElements / state.range(0), state.range(0)});
  for ([[maybe_unused]] auto _ : state) call(x.get(), static_cast<int32_t>(state.range(1)));
  state.SetItemsProcessed(state.iterations() * tsr_size(x.get()));
}

void reduce(benchmark::State& state, tsr_reduce_op op) {
  repeat(state, [&](const tsr_tensor* x, int32_t axis) {
    bench::make(tsr_reduce, nullptr, op, x, 1, &axis, 0U);
  });
}
BENCHMARK_CAPTURE(reduce, underflowing_prod, TSR_PROD)->Apply(layouts);
BENCHMARK_CAPTURE(reduce, all, TSR_ALL)->Apply(layouts);
BENCHMARK_CAPTURE(reduce, count_nonzero, TSR_COUNT_NONZERO)->Apply(layouts);
BENCHMARK_CAPTURE(reduce, argmax, TSR_ARGMAX)->Apply(layouts);

void measure(benchmark::State& state, decltype(tsr_var) function, double parameter) {
  repeat(state, [&](const tsr_tensor* x, int32_t axis) {
    bench::make(function, nullptr, x, 1, &axis, parameter, 0U);
  });
}
BENCHMARK_CAPTURE(measure, var, tsr_var, 0)->Apply(layouts);
BENCHMARK_CAPTURE(measure, norm_1, tsr_vector_norm, 1)->Apply(layouts);
BENCHMARK_CAPTURE(measure, norm_2, tsr_vector_norm, 2)->Apply(layouts);
BENCHMARK_CAPTURE(measure, norm_3, tsr_vector_norm, 3)->Apply(layouts);

void cumulative_sum(benchmark::State& state) {
  repeat(state, [](const tsr_tensor* x, int32_t axis) {
    bench::make(tsr_cumulative_sum, nullptr, x, axis, 0U);
  });
}
BENCHMARK(cumulative_sum)->Apply(layouts);

void second_difference(benchmark::State& state) {
  repeat(state,
         [](const tsr_tensor* x, int32_t axis) { bench::make(tsr_diff, nullptr, x, 2, axis); });
}
BENCHMARK(second_difference)->Apply(layouts);

void bincount(benchmark::State& state) {
  const auto x = bench::empty(TSR_INT64, {kElements});
  std::minstd_rand engine(static_cast<unsigned>(state.range()));
  for (int64_t i = 0; i < kElements; ++i) bench::elements<int64_t>(x)[i] = engine() % state.range();
  for ([[maybe_unused]] auto _ : state) bench::make(tsr_bincount, nullptr, x.get(), nullptr, 0);
}
BENCHMARK(bincount)->Arg(2)->Arg(256)->Arg(100'000);

}  // namespace
