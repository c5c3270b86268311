#pragma once

// Triangular solves for batches, on any number of threads. A dense triangle is a band that fills
// it, so trsv, trsm and tbsv are one family.

#include <algorithm>
#include <array>

#include "core/layout.h"
#include "iter/batch.h"
#include "linalg/blas/triangle.h"
#include "linalg/route.h"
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
    Triangle turned = first;
    turned.elements = first.elements.transposed();
    turned.pivoting = first.pivoting.adjoint();
    return {turned, !upper, !conjugated, batch};
  }
};

// A solve with every triangle, none of which has a zero pivot. `solution` is [..., N, M] and not
// empty. The other two broadcast to it and do not overlap it, unless `rhs` is exactly it.
class Trsm {
 public:
  Trsm(Context& context, const Triangles& triangles, const View& rhs, const View& solution,
       DType computed);

  // It takes its own memory unless some is lent, which starts on a cache line. Nothing is written
  // if this throws, unless it was cancelled.
  void run(std::byte* lent = nullptr) const;
  size_t scratch_bytes() const;

 private:
  Route choose_route() const;
  template <class Use>
  auto with_method(const Use& use) const;

  Context& context_;
  const Triangles& triangles_;
  View rhs_;  // these two have only the batch axes
  View solution_;
  DType computed_;
  TrsmProblem first_;
  Batch batch_;
  Route route_;
};

// Solves with `first` and then with `second`, in the solution's dtype. It takes its memory when it
// is made, so a caller may fill `rhs` after that.
class TrsmPair {
 public:
  TrsmPair(Context& context, const Triangles& first, const Triangles& second, const View& rhs,
           const View& solution)
      : context_(context),
        solves_{Trsm(context, first, rhs, solution, solution.dtype),
                Trsm(context, second, solution, solution, solution.dtype)},
        scratch_(context.heap(), std::max(solves_[0].scratch_bytes(), solves_[1].scratch_bytes())) {
  }

  // As a loop of one worker, so that each solve reports its half.
  void run() const {
    context_.parallel_for({2, 1}, [&](Range some, int /*worker*/) {
      for (int64_t i = some.begin; i < some.end; ++i) solves_[i].run(scratch_.of());
    });
  }

 private:
  Context& context_;
  std::array<Trsm, 2> solves_;
  Scratch scratch_;
};

}  // namespace tensor::linalg
