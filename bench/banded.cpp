// The banded triangular solve, beside set_diag and a dense solve of the same system.

#include <benchmark/benchmark.h>
#include <tensor.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "support.h"

namespace {

using bench::make;
using bench::Shape;
using bench::Tensor;
using Clock = std::chrono::steady_clock;

// Lower triangles with K, N, M and the number of systems taken from the benchmark's arguments.
// Their diagonals outweigh the rest of each row.
template <class T>
class Systems {
 public:
  explicit Systems(const benchmark::State& state)
      : count_(state.range(0)),
        order_(state.range(1)),
        bands_(bench::uniform<T>({state.range(3), count_, order_})),
        rhs_(bench::uniform<T>({state.range(3), order_, state.range(2)})) {
    T* elements = bench::elements<T>(bands_);
    for (int64_t i = 0, size = tsr_size(bands_.get()); i < size; ++i) {
      elements[i] = elements[i] / static_cast<T>(count_) + (i / order_ % count_ == 0 ? 1 : 0);
    }
  }

  Tensor solve_banded() const {
    return make(tsr_banded_triangular_solve, nullptr, bands_.get(), TSR_BANDS_BY_ROW, rhs_.get(),
                TSR_LOWER);
  }

  Tensor blank() const {
    const Shape shape{order_, order_};
    return make(tsr_zeros, nullptr, bench::kFloatDType<T>, 2, shape.data());
  }

  Tensor solve_dense(const Tensor& blank) const {
    const Tensor matrix =
        make(tsr_set_diag, nullptr, blank.get(), bands_.get(), 1 - count_, 0, TSR_BANDS_BY_ROW);
    return make(tsr_triangular_solve, nullptr, matrix.get(), rhs_.get(), TSR_LOWER);
  }

 private:
  int64_t count_;
  int64_t order_;
  Tensor bands_;
  Tensor rhs_;
};

template <class T>
bool agree(const Tensor& a, const Tensor& b) {
  const T* first = bench::elements<T>(a);
  return std::equal(first, first + tsr_size(a.get()), bench::elements<T>(b),
                    [](T x, T y) { return std::abs(x - y) < 1e-4; });
}

double seconds_each(Clock::time_point start, int64_t calls) {
  return std::chrono::duration<double>(Clock::now() - start).count() / static_cast<double>(calls);
}

template <class Call>
double seconds_in(const Call& call, int64_t repeats) {
  const auto start = Clock::now();
  for (int64_t i = 0; i < repeats; ++i) benchmark::DoNotOptimize(call());
  return seconds_each(start, repeats);
}

// The time is the banded solve's; the counters give the dense one's and the ratio.
template <class T>
void banded_beside_dense(benchmark::State& state) {
  const Systems<T> systems(state);
  const Tensor blank = systems.blank();
  const auto banded = [&] { return systems.solve_banded(); };
  const auto dense = [&] { return systems.solve_dense(blank); };
  if (!agree<T>(banded(), dense())) return state.SkipWithError("the two solutions differ");

  constexpr double kDenseSeconds = 0.02;
  const auto repeats = static_cast<int64_t>(kDenseSeconds / seconds_in(dense, 1)) + 1;
  const double dense_seconds = seconds_in(dense, repeats);
  const auto start = Clock::now();
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(banded());
  const double banded_seconds = seconds_each(start, state.iterations());
  state.counters["dense_seconds"] = dense_seconds;
  state.counters["times_faster"] = dense_seconds / banded_seconds;
}

void grid(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"K", "N", "M", "batch"})->Unit(benchmark::kMicrosecond);
  for (const int64_t bands : {2, 4, 8, 16}) {
    for (const int64_t order : {32, 128, 512}) {
      benchmark->Args({bands, order, 1, 1})->Args({bands, order, order, 1});
    }
  }
  for (const int64_t bands : {2, 4, 8, 16, 32, 64}) benchmark->Args({bands, 2048, 2048, 1});
  benchmark->Args({2, 64, 1, 1000})->Args({8, 64, 1, 1000})->Args({4, 64, 16, 1000});
}

BENCHMARK_TEMPLATE(banded_beside_dense, float)->Apply(grid);
BENCHMARK_TEMPLATE(banded_beside_dense, double)->Apply(grid);

}  // namespace
