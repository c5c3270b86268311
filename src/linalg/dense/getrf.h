#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/linalg/dense.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/blas/trsm_routes.h"
#include "linalg/parts.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The parts of a triangle differ in cost, so each worker takes several.
inline constexpr int64_t kTrianglePartsEach = 4;

// Workers that may share the steps of one matrix, and their scratch.
struct Crew {
  // Calls body(a part of `length`, scratch) on as many workers as `bytes` of terms are worth.
  template <class Body>
  void share_out(int64_t length, int64_t parts_each, double bytes, const Body& body) const {
    const int used =
        workers == 1 ? 1 : context.split(workers, bytes * kNanosecondsPerTermByte).workers;
    if (used == 1) return body(Range{0, length}, scratch);
    const int64_t each = part_length(length, used * parts_each, kColumnGrain);
    context.parallel_for({ceil_divide(length, each), used}, [&](Range parts, int worker) {
      body(Range{parts.begin * each, std::min(parts.end * each, length)}, scratch + worker * share);
    });
  }

  Context& context;
  int workers;
  std::byte* scratch;
  size_t share;
};

// Factors one matrix with contiguous rows in place, as kernels/linalg/dense.h describes. Nearly all
// the arithmetic is in matrix products. The size of the crew does not change the bits.
class BlockedFactorization {
 public:
  BlockedFactorization(const Context& context, DType dtype, int64_t order);
  BlockedFactorization(const BlockedFactorization&) = delete;
  BlockedFactorization& operator=(const BlockedFactorization&) = delete;

  // For each worker.
  size_t scratch_bytes() const;

  void lu(const Crew& crew, const Tile& matrix, int64_t* pivots) const;
  void cholesky(const Crew& crew, const Tile& matrix) const;

 private:
  void lu_panel(const Tile& matrix, Range steps, int64_t* pivots, std::byte* scratch) const;
  void subtract(const Crew& crew, const GemmProblem& product) const;

  const kernels::DenseKernels& kernels_;
  int64_t order_;
  int64_t size_;
  Mover copy_;
  Mover conjugate_;
  TrsmContext tools_;
  PackedGemm product_;
};

// Swaps two runs of bytes that do not overlap.
inline void swap_bytes(std::byte* __restrict a, std::byte* __restrict b, int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::swap(a[i], b[i]);
}

}  // namespace tensor::linalg
