#pragma once

#include <cstdint>

#include "core/dtype.h"
#include "iter/mover.h"
#include "kernels/linalg/packed_tbsm.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The row swaps between the steps of a banded LU's L.
struct Pivoting {
  // Within each step. The adjoint takes the steps backwards.
  enum class When : uint8_t { never, first, last };

  Pivoting adjoint() const {
    if (when == When::never) return *this;
    return {when == When::first ? When::last : When::first, offset};
  }

  When when = When::never;
  int64_t offset = 0;  // in bytes, from a step's diagonal element to the distance of its swap
};

// The part of a square matrix on its diagonal and up to `bandwidth` places to one side. In every
// band layout, as in a dense matrix, an element's address is linear in its row and column;
// addresses outside the triangle mean nothing.
struct Triangle {
  Tile elements;
  int64_t order;
  int64_t bandwidth;  // less than the order
  bool unit_diagonal;
  Pivoting pivoting = {};
  bool has_margins = false;  // whether unpacked kernels may read beyond its columns

  bool is_full() const { return bandwidth == order - 1; }

  // Of a lower triangle: element [offset, i] is the triangle's [i, i - offset].
  Tile by_diagonals() const {
    return {elements.start, -elements.column_step, elements.row_step + elements.column_step};
  }
};

// L x = rhs, for a lower triangle. The solution is exactly the right-hand side or apart from it.
struct TrsmProblem {
  Triangle lower;
  Tile rhs;
  Tile solution;
  int64_t columns;
  // In an interleaved batch each column has its own triangle, this many bytes after the last.
  int64_t triangle_step = 0;

  TrsmProblem part(Range some) const {
    return {lower, rhs.corner(0, some.begin), solution.corner(0, some.begin), some.size()};
  }
};

// The kernels for one call.
struct TrsmContext {
  // For operands that all have the computed dtype, until a mover is replaced.
  TrsmContext(const Context& call, DType dtype)
      : context(call),
        computed(dtype),
        kernels(kernels::packed_tbsm_kernels(call.isa(), dtype)),
        copy(call.isa(), dtype, dtype) {}

  int64_t size() const { return size_of(computed); }

  const Context& context;
  DType computed;
  const kernels::PackedTbsmKernels& kernels;
  Mover copy;
  Mover read_triangle = copy;
  Mover read_rhs = copy;
  Mover write_solution = copy;
};

}  // namespace tensor::linalg
