#pragma once

// gemm for batches, on any number of threads.

#include <array>
#include <cstdint>

#include "iter/batch.h"
#include "linalg/blas/gemm_routes.h"
#include "runtime/context.h"

namespace tensor::linalg {

struct GemmBatch {
  // Takes the batch axes of each matrix of `problem`. Products that share an operand become one,
  // where strides allow.
  GemmBatch(const GemmProblem& problem, const View& lefts, const View& rights, const View& results,
            int64_t segment_count);

  std::array<const View*, 3> operands() const { return {&left, &right, &result}; }

  // For a cursor that is bound to the operands.
  GemmProblem at(const Cursor<3>& cursor) const {
    GemmProblem problem = first;
    problem.left.elements.start += cursor.offset(0);
    problem.right.elements.start += cursor.offset(1);
    problem.result.start += cursor.offset(2);
    return problem;
  }

  GemmProblem first;
  View left;
  View right;
  View result;
  Batch entries;
  // If there are several, the result is row-major and is followed by room for each other one's.
  int64_t segments;
};

// How many segments to cut the depth into, for a result of so many elements in all.
int64_t depth_segments(const Context& context, int64_t depth, int64_t elements, DType computed);

// Whether the context's backend and the routing rule choose oneDNN.
bool suits_onednn(const Context& context, const GemmBatch& batch);

// Assigns the products. If it throws, but for a cancellation, it has written nothing to a result of
// one segment.
void gemm(Context& context, const GemmBatch& batch);

}  // namespace tensor::linalg
