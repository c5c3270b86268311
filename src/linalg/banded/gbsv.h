#pragma once

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "linalg/banded/operand.h"
#include "linalg/route.h"

namespace tensor::linalg {

// `flags` are those for singular matrices.
Ref<Tensor> solve_banded(Context& context, const BandedOperand& matrix, const View& rhs,
                         uint32_t flags);
void solve_banded_into(Context& context, const BandedOperand& matrix, const View& rhs,
                       uint32_t flags, Tensor& result);

// `solution` is [..., N, M] and does not overlap the bands. `rhs` is exactly it or apart from it.
struct BandedSystem {
  const Bands& bands;
  View rhs;
  View solution;
  DType computed;
  uint32_t flags;
};

struct GbsvPlan {
  Route route;
  int64_t lanes = 1;
  bool guards = false;    // whether a failure in one item must leave the others' solutions be
  bool backs_up = false;  // which spares gtsv from eliminating each of them twice
};

// Factors, solves and keeps nothing.
void gbsv(Context& context, const BandedSystem& system);

// Eliminates in each matrix and its one right-hand side together. Returns false if a matrix is
// singular, or many need the safeguards that come with factors.
bool try_gtsv(Context& context, const BandedSystem& system, const GbsvPlan& plan);

}  // namespace tensor::linalg
