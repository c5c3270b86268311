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
  // Whether gtsv must keep from changing the solution of one item when a later one fails, and what
  // may spare it from eliminating each twice to do so.
  bool guards = false;
  bool backs_up = false;
  bool tests_dominance = false;
};

// Factors, solves and keeps nothing.
void gbsv(Context& context, const BandedSystem& system);

// Eliminates in each matrix and its one right-hand side together. Returns false if a matrix is
// singular, or many need the safeguards that come with factors.
bool try_gtsv(Context& context, const BandedSystem& system, const GbsvPlan& plan);

}  // namespace tensor::linalg
