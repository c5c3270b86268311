// Casts, and the broadcasts and reductions that scripts/bench leaves out, of about 2^20 elements.
#include <benchmark/benchmark.h>

#include <vector>

#include "support.h"

namespace {

using bench::check;
using bench::Shape;

constexpr int64_t kSide = 1024;
constexpr int64_t kSize = kSide * kSide;

bench::Owned<tsr_context> context_for(const benchmark::State& state) {
  const tsr_context_options options{sizeof(options), static_cast<int32_t>(state.range())};
  return bench::make<tsr_context>(tsr_context_create, &options);
}

void by_threads(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

// Both on the same memory, because where the pages fall matters more than the difference.
void add_one_value(benchmark::State& state, bool as_tensor) {
  static const auto x = bench::uniform<float>({kSize});
  static const auto sum = bench::uniform<float>({kSize});
  const auto one = bench::uniform<float>({1});
  for ([[maybe_unused]] auto _ : state) {
    check(as_tensor ? tsr_binary_into(nullptr, TSR_ADD, x.get(), one.get(), sum.get())
                    : tsr_binary_scalar_into(nullptr, TSR_ADD, x.get(), TSR_FLOAT32,
                                             tsr_data(one.get()), 0, sum.get()));
  }
}
BENCHMARK_CAPTURE(add_one_value, scalar, false)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(add_one_value, tensor, true)->Unit(benchmark::kMicrosecond);

void add(benchmark::State& state, const Shape& left, const Shape& right, bool transposed = false) {
  const auto context = context_for(state);
  const auto a = bench::uniform<float>(left);
  auto b = bench::uniform<float>(right);
  if (transposed) b = bench::make(tsr_permute, b.get(), TSR_ALL_AXES, nullptr);
  const auto sum = bench::make(tsr_binary, context.get(), TSR_ADD, a.get(), b.get());
  for ([[maybe_unused]] auto _ : state)
    check(tsr_binary_into(context.get(), TSR_ADD, a.get(), b.get(), sum.get()));
}
BENCHMARK_CAPTURE(add, small_matrices, {kSize / 9, 3, 3}, {kSize / 9, 1, 3})->Apply(by_threads);
BENCHMARK_CAPTURE(add, planes_to_pixels, {kSize / 3, 3}, {3, kSize / 3}, true)->Apply(by_threads);

bench::Tensor uniform_as(tsr_dtype dtype, const Shape& shape) {
  return bench::make(tsr_cast, nullptr, bench::uniform<float>(shape).get(), dtype);
}

void cast(benchmark::State& state, tsr_dtype from, tsr_dtype to) {
  const auto x = uniform_as(from, {kSize});
  const auto result = uniform_as(to, {kSize});
  for ([[maybe_unused]] auto _ : state) check(tsr_cast_into(nullptr, x.get(), result.get()));
}
BENCHMARK_CAPTURE(cast, uint8_to_float32, TSR_UINT8, TSR_FLOAT32)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cast, float32_to_int16, TSR_FLOAT32, TSR_INT16)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cast, float32_to_float16, TSR_FLOAT32, TSR_FLOAT16)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cast, float32_to_bfloat16, TSR_FLOAT32, TSR_BFLOAT16)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cast, float64_to_float32, TSR_FLOAT64, TSR_FLOAT32)
    ->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(cast, float32_to_complex64, TSR_FLOAT32, TSR_COMPLEX64)
    ->Unit(benchmark::kMicrosecond);

void reduce(benchmark::State& state, const Shape& shape, const std::vector<int32_t>& axes,
            tsr_reduce_op op = TSR_SUM, tsr_dtype dtype = TSR_FLOAT32) {
  const auto context = context_for(state);
  const auto x = uniform_as(dtype, shape);
  for ([[maybe_unused]] auto _ : state) {
    bench::make(tsr_reduce, context.get(), op, x.get(), static_cast<int32_t>(axes.size()),
                axes.data(), 0U);
  }
}
BENCHMARK_CAPTURE(reduce, mean_by_channel, {84, 256, 7, 7}, {0, 2, 3}, TSR_MEAN)->Apply(by_threads);
BENCHMARK_CAPTURE(reduce, max_all, {kSize}, {0}, TSR_MAX)->Apply(by_threads);
BENCHMARK_CAPTURE(reduce, sum_uint8, {kSize}, {0}, TSR_SUM, TSR_UINT8)->Apply(by_threads);

}  // namespace
