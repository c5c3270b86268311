#pragma once

// gtsv: elimination with partial pivoting in a tridiagonal system and its one right-hand side.

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// Contiguous arrays. Each element is a run with one value for each of the kernels' systems.
struct GtsvArrays {
  std::byte* lower;  // [i] is A[i + 1, i], and becomes U[i, i + 2]
  std::byte* main;
  std::byte* upper;  // [i] is A[i, i + 1]
  std::byte* x;
};

// Memory to ask for ahead of its use: a run's bytes at start + row * advance. Prefetchers keep up
// only with addresses that rise steadily, which is not the order in which a group reads them.
struct PrefetchStream {
  uintptr_t start;
  int64_t advance;
};

// The operands of a whole group, as [row, system] with contiguous rows. Kernels that are given them
// transpose them on the way, in the time that the chain of divisions leaves idle.
struct GtsvOperands {
  static constexpr int64_t kFewestRows = 9;

  std::array<Tile, 4> inputs;  // in the order of GtsvArrays
  Tile solution;
  std::array<PrefetchStream, 4> next_inputs;
  PrefetchStream next_solution;
};

// What lets elimination vouch for a system: all values are moderate, and each row stays between two
// multiples of its scale, which is the larger of its last two elements as given.
struct PivotScreen {
  double least_share;
  double most_growth;
  std::byte* scales;  // a run that carries the active rows' from call to call
  bool is_resumed;    // and then the first row is not one as given, and has been screened
};

// With operands, `count` is the order.
struct GtsvVariant {
  using Eliminate = bool (*)(const GtsvArrays& rows, int64_t count, int64_t systems,
                             const PivotScreen& screen, const GtsvOperands* operands);

  bool takes_operands() const { return is_even != nullptr; }

  // Finishes `count` rows and updates the next one. Returns whether the first `systems` passed the
  // screen.
  Eliminate eliminate;

  // Solves `count` finished rows, last first. The two values after them are solved, or zeros.
  void (*substitute)(const GtsvArrays& rows, int64_t count, const GtsvOperands* operands);

  int64_t systems;

  // The rest are only for kernels that take operands. This one returns false.
  Eliminate eliminate_unscreened = nullptr;

  // Whether each system's finished rows are all of one scale, which is as good as the screen and
  // costs much less.
  bool (*is_even)(const GtsvArrays& rows, int64_t order, const PivotScreen& screen) = nullptr;
};

struct GtsvKernels {
  GtsvVariant single;
  GtsvVariant interleaved;
};

// For float32, float64, complex64 and complex128.
const GtsvKernels& gtsv_kernels(Isa isa, DType dtype);

}  // namespace tensor::kernels
