// Sorting, searching, indices and masks, in elements a second.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "support.h"

namespace {

using bench::make;
using bench::Tensor;

constexpr int64_t kCount = int64_t{1} << 20;

template <class Call>
void measure(benchmark::State& state, const Call& call) {
  for ([[maybe_unused]] auto _ : state) call();
  state.SetItemsProcessed(state.iterations() * kCount);
}

// As many lanes of the benchmark's length as fit.
template <class T>
Tensor lanes(const benchmark::State& state) {
  return bench::uniform<T>({kCount / state.range(), state.range()});
}

Tensor indices_below(int64_t length) {
  Tensor indices = bench::empty(TSR_INT64, {kCount});
  std::minstd_rand engine;  // NOLINT(bugprone-random-generator-seed): the same on every run
  std::generate_n(bench::elements<int64_t>(indices), kCount, [&] { return engine() % length; });
  return indices;
}

Tensor mask_of(int64_t percent) {
  const Tensor draws = indices_below(100);
  Tensor mask = bench::empty(TSR_BOOL, {kCount});
  std::transform(bench::elements<int64_t>(draws), bench::elements<int64_t>(draws) + kCount,
                 bench::elements<bool>(mask), [&](int64_t draw) { return draw < percent; });
  return mask;
}

template <class T>
void sort(benchmark::State& state) {
  const Tensor x = lanes<T>(state);
  measure(state, [&] { make(tsr_sort, nullptr, x.get(), 1, 0U); });
}

template <class T>
void argsort(benchmark::State& state) {
  const Tensor x = lanes<T>(state);
  measure(state, [&] { make(tsr_argsort, nullptr, x.get(), 1, 0U); });
}

void top_eight(benchmark::State& state) {
  const Tensor x = lanes<float>(state);
  measure(state, [&] { make(tsr_top_k, nullptr, x.get(), 8, 1, 0U, nullptr); });
}

void searchsorted(benchmark::State& state) {
  const Tensor sorted =
      make(tsr_sort, nullptr, bench::uniform<double>({state.range()}).get(), 0, 0U);
  const Tensor values = bench::uniform<double>({kCount});
  measure(state, [&] { make(tsr_searchsorted, nullptr, sorted.get(), values.get(), 0U); });
}

void take(benchmark::State& state) {
  const Tensor x = bench::uniform<float>({state.range()});
  const Tensor indices = indices_below(state.range());
  measure(state, [&] { make(tsr_take, nullptr, x.get(), indices.get(), 0); });
}

void scatter_add(benchmark::State& state) {
  const Tensor totals = bench::uniform<float>({state.range()});
  const Tensor values = bench::uniform<float>({kCount});
  const Tensor indices = indices_below(state.range());
  measure(state, [&] {
    bench::check(tsr_scatter_add(nullptr, indices.get(), values.get(), 0, totals.get()));
  });
}

void mask_select(benchmark::State& state) {
  const Tensor x = bench::uniform<float>({kCount});
  const Tensor mask = mask_of(state.range());
  measure(state, [&] { make(tsr_mask_select, nullptr, x.get(), mask.get()); });
}

void nonzero(benchmark::State& state) {
  const Tensor mask = mask_of(state.range());
  measure(state, [&] { make(tsr_nonzero, nullptr, mask.get()); });
}

void lengths(benchmark::internal::Benchmark* runs) {
  runs->Arg(8)->Arg(64)->Arg(100)->Arg(1000)->Arg(kCount);
}

BENCHMARK(sort<float>)->Apply(lengths);
BENCHMARK(sort<double>)->Apply(lengths);
BENCHMARK(argsort<float>)->Apply(lengths);
BENCHMARK(argsort<double>)->Apply(lengths);
BENCHMARK(top_eight)->Apply(lengths);
BENCHMARK(searchsorted)->Arg(1000)->Arg(kCount);
BENCHMARK(take)->Arg(1000)->Arg(16 * kCount);
BENCHMARK(scatter_add)->Arg(1000)->Arg(16 * kCount);
BENCHMARK(mask_select)->Arg(1)->Arg(50)->Arg(99);
BENCHMARK(nonzero)->Arg(1)->Arg(50)->Arg(99);

}  // namespace
