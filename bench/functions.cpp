// Each elementwise operation on operands that stay in cache, in elements a second.
#include <benchmark/benchmark.h>

#include "../src/kernels/operations.h"
#include "support.h"

namespace {

using bench::check;
using bench::make;
using bench::Tensor;

constexpr int64_t kLength = 4096;

// Between `low` and `low + width`.
Tensor spread(tsr_dtype dtype, double low, double width) {
  const Tensor x = bench::uniform<double>({kLength});
  check(tsr_binary_scalar_into(nullptr, TSR_MULTIPLY, x.get(), TSR_FLOAT64, &width, 0, x.get()));
  check(tsr_binary_scalar_into(nullptr, TSR_ADD, x.get(), TSR_FLOAT64, &low, 0, x.get()));
  return make(tsr_cast, nullptr, x.get(), dtype);
}

template <class Call>
void time_calls(benchmark::State& state, const Call& call) {
  for ([[maybe_unused]] auto _ : state) check(call());
  state.SetItemsProcessed(state.iterations() * kLength);
}

void operation(benchmark::State& state, tensor::kernels::Operation row, tsr_dtype dtype) {
  const Tensor a = spread(dtype, 0.1, dtype == TSR_INT32 ? 1000 : 1.4);
  const Tensor b = spread(dtype, 1.1, 9);
  tsr_tensor* made = nullptr;
  if (tsr_error* error = row.inputs == 1 ? tsr_unary(nullptr, row.code, a.get(), &made)
                                         : tsr_binary(nullptr, row.code, a.get(), b.get(), &made)) {
    state.SkipWithError(tsr_error_message(error));
    return tsr_error_release(error);
  }
  const Tensor result(made);
  time_calls(state, [&] {
    return row.inputs == 1 ? tsr_unary_into(nullptr, row.code, a.get(), made)
                           : tsr_binary_into(nullptr, row.code, a.get(), b.get(), made);
  });
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): as BENCHMARK does
[[maybe_unused]] const bool kRegistered = [] {
  for (const auto& row : tensor::kernels::kOperations) {
    for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_INT32}) {
      const std::string name = std::string(row.name) + "/" + tsr_dtype_name(dtype);
      benchmark::RegisterBenchmark(name.c_str(), operation, row, dtype);
    }
  }
  return true;
}();

void power_in_halves(benchmark::State& state) {
  const Tensor x = spread(TSR_FLOAT32, 0.1, 5);
  const Tensor result = bench::empty(TSR_FLOAT32, {kLength});
  const double y = static_cast<double>(state.range()) / 2;
  time_calls(state, [&] {
    return tsr_binary_scalar_into(nullptr, TSR_POW, x.get(), TSR_FLOAT64, &y, 0, result.get());
  });
}
BENCHMARK(power_in_halves)->Arg(-2)->Arg(1)->Arg(2)->Arg(4)->Arg(6);

void where(benchmark::State& state) {
  const Tensor mask = make(tsr_cast, nullptr, spread(TSR_INT32, 0, 2).get(), TSR_BOOL);
  const Tensor a = spread(TSR_FLOAT32, 0, 1);
  const Tensor b = spread(TSR_FLOAT32, 1, 1);
  time_calls(state, [&] { return tsr_where_into(nullptr, mask.get(), a.get(), b.get(), b.get()); });
}
BENCHMARK(where);

void clip(benchmark::State& state) {
  const Tensor x = spread(TSR_FLOAT32, 0, 1);
  const double value = 0.5;
  const Tensor bound = make(tsr_number, nullptr, TSR_FLOAT64, &value);
  time_calls(state,
             [&] { return tsr_clip_into(nullptr, x.get(), bound.get(), bound.get(), x.get()); });
}
BENCHMARK(clip);

void cast_to_int64(benchmark::State& state) {
  const Tensor x = spread(TSR_FLOAT64, -1000, 2000);
  const Tensor result = bench::empty(TSR_INT64, {kLength});
  time_calls(state, [&] { return tsr_cast_into(nullptr, x.get(), result.get()); });
}
BENCHMARK(cast_to_int64);

}  // namespace
