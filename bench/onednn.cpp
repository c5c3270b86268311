// Float32 broadcasts under each backend. They take turns on the same memory, and the counters give
// each one's best time as a multiple of the built-in kernels'. The label is the automatic choice.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "support.h"

namespace {

using namespace bench;

enum class Second : uint8_t { same, one_element, row, column, per_channel };

constexpr int64_t kImages = 4;

Owned<tsr_context> context_for(tsr_backend backend, int64_t threads) {
  const tsr_context_options options{sizeof(options), static_cast<int32_t>(threads), backend};
  return make<tsr_context>(tsr_context_create, &options);
}

Shape second_shape(Second second, const Shape& first) {
  if (second == Second::same) return first;
  if (second == Second::one_element) return {1};
  return second == Second::row ? Shape{first[2]} : Shape{first[1], 1};
}

// Times a second run, so that no backend pays for what the other left in the cache.
template <class Call>
double seconds_for(const Call& call) {
  using Clock = std::chrono::steady_clock;
  call();
  const auto start = Clock::now();
  call();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The arguments are about how many elements there are, a row's length and the threads.
void backends(benchmark::State& state, tsr_binary_op op, Second second) {
  const int64_t images = second == Second::per_channel ? kImages : 1;
  const Shape shape{images, state.range(0) / state.range(1) / images, state.range(1)};
  const Tensor a = uniform<float>(shape);
  const Tensor b = uniform<float>(second_shape(second, shape));
  const Tensor result = empty(TSR_FLOAT32, shape);
  const std::array contexts{context_for(TSR_BACKEND_AUTOMATIC, state.range(2)),
                            context_for(TSR_BACKEND_BUILT_IN, state.range(2)),
                            context_for(TSR_BACKEND_ONEDNN, state.range(2))};

  std::array best{1e9, 1e9, 1e9};
  for ([[maybe_unused]] auto _ : state) {
    for (size_t backend = 0; backend < contexts.size(); ++backend) {
      const double seconds = seconds_for([&] {
        check(tsr_binary_into(contexts[backend].get(), op, a.get(), b.get(), result.get()));
      });
      best[backend] = std::min(best[backend], seconds);
    }
  }

  state.counters["built_in_us"] = best[TSR_BACKEND_BUILT_IN] * 1e6;
  state.counters["automatic"] = best[TSR_BACKEND_AUTOMATIC] / best[TSR_BACKEND_BUILT_IN];
  state.counters["onednn"] = best[TSR_BACKEND_ONEDNN] / best[TSR_BACKEND_BUILT_IN];
  tsr_backend chosen = 0;
  check(tsr_binary_backend(contexts[TSR_BACKEND_AUTOMATIC].get(), op, a.get(), b.get(),
                           result.get(), &chosen));
  state.SetLabel(chosen == TSR_BACKEND_ONEDNN ? "oneDNN" : "built-in");
}

// Both take the same route, so their times should be level.
void one_element_over_scalar(benchmark::State& state) {
  const Tensor x = uniform<float>({state.range(0)});
  const Tensor one = uniform<float>({1});
  const Tensor result = empty(TSR_FLOAT32, {state.range(0)});
  const double scalar = *elements<float>(one);
  double with_tensor = 1e9;
  double with_scalar = 1e9;
  for ([[maybe_unused]] auto _ : state) {
    with_tensor =
        std::min(with_tensor, seconds_for([&] {
                   check(tsr_binary_into(nullptr, TSR_ADD, x.get(), one.get(), result.get()));
                 }));
    with_scalar = std::min(with_scalar, seconds_for([&] {
                             check(tsr_binary_scalar_into(nullptr, TSR_ADD, x.get(), TSR_FLOAT64,
                                                          &scalar, 0, result.get()));
                           }));
  }
  state.counters["ratio"] = with_tensor / with_scalar;
}

void grid(benchmark::internal::Benchmark* run, const Shape& row_lengths) {
  const Shape sizes{1 << 16, 1 << 18, 1 << 20, 1 << 22, 5'000'001, 1 << 24};
  run->ArgNames({"size", "row", "threads"})->ArgsProduct({sizes, row_lengths, {1, 2}});
  run->UseRealTime()->Unit(benchmark::kMicrosecond);
}

void flat(benchmark::internal::Benchmark* run) { grid(run, {1}); }
void in_rows(benchmark::internal::Benchmark* run) { grid(run, {64, 256, 1024, 3001}); }

BENCHMARK_CAPTURE(backends, add_same, TSR_ADD, Second::same)->Apply(flat);
BENCHMARK_CAPTURE(backends, add_one_element, TSR_ADD, Second::one_element)->Apply(flat);
BENCHMARK_CAPTURE(backends, add_row, TSR_ADD, Second::row)->Apply(in_rows);
BENCHMARK_CAPTURE(backends, add_column, TSR_ADD, Second::column)->Apply(in_rows);
BENCHMARK_CAPTURE(backends, add_per_channel, TSR_ADD, Second::per_channel)->Apply(in_rows);
BENCHMARK_CAPTURE(backends, divide_same, TSR_DIVIDE, Second::same)->Apply(flat);
BENCHMARK_CAPTURE(backends, divide_row, TSR_DIVIDE, Second::row)->Apply(in_rows);
BENCHMARK(one_element_over_scalar)->Arg(1 << 20)->Arg(1 << 22)->Unit(benchmark::kMicrosecond);

}  // namespace
