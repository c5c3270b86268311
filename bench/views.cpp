// Each view and its release, beside a malloc and free.
#include <benchmark/benchmark.h>

#include <array>
#include <cstdlib>

#include "support.h"

namespace {

constexpr std::array<int64_t, 2> kFlatter{64, -1};
constexpr std::array<int64_t, 5> kLarger{3, 64, 5, 128, 2};
constexpr std::array<int32_t, 4> kOrder{2, 0, 1, 3};

struct Sources {
  bench::Tensor pairs = bench::uniform<float>({64, 1, 128, 2});
  bench::Tensor numbers = bench::make(tsr_view_as_complex, pairs.get());
};

template <class Call>
void view(benchmark::State& state, const Call& call) {
  const Sources sources;
  for ([[maybe_unused]] auto _ : state) call(sources.pairs.get(), sources.numbers.get());
}

using bench::make;
using Source = const tsr_tensor*;

BENCHMARK_CAPTURE(view, malloc_and_free, [](Source, Source) {
  void* block = std::malloc(128);
  benchmark::DoNotOptimize(block);
  std::free(block);
});
BENCHMARK_CAPTURE(view, view_as_real, [](Source, Source z) { make(tsr_view_as_real, z); });
BENCHMARK_CAPTURE(view, view_as_complex, [](Source x, Source) { make(tsr_view_as_complex, x); });
BENCHMARK_CAPTURE(view, real, [](Source, Source z) { make(tsr_real, z); });
BENCHMARK_CAPTURE(view, imag, [](Source, Source z) { make(tsr_imag, z); });
BENCHMARK_CAPTURE(view, slice, [](Source x, Source) { make(tsr_slice, x, 2, 1, -1, 2); });
BENCHMARK_CAPTURE(view, select, [](Source x, Source) { make(tsr_select, x, 0, 5); });
BENCHMARK_CAPTURE(view, reshape,
                  [](Source x, Source) { make(tsr_reshape, nullptr, x, 2, kFlatter.data(), 0U); });
BENCHMARK_CAPTURE(view, permute, [](Source x, Source) { make(tsr_permute, x, 4, kOrder.data()); });
BENCHMARK_CAPTURE(view, broadcast_to,
                  [](Source x, Source) { make(tsr_broadcast_to, x, 5, kLarger.data()); });
BENCHMARK_CAPTURE(view, squeeze,
                  [](Source x, Source) { make(tsr_squeeze, x, TSR_ALL_AXES, nullptr); });
BENCHMARK_CAPTURE(view, unsqueeze, [](Source x, Source) { make(tsr_unsqueeze, x, 1); });

}  // namespace
