#pragma once

// Blocked LU and Cholesky of one matrix with contiguous rows, in place, with the results that
// kernels/linalg/dense.h describes. Nearly all the arithmetic is in gemm. The size of the team does
// not change the bits.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "iter/batch.h"
#include "kernels/linalg/dense.h"
#include "linalg/blas/gemm_routes.h"
#include "linalg/blas/trsm_routes.h"

namespace tensor::linalg {

// Deep enough for gemm to outweigh its passes over the rest of the matrix.
inline constexpr int64_t kBlockSteps = 8 * kernels::kPanelSteps;

// After each panel, finished steps are applied to as many later ones. The counts run 1, 2, 1, 4...
// panels, as in a recursive factorisation; a whole block is applied to all that is left.
struct TrailingUpdate {
  TrailingUpdate(int64_t done, int64_t order)
      : finished{done - std::min(done & -done, kBlockSteps), done},
        next{done,
             finished.size() == kBlockSteps ? order : std::min(done + finished.size(), order)} {}

  Range finished;
  Range next;
};

// Calls body(a part of `length`, scratch) on as much of the team as `terms` of a gemm are worth.
template <class Body>
void share_update(const Team& team, const GemmShape& terms, int64_t size, int64_t length,
                  int64_t parts_each, const Body& body) {
  const Team some = team.worth(static_cast<double>(terms.rows * terms.columns) *
                               static_cast<double>(terms.depth * size) * kNanosecondsPerTermByte);
  if (some.workers == 1) return body(Range{0, length}, team.scratch);
  const int64_t each = part_length(length, some.workers * parts_each, kColumnGrain);
  some.for_each(ceil_divide(length, each), [&](Range parts, std::byte* scratch) {
    body(Range{parts.begin * each, std::min(parts.end * each, length)}, scratch);
  });
}

// Swaps two runs of bytes that do not overlap.
inline void swap_bytes(std::byte* __restrict a, std::byte* __restrict b, int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::swap(a[i], b[i]);
}

class Getrf {
 public:
  Getrf(const Context& context, DType dtype, int64_t order);

  size_t scratch_bytes() const;
  void run(const Team& team, const Tile& matrix, int64_t* pivots) const;

 private:
  void factor_panel(const Tile& matrix, Range steps, int64_t* pivots, std::byte* scratch) const;

  const kernels::DenseKernels& kernels_;
  int64_t order_;
  int64_t size_;
  TrsmContext trsm_;
  PackedGemm gemm_;
};

class Potrf {
 public:
  Potrf(const Context& context, DType dtype, int64_t order);

  size_t scratch_bytes() const { return order_ > kernels::kPanelSteps ? gemm_.scratch_bytes() : 0; }
  void run(const Team& team, const Tile& matrix, int64_t* /*pivots*/) const;

 private:
  const kernels::DenseKernels& kernels_;
  int64_t order_;
  Mover copy_;
  Mover conjugate_;
  PackedGemm gemm_;
};

}  // namespace tensor::linalg
