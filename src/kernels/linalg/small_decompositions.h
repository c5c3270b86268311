#pragma once

// QR, eigh, the SVD and the pseudoinverse of small matrices, one in each lane. No lane's result
// depends on the others.

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// A vector's sign is set by the first element whose square is at least this share of the largest.
inline constexpr double kTiedSquares = 0.998;

enum class SmallStatus : uint8_t { done, not_finite, not_converged, overflowed };

// Matrices are row-major, and each element is a run with a value for every lane.
struct SmallGroup {
  int64_t rows;
  int64_t columns;
  int64_t used;  // lanes
  const std::byte* matrix;
  std::byte* work;  // two squares of the longer side, one of the shorter, and two of its rows
  SmallStatus* statuses;

  // Null ones are not wanted.
  std::byte* left;  // Q, U, eigenvectors or the pseudoinverse
  std::byte* values;
  std::byte* right;  // R or Vh

  bool full;         // for qr and svd
  bool upper;        // for eigh
  Range wanted;      // likewise
  bool relative;     // for svd: the values may share a factor
  double tolerance;  // for pinv
};

struct SmallDecompositionKernels {
  using Kernel = void (*)(const SmallGroup& group);

  Kernel qr;
  Kernel eigh;
  Kernel svd;
  Kernel pinv;
  int64_t lanes;
};

const SmallDecompositionKernels& small_decomposition_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
