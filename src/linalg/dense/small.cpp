#include "linalg/dense/small.h"

#include <array>

#include "linalg/dense/vector_getrs.h"
#include "linalg/safeguards/latrs.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

using kernels::kLargestSmallOrder;

struct alignas(kCacheLine) SquareMemory {
  std::array<std::byte, kLargestSmallOrder * kLargestSmallOrder * sizeof(double)> bytes;
};

// The rows of the identity are windows on this run.
template <class T>
constexpr auto kOneAmongZeros = [] {
  std::array<T, 2 * kLargestSmallOrder> run{};
  run[kLargestSmallOrder] = 1;
  return run;
}();

// A vector is a column.
Tile tile_of(const View& x) {
  const int64_t size = x.element_size();
  return {x.data, x.strides[0] * size, x.rank() > 1 ? x.strides[1] * size : size};
}

[[gnu::noinline]] bool passes_examination(const Context& context, const View& matrix,
                                          DenseKind kind, const Criteria& criteria,
                                          const SmallFactors& factors) {
  const View batch = batch_axes(matrix, 2);
  const int64_t ld = kernels::small_ld(factors.order);
  std::array<double, 4 * kLargestSmallOrder> scratch;
  return examine(context, read_by(kind, matrix),
                 dense_triangles({factors.elements, matrix.dtype, batch.shape, batch.strides},
                                 factors.order, ld, kind, factors.pivots),
                 criteria, reinterpret_cast<std::byte*>(scratch.data()))
             .verdict == Verdict::sound;
}

// As getrs_gemv solves, for an order at which that uses gemv.
[[gnu::noinline]] bool try_by_gemv(const Context& context, DType dtype, const SmallFactors& factors,
                                   const kernels::SmallSolve& solve) {
  const int64_t size = size_of(dtype);
  const int64_t order = factors.order;
  alignas(kCacheLine) std::array<std::byte, kMostGemvColumns * kLargestSmallOrder * sizeof(double)>
      memory;
  const Tile x = packed_tile(memory.data(), order, size);
  const Copier copy(context.isa(), size);
  copy(solve.rhs.transposed(), x, solve.columns, order);
  const Tile stored = packed_tile(factors.elements, kernels::small_ld(order), size);
  const VectorGetrs getrs(context, dtype, order, solve.adjoint && factors.pivots != nullptr);
  for (int64_t column = 0; column < solve.columns; ++column)
    getrs.run(stored, factors.pivots, x.at(column, 0));
  if (!solve.writes_anything &&
      !magnitudes_of(context, dtype, x.start, size, solve.columns * order).are_finite()) {
    return false;
  }
  copy(x, solve.solution.transposed(), solve.columns, order);
  return true;
}

bool try_substitution(const Context& context, DType dtype, const SmallFactors& factors,
                      const kernels::SmallSolve& solve) {
  if (!solve.by_reciprocals && factors.order > VectorGetrs::kBlock)
    return try_by_gemv(context, dtype, factors, solve);
  return kernels::small_dense_kernels(context.isa(), dtype, factors.order).getrs(factors, solve);
}

// For a solution that is not finite at the first go. It is not left to the long way, whose scratch
// no earlier call with finite values would have warmed.
[[gnu::noinline]] void solve_and_repair(Context& context, const SmallFactors& factors,
                                        kernels::SmallSolve solve, const View& result) {
  const DType dtype = result.dtype;
  SquareMemory kept;
  const Tile rhs = packed_tile(kept.bytes.data(), solve.columns, size_of(dtype));
  Copier(context.isa(), size_of(dtype))(solve.rhs, rhs, factors.order, solve.columns);
  solve.rhs = rhs;
  solve.writes_anything = true;
  try_substitution(context, dtype, factors, solve);

  const bool is_lu = factors.pivots != nullptr;
  const TriangularFactors triangles = dense_triangles(
      {factors.elements, dtype, {}, {}}, factors.order, kernels::small_ld(factors.order),
      is_lu ? DenseKind::lu : DenseKind::cholesky_of_upper, factors.pivots);
  const Sides sides(Layout::row_major(rhs.start, dtype, result.shape), result);
  solve_guarded(context, is_lu && solve.adjoint ? triangles.adjoint() : triangles,
                PivotRange::moderate, sides.rhs, sides.result, dtype, [] {});
}

}  // namespace

bool try_small_factoring(const Context& context, const View& matrix, DenseKind kind, uint32_t flags,
                         const SmallFactors& factors, double* norm) {
  if (!prefers(context, Route::getrf_small, true)) return false;
  take(context, Route::getrf_small);
  const DType dtype = matrix.dtype;
  const int64_t order = factors.order;
  const bool is_lu = kind == DenseKind::lu;
  const auto& kernels = kernels::small_dense_kernels(context.isa(), dtype, order);
  Tile given = tile_of(matrix);
  if (kind == DenseKind::cholesky_of_lower) std::swap(given.row_step, given.column_step);
  const auto [least, largest] = (is_lu ? kernels.getrf : kernels.potrf)(given, factors, norm);
  Magnitudes sizes{least, largest};
  if (norm != nullptr) sizes.include(*norm);
  if (!sizes.lie_within(kernels::largest_moderate(dtype))) return false;
  const Criteria criteria = criteria_for(dtype, flags);
  return sizes.least >= screened_share(criteria, order, order) * sizes.greatest ||
         passes_examination(context, matrix, kind, criteria, factors);
}

bool try_small_getrs(Context& context, const SmallFactors& factors, const View& rhs,
                     const View& result, bool adjoint) {
  if (!prefers(context, Route::getrs_small, true)) return false;
  take(context, Route::getrs_small);
  const int64_t columns = rhs.rank() > 1 ? rhs.shape[1] : 1;
  const bool as_trsm = columns > kMostGemvColumns;
  const kernels::SmallSolve solve{tile_of(rhs), tile_of(result), columns, adjoint, as_trsm};
  if (!try_substitution(context, rhs.dtype, factors, solve))
    solve_and_repair(context, factors, solve, result);
  return true;
}

// Not inlined, so that the long way does not pay for its stack frame.
[[gnu::noinline]] bool try_small_gesv(Context& context, const View& matrix, const View& rhs,
                                      uint32_t flags, const View& result) {
  SquareMemory elements;
  std::array<int64_t, kLargestSmallOrder> pivots;
  const SmallFactors factors{elements.bytes.data(), matrix.shape[0], pivots.data()};
  return try_small_factoring(context, matrix, DenseKind::lu, flags, factors, nullptr) &&
         try_small_getrs(context, factors, rhs, result, (flags & TSR_ADJOINT) != 0);
}

bool try_small_inverse(Context& context, const View& matrix, uint32_t flags, const View& result) {
  static constexpr std::array<int64_t, 2> kStrides{-1, 1};
  const void* one = &kOneAmongZeros<double>[kLargestSmallOrder];
  if (matrix.dtype == DType::float32) one = &kOneAmongZeros<float>[kLargestSmallOrder];
  const View identity{static_cast<std::byte*>(const_cast<void*>(one)), matrix.dtype, matrix.shape,
                      kStrides};
  return try_small_gesv(context, matrix, identity, flags, result);
}

}  // namespace tensor::linalg
