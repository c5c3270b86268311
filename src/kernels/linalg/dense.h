#pragma once

// The unblocked steps of dense LU and Cholesky. A pivot is the largest element of its column, by
// |re| + |im| as in LAPACK, or a NaN. A zero pivot stays on the diagonal and eliminates nothing.
// Cholesky reads the upper triangle, leaves U there and its adjoint below, and puts 0 in place of
// the root of a pivot that is not positive.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// The most steps that one call takes.
inline constexpr int64_t kPanelSteps = 16;

// Each column of an LU panel is followed by this many zeros, which is a whole vector anywhere.
inline constexpr int64_t kPanelPadding = 16;

// In an interleaved batch, each element of a tile is a run with one value for each matrix.
struct InterleavedFactors {
  Tile elements;
  int64_t order;
  std::byte* pivots;  // a run of real numbers for each step; null for Cholesky
};

struct DenseKernels {
  // The panel is no wider than it is tall, and its columns are contiguous. Rows are swapped within
  // it.
  void (*getf2)(const Tile& panel, int64_t rows, int64_t steps, int64_t* pivots);

  // The top rows of a matrix, which are contiguous. It stops with false at a pivot that is not
  // positive.
  bool (*potf2)(const Tile& top, int64_t steps, int64_t columns);

  // Solves in place with a small triangle, for one contiguous vector.
  void (*trsv)(const Tile& triangle, int64_t order, bool upper, bool unit, std::byte* x);

  void (*getrf_interleaved)(const InterleavedFactors& group);
  void (*potrf_interleaved)(const InterleavedFactors& group);

  // Solves in place. For an adjoint solve, the elements are the adjoint of the factors.
  void (*getrs_interleaved)(const InterleavedFactors& group, bool adjoint, const Tile& x,
                            int64_t columns);
  int64_t lanes;  // the matrices in an interleaved batch
};

// For float32, float64, complex64 and complex128.
const DenseKernels& dense_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
