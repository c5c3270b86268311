// Banded factors, solves and products in float64, beside LAPACK if it was found. LAPACK overwrites
// its operands, and restoring them is not timed. Run with OPENBLAS_NUM_THREADS=1.

#include <benchmark/benchmark.h>
#include <tensor.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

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
void fresh(benchmark::State& state) {
  const Systems systems(state);
  for ([[maybe_unused]] auto _ : state) {
    make(Function, nullptr, systems.bands.get(), kLayout, systems.half, systems.rhs.get(), 0);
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
void widths(Benchmark* benchmark) {
  for (const int64_t half : {1, 2, 3, 4, 8, 16, 32, 64, 128, 256}) {
    benchmark->Args({half, std::max<int64_t>(65536 / half, 4096), 1, 1, kSwaps});
  }
  named(benchmark->Args({2, 64, 1, 2000, kSwaps}));
}

void solves(Benchmark* benchmark) {
  for (const int64_t swaps : {0, 1}) {
    benchmark->Args({1, 65536, 1, 1, swaps})->Args({16, 4096, 1, 1, swaps});
    benchmark->Args({2, 1024, 1024, 1, swaps})->Args({16, 4096, 16, 1, swaps});
    benchmark->Args({2, 64, 1, 2000, swaps});
  }
  named(benchmark);
}

void tridiagonals(Benchmark* benchmark) {
  for (const int64_t swaps : {0, 1}) {
    benchmark->Args({1, 64, 1, 10000, swaps})->Args({1, 65536, 1, 1, swaps});
  }
  named(benchmark);
}

void lengths(Benchmark* benchmark) {
  named(benchmark->ArgsProduct({{1, 2}, {100'000, 1'000'000, 10'000'000}, {1}, {1}, {0}}));
}

BENCHMARK(lu)->Apply(widths<0>)->Apply(widths<1>);
BENCHMARK(cholesky)->Apply(widths<0>);
BENCHMARK(factor_solve)->Apply(solves);
BENCHMARK(fresh<tsr_solve_banded>)->Name("tridiagonal")->Apply(tridiagonals);
BENCHMARK(into<tsr_solve_banded_into>)->Name("tridiagonal_into")->Apply(tridiagonals);
BENCHMARK(fresh<tsr_solve_banded>)->Name("long_solve")->Apply(lengths);
BENCHMARK(into<tsr_banded_matmul_into>)->Name("matmul")->Apply(solves);

#ifdef BENCH_HAS_LAPACK

// Fortran passes the length of each string last.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
void dgbtrf_(const int* rows, const int* columns, const int* below, const int* above, double* bands,
             const int* pitch, int* pivots, int* info);
void dgbtrs_(const char* transpose, const int* order, const int* below, const int* above,
             const int* columns, const double* bands, const int* pitch, const int* pivots,
             double* rhs, const int* rhs_pitch, int* info, size_t length);
void dpbtrf_(const char* triangle, const int* order, const int* below, double* bands,
             const int* pitch, int* info, size_t length);
void dgtsv_(const int* order, const int* columns, double* lower, double* main, double* upper,
            double* rhs, const int* rhs_pitch, int* info);
// NOLINTEND(readability-identifier-naming)
}

using Values = std::vector<double>;

// The last `pitch` diagonals, column by column, with zeros for any that the systems lack.
Values by_columns(const Systems& systems, int pitch) {
  const int diagonals = 2 * systems.half + 1;
  Values packed(systems.count * systems.order * pitch);
  for (int64_t column = 0; column < systems.count * systems.order; ++column) {
    for (int row = std::max(diagonals - pitch, 0); row < diagonals; ++row) {
      packed[column * pitch + row + pitch - diagonals] =
          systems.diagonal(column / systems.order, row)[column % systems.order];
    }
  }
  return packed;
}

// Times call(system's share of a fresh copy of `given`, system, &info) for every system.
template <class Call>
void time_lapack(benchmark::State& state, const Values& given, const Call& call) {
  const int64_t count = state.range(3);
  Values copy;
  for ([[maybe_unused]] auto _ : state) {
    state.PauseTiming();
    copy = given;
    state.ResumeTiming();
    for (int64_t system = 0; system < count; ++system) {
      int info = 0;
      call(copy.data() + system * (copy.size() / count), system, &info);
      if (info != 0) state.SkipWithError("LAPACK failed");
    }
  }
  report_rows(state);
}

void gbtrf(benchmark::State& state) {
  const Systems s(state);
  const int pitch = 3 * s.half + 1;
  std::vector<int> pivots(s.order);
  time_lapack(state, by_columns(s, pitch), [&](double* bands, int64_t, int* info) {
    dgbtrf_(&s.order, &s.order, &s.half, &s.half, bands, &pitch, pivots.data(), info);
  });
}

void pbtrf(benchmark::State& state) {
  const Systems s(state);
  const int pitch = s.half + 1;
  time_lapack(state, by_columns(s, pitch), [&](double* bands, int64_t, int* info) {
    dpbtrf_("L", &s.order, &s.half, bands, &pitch, info, 1);
  });
}

void gbtrs(benchmark::State& state) {
  const Systems s(state);
  const int pitch = 3 * s.half + 1;
  Values factors = by_columns(s, pitch);
  std::vector<int> pivots(s.count * s.order);
  for (int64_t first = 0; first < s.count * s.order; first += s.order) {
    int info = 0;
    dgbtrf_(&s.order, &s.order, &s.half, &s.half, &factors[first * pitch], &pitch, &pivots[first],
            &info);
  }
  const Values rhs(elements<double>(s.rhs), elements<double>(s.rhs) + tsr_size(s.rhs.get()));
  time_lapack(state, rhs, [&](double* x, int64_t system, int* info) {
    dgbtrs_("N", &s.order, &s.half, &s.half, &s.columns, &factors[system * s.order * pitch], &pitch,
            &pivots[system * s.order], x, &s.order, info, 1);
  });
}

void gtsv(benchmark::State& state) {
  const Systems s(state);
  const int64_t order = s.order;
  Values operands;
  for (int64_t system = 0; system < s.count; ++system) {
    const double* rhs = elements<double>(s.rhs) + system * order;
    operands.insert(operands.end(), s.diagonal(system, 0), s.diagonal(system, 3));
    operands.insert(operands.end(), rhs, rhs + order);
  }
  time_lapack(state, operands, [&](double* upper, int64_t, int* info) {
    dgtsv_(&s.order, &s.columns, upper + 2 * order, upper + order, upper + 1, upper + 3 * order,
           &s.order, info);
  });
}

BENCHMARK(gbtrf)->Apply(widths<0>)->Apply(widths<1>);
BENCHMARK(pbtrf)->Apply(widths<0>);
BENCHMARK(gbtrs)->Apply(solves);
BENCHMARK(gtsv)->Apply(tridiagonals);

#endif

}  // namespace
