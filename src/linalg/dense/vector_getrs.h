#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/dense.h"
#include "kernels/linalg/gemm.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Up to this many right-hand sides, reading a matrix for each costs less than packing it once.
inline constexpr int64_t kMostGemvColumns = 4;

// Solves in place for one contiguous vector. It reads the factors once and where they lie, mostly
// in gemv. For an adjoint solve, the caller conjugates the vector on its way in and out.
class VectorGetrs {
 public:
  // The triangles on the diagonal take an element at a time, so they are kept small.
  static constexpr int64_t kBlock = 8;

  VectorGetrs(const Context& context, DType dtype, int64_t order, bool adjoint)
      : context_(context),
        dense_(kernels::dense_kernels(context.isa(), dtype)),
        gemm_(kernels::gemm_kernels(context.isa(), dtype)),
        order_(order),
        size_(size_of(dtype)),
        adjoint_(adjoint) {}

  // `pivots` is null for Cholesky.
  void run(const kernels::Tile& factors, const int64_t* pivots, std::byte* x) const;

 private:
  void trsv(const kernels::Tile& matrix, bool upper, bool unit, const kernels::Tile& x) const;

  const Context& context_;
  const kernels::DenseKernels& dense_;
  const kernels::GemmKernels& gemm_;
  int64_t order_;
  int64_t size_;
  bool adjoint_;
};

}  // namespace tensor::linalg
