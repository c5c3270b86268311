#pragma once

#include <cstdint>
#include <functional>

#include "linalg/safeguards/triangular_factors.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Whether every pivot lies within kernels::largest_moderate and its reciprocal. A factoring vouches
// for the size of its other elements too.
enum class PivotRange : bool { extreme, moderate };

// Up to this order, a column is solved again on the stack.
inline constexpr int64_t kLongestOnStack = 128;

// Calls solve(), then finds the columns that overflowed or underflowed on the way and solves them
// again. Where LAPACK's latrs scales a column, each element here gets an exponent of its own.
// `solution` is [..., N, M] and not empty. `rhs` is exactly it or apart from it.
void solve_guarded(Context& context, const TriangularFactors& factors, PivotRange pivot_range,
                   const View& rhs, const View& solution, DType computed,
                   const std::function<void()>& solve);

bool may_have_overflowed(const Context& context, const TriangularFactors& factors,
                         const View& solution);

// The same, but a short call sets up the guard only if it is needed, as that then takes no memory.
template <class Solve>
void solve_in_range(Context& context, const TriangularFactors& factors, PivotRange pivot_range,
                    const View& rhs, const View& solution, DType computed, const Solve& solve) {
  if (pivot_range == PivotRange::extreme || rhs.data == solution.data ||
      factors.order() > kLongestOnStack) {
    return solve_guarded(context, factors, pivot_range, rhs, solution, computed, std::cref(solve));
  }
  solve();
  if (may_have_overflowed(context, factors, solution)) {
    solve_guarded(context, factors, pivot_range, rhs, solution, computed, [] {});
  }
}

}  // namespace tensor::linalg
