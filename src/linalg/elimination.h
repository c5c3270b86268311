#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/dense.h"
#include "linalg/product.h"
#include "linalg/sweeps.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Workers that may share the steps of one matrix, and their scratch.
struct Crew {
  Context& context;
  int workers;
  std::byte* scratch;
  size_t share;
};

// Factors one matrix with contiguous rows in place, as kernels/linalg/dense.h describes. Nearly all
// the arithmetic is in matrix products. The size of the crew does not change the bits.
class Elimination {
 public:
  Elimination(Isa isa, DType dtype, int64_t order);
  Elimination(const Elimination&) = delete;
  Elimination& operator=(const Elimination&) = delete;

  // For each worker.
  size_t scratch_bytes() const;

  void lu(const Crew& crew, const Tile& matrix, int64_t* swaps) const;
  void cholesky(const Crew& crew, const Tile& matrix) const;

 private:
  void lu_panel(const Tile& matrix, Range steps, int64_t* swaps, std::byte* scratch) const;
  void subtract(const Crew& crew, const Product& product) const;

  const kernels::DenseKernels& kernels_;
  int64_t order_;
  int64_t size_;
  Mover copy_;
  Mover conjugate_;
  Toolkit tools_;
  PackedProduct product_;
};

// Swaps two runs of bytes that do not overlap.
inline void swap_bytes(std::byte* __restrict a, std::byte* __restrict b, int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::swap(a[i], b[i]);
}

}  // namespace tensor::linalg
