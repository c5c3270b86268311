#pragma once

#include "core/dtype.h"
#include "iter/loop_nest.h"
#include "linalg/blas/gemm_routes.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The first product of a batch, and the loops over the rest: their steps are those of the left
// operand, the right one and the result.
struct GemmBatch {
  GemmProblem first;
  LoopNest loops;
  DType computed;
  // Whether these belong to sums so long that adding their terms in order would drift.
  bool pairwise = false;

  // Makes one product of those that share an operand, where strides allow.
  void fold();
};

// On the built-in kernels. Nothing is written if it throws.
void gemm(Context& context, const GemmBatch& products);

// For products of floats that were assigned and overflowed somewhere. It takes no memory.
void repair_overflow(Context& context, const GemmBatch& products);

// Whether the context's backend and the routing rule choose oneDNN for these assignments.
bool suits_onednn(Context& context, const GemmBatch& products);

// For products that suit it. A tile that it fails runs on the built-in kernels.
void gemm_in_onednn(Context& context, const GemmBatch& products);

}  // namespace tensor::linalg
