#pragma once

// Elimination with partial pivoting in a tridiagonal system and its one right-hand side.

#include <array>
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

// Operands that are wanted next, each a contiguous run for every system. They are too short for the
// processor to foresee, so a kernel for groups asks for as many rows of them as it works on.
struct Upcoming {
  const std::byte* start;
  int64_t system_step;
};

struct TridiagonalSolver {
  // Finishes `count` rows and updates the next one. Returns whether one of the first `systems` met
  // a zero pivot.
  bool (*eliminate)(const TridiagonalRows& rows, int64_t count, int64_t systems,
                    const std::array<Upcoming, 3>& upcoming);

  // Solves `count` finished rows, last first. The two values after them are solved, or zeros.
  void (*substitute)(const TridiagonalRows& rows, int64_t count,
                     const std::array<Upcoming, 2>& upcoming);

  int64_t systems;
};

struct TridiagonalKernels {
  TridiagonalSolver single;
  TridiagonalSolver group;
};

// For float32, float64, complex64 and complex128.
const TridiagonalKernels& tridiagonal_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
