#pragma once

// Inverse iteration on a Hessenberg matrix whose largest part is near 1, in O(n) memory.

#include <cstdint>

#include "linalg/eig/francis.h"

namespace tensor::linalg {

template <class T>
class Hsein {
 public:
  Hsein(Arena& arena, int64_t order)
      : x(arena.take<Eigenvalue>(order)),
        carried_(arena.take<Eigenvalue>(order)),
        multipliers_(arena.take<Eigenvalue>(order)),
        swaps_(arena.take<bool>(order)) {}

  // Solves (H - value) x = b, for a b that the seed picks. Returns x's residual if it had length 1.
  double run(const Context& context, const Matrix<T>& h, Eigenvalue value, uint64_t seed) const;

  Eigenvalue* x;

 private:
  Eigenvalue* carried_;
  Eigenvalue* multipliers_;
  bool* swaps_;
};

}  // namespace tensor::linalg
