// Sparse with dense on [8, 4, N], and then products and conversions of a square matrix.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>

#include "support.h"

namespace {

using namespace bench;

constexpr int64_t kPlanes = 8;
constexpr int64_t kRows = 4;

enum class Side : uint8_t { full, row, column, transposed };

Tensor dense_side(Side side, int64_t length) {
  if (side == Side::full) return uniform<float>({kPlanes, kRows, length});
  if (side == Side::row) return uniform<float>({length});
  if (side == Side::column) return uniform<float>({kPlanes, kRows, 1});
  return make(tsr_permute, uniform<float>({length, kRows, kPlanes}).get(), TSR_ALL_AXES, nullptr);
}

// The arguments are N and the entries in a row, each of which lies at random in its own stretch.
struct Problem {
  Problem(const benchmark::State& state, Side side)
      : shape{kPlanes, kRows, state.range(0)},
        count(kPlanes * kRows * state.range(1)),
        indices(empty(TSR_INT64, {count, 3})),
        values(uniform<float>({count})),
        dense(make(tsr_broadcast_to, dense_side(side, shape[2]).get(), 3, shape.data())) {
    const int64_t per_row = state.range(1);
    const int64_t stretch = shape[2] / per_row;
    std::minstd_rand engine(static_cast<unsigned>(count));
    for (int64_t i = 0; i < count; ++i) {
      const int64_t column = i % per_row * stretch + static_cast<int64_t>(engine() % stretch);
      const std::array index{i / per_row / kRows, i / per_row % kRows, column};
      std::copy(index.begin(), index.end(), elements<int64_t>(indices) + 3 * i);
    }
  }

  Owned<tsr_sparse> sparse() const {
    return make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices.get(), values.get(), 3,
                            shape.data());
  }

  Shape shape;
  int64_t count;
  Tensor indices;
  Tensor values;
  Tensor dense;
};

void with_dense(benchmark::State& state, tsr_binary_op op, Side side = Side::full) {
  const Problem problem(state, side);
  const auto sparse = problem.sparse();
  for ([[maybe_unused]] auto _ : state) {
    make<tsr_sparse>(tsr_sparse_dense_binary, nullptr, op, sparse.get(), problem.dense.get());
  }
  state.SetItemsProcessed(state.iterations() * problem.count);
}

void from_coo(benchmark::State& state) {
  const Problem problem(state, Side::column);
  for ([[maybe_unused]] auto _ : state) problem.sparse();
}

void to_dense(benchmark::State& state) {
  const auto sparse = Problem(state, Side::column).sparse();
  for ([[maybe_unused]] auto _ : state) make(tsr_sparse_to_dense, nullptr, sparse.get());
}

void plus_dense(benchmark::State& state) {
  const Problem problem(state, Side::full);
  const auto sparse = problem.sparse();
  for ([[maybe_unused]] auto _ : state) {
    make(tsr_sparse_plus_dense, nullptr, sparse.get(), problem.dense.get());
  }
}

constexpr int64_t kSide = 16384;
constexpr int64_t kEntries = 32 * kSide;

// The entries are in no order.
Owned<tsr_sparse> random_matrix() {
  const Tensor indices = empty(TSR_INT64, {kEntries, 2});
  const auto rng = make<tsr_rng>(tsr_rng_create, nullptr, 1, 0);
  check(tsr_fill_integers(nullptr, rng.get(), 0, kSide, 0, indices.get()));
  const Shape shape{kSide, kSide};
  return make<tsr_sparse>(tsr_sparse_from_coo, nullptr, indices.get(),
                          uniform<float>({kEntries}).get(), 2, shape.data());
}

void matmul(benchmark::State& state) {
  const auto sparse = random_matrix();
  const Tensor dense = uniform<float>({kSide, state.range(0)});
  const Tensor result = empty(TSR_FLOAT32, {kSide, state.range(0)});
  const uint32_t flags = state.range(1) != 0 ? TSR_ADJOINT : 0;
  const auto multiply = [&] {
    check(tsr_sparse_matmul_into(nullptr, sparse.get(), dense.get(), flags, result.get()));
  };
  multiply();
  for ([[maybe_unused]] auto _ : state) multiply();
  state.SetItemsProcessed(state.iterations() * kEntries);
}

void coalesce(benchmark::State& state) {
  const auto sparse = random_matrix();
  for ([[maybe_unused]] auto _ : state)
    make<tsr_sparse>(tsr_sparse_coalesce, nullptr, sparse.get());
  state.SetItemsProcessed(state.iterations() * kEntries);
}

void row_sums(benchmark::State& state) {
  const auto sparse = random_matrix();
  const int32_t axis = 1;
  for ([[maybe_unused]] auto _ : state) make(tsr_sparse_sum, nullptr, sparse.get(), 1, &axis, 0);
  state.SetItemsProcessed(state.iterations() * kEntries);
}

void few_entries(benchmark::internal::Benchmark* run) {
  run->ArgNames({"N", "per_row"})->ArgsProduct({{262144, 1048576}, {1, 8, 32}});
}

void many_entries(benchmark::internal::Benchmark* run) {
  run->ArgNames({"N", "per_row"})->ArgsProduct({{262144}, {1024, 32768}});
  run->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(with_dense, divide, TSR_DIVIDE)->Apply(few_entries);
BENCHMARK_CAPTURE(with_dense, add, TSR_ADD)->Apply(few_entries);

BENCHMARK_CAPTURE(with_dense, by_row, TSR_MULTIPLY, Side::row)->Apply(many_entries);
BENCHMARK_CAPTURE(with_dense, by_column, TSR_MULTIPLY, Side::column)->Apply(many_entries);
BENCHMARK_CAPTURE(with_dense, by_transposed, TSR_MULTIPLY, Side::transposed)->Apply(many_entries);

BENCHMARK(from_coo)->Apply(many_entries);
BENCHMARK(to_dense)->Apply(many_entries);
BENCHMARK(plus_dense)->Apply(many_entries);

BENCHMARK(matmul)->ArgNames({"width", "adjoint"})->ArgsProduct({{1, 3, 8, 32, 100, 256}, {0, 1}});
BENCHMARK(coalesce);
BENCHMARK(row_sums);

}  // namespace
