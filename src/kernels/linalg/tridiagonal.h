#pragma once

// Elimination with partial pivoting in a tridiagonal system and its one right-hand side.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Contiguous arrays. Each element is a run with one value for each of the kernels' systems.
struct TridiagonalRows {
  std::byte* lower;  // [i] is A[i + 1, i], and becomes U[i, i + 2]
  std::byte* main;
  std::byte* upper;  // [i] is A[i, i + 1]
  std::byte* x;
};

struct TridiagonalSolver {
  // Finishes `count` rows and updates the next one. Returns whether one of the first `systems` met
  // a zero pivot.
  bool (*eliminate)(const TridiagonalRows& rows, int64_t count, int64_t systems);

  // Solves `count` finished rows, last first. The two values after them are solved, or zeros.
  void (*substitute)(const TridiagonalRows& rows, int64_t count);

  int64_t systems;
};

struct TridiagonalKernels {
  TridiagonalSolver single;
  TridiagonalSolver group;
};

// For float32, float64, complex64 and complex128.
const TridiagonalKernels& tridiagonal_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
