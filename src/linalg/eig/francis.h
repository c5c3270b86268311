#pragma once

// Francis's double-shift QR algorithm on a Hessenberg matrix whose largest part is near 1, and the
// changes to its Schur form. A real Schur form keeps a block of order 2 for each pair of complex
// eigenvalues.

#include <array>
#include <complex>
#include <cstdint>

#include "linalg/workspace/blas.h"

namespace tensor::linalg {

using Eigenvalue = std::complex<double>;

// For a real matrix they are both real, or each other's conjugates.
using ShiftPair = std::array<Eigenvalue, 2>;

// Of a block [a b; c d].
struct BlockSpectrum {
  BlockSpectrum(Eigenvalue a, Eigenvalue b, Eigenvalue c, Eigenvalue d);

  ShiftPair values;  // the second is the nearer to d
  Eigenvalue lead;   // the first's eigenvector is (lead, c)
};

// Solves a system of order up to 4 with complete pivoting, and raises small pivots to
// `least_pivot`. The matrix is by rows, each followed by its right-hand side.
template <class T>
std::array<T, 4> solve_tiny(std::array<std::array<T, 5>, 4>& system, int order, double least_pivot);

// Similarity transformations of h, which z's columns follow.
template <class T>
struct Francis {
  // The block of order 2 from this row.
  BlockSpectrum block_at(int64_t row) const;

  // How many rows the diagonal block has that ends before this row, or starts at it.
  int64_t order_before(int64_t end) const { return end > 1 && h(end - 1, end - 2) != T(0) ? 2 : 1; }
  int64_t order_at(int64_t row) const {
    return row + 1 < h.rows && h(row + 1, row) != T(0) ? 2 : 1;
  }

  // Where the unreduced block that ends before this row begins. It zeroes the element that parts it
  // from the one above. A `lenient` test is relative to the whole matrix, and not its neighbours.
  int64_t find_split(int64_t end, bool lenient) const;

  // Shifts that break a cycle, from the rows before `end`.
  ShiftPair exceptional_shifts(int64_t end, int64_t begin) const;

  // One step of a bulge's way down the active block, from `row`. Only these rows of z are not zero.
  void chase(Range active, int64_t row, const ShiftPair& shifts, Range z_rows) const;

  // Triangularises a block of order 2, unless it is real and its eigenvalues are not.
  void split_block(int64_t row) const;

  // Exchanges neighbouring blocks. It declines where that would not be accurate.
  bool swap_blocks(int64_t row, int64_t upper, int64_t lower) const;

  // lahqr: finds the whole Schur form, or if z has no rows only its diagonal blocks. False unless
  // it converges.
  bool reduce(const Context& context);

  const kernels::ColumnKernels<T>& kernels;
  Matrix<T> h;
  Range window;  // the first row of h that is changed, and the end of its columns that are
  Matrix<T> z;
  int64_t z_offset = 0;  // the column of h that z's first belongs to

 private:
  void apply(const kernels::ShortReflector<T>& reflector, int64_t row, int64_t first_column,
             int64_t rows_end, Range z_rows) const;
};

}  // namespace tensor::linalg
