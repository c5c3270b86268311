#pragma once

// Balancing: an exact similarity that sets apart the eigenvalues which can be read off, and makes
// each other row about as long as its column.

#include <cstdint>

#include "linalg/workspace/blas.h"

namespace tensor::linalg {

template <class T>
class Gebal {
 public:
  Gebal(Arena& arena, int64_t order)
      : sources(arena.take<int64_t>(order)),
        exponents(arena.take<int>(order)),
        counts_(arena.take<int64_t>(2 * order)) {}

  // `a` is finite, and `spare` is like it. Without `balances`, it only sets the members.
  void run(const Blas& blas, const Matrix<T>& a, const Matrix<T>& spare, bool balances) const;

  // Element i of the new matrix's eigenvector, times 2^exponents[i], is element sources[i] of the
  // old one's.
  int64_t* sources;
  int* exponents;

 private:
  Range permute(const Blas& blas, const Matrix<T>& a, const Matrix<T>& spare) const;
  bool scale(const Context& context, const Matrix<T>& a, Range core) const;

  int64_t* counts_;
};

}  // namespace tensor::linalg
