#pragma once

// Triangular solves for batches, on any number of threads. A dense triangle is a band that fills
// it, so trsv, trsm and tbsv are one family.

#include "core/layout.h"
#include "linalg/blas/triangle.h"
#include "runtime/context.h"
#include "runtime/scratch.h"

namespace tensor::linalg {

// A triangle at each position of some batch axes.
struct Triangles {
  Triangle first;
  bool upper;
  bool conjugated;
  View batch;  // the batch axes alone, with the elements' dtype

  Triangles adjoint() const {
    const Triangle turned{first.elements.transposed(), first.order, first.bandwidth,
                          first.unit_diagonal, first.pivoting.adjoint()};
    return {turned, !upper, !conjugated, batch};
  }
};

// Solves with every triangle, none of which has a zero pivot. `solution` is [..., N, M] and not
// empty. The other two broadcast to it and do not overlap it, unless `rhs` is exactly it. Nothing
// is written if this throws, unless it was cancelled. It takes its own memory if none is lent.
void trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
          DType computed, std::byte* lent = nullptr);

// Solves with `first` and then with `second`, in the solution's dtype and on the same terms. It
// takes its memory when it is made, so a caller may fill `rhs` after that.
class TrsmPair {
 public:
  TrsmPair(Context& context, const Triangles& first, const Triangles& second, const View& rhs,
           const View& solution);
  void run() const;

 private:
  Context& context_;
  const Triangles& first_;
  const Triangles& second_;
  const View& rhs_;
  const View& solution_;
  Scratch scratch_;
};

}  // namespace tensor::linalg
