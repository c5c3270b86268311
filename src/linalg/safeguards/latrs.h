#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/safeguards/triangular_factors.h"
#include "runtime/context.h"
#include "runtime/scratch.h"

namespace tensor::linalg {

// Whether every pivot lies within kernels::largest_moderate and its reciprocal. A factoring vouches
// for the size of its other elements too.
enum class PivotRange : bool { extreme, moderate };

// Made before a solve, this afterwards finds the columns that overflowed or underflowed on the way,
// and solves them again. Where LAPACK's latrs scales a column, each element gets its own exponent.
class RangeGuard {
 public:
  // Up to this order, a column is solved again on the stack.
  static constexpr int64_t kLongestOnStack = 128;

  // `solution` is [..., N, M] and not empty. `rhs` is exactly it or apart from it.
  RangeGuard(Context& context, const TriangularFactors& factors, PivotRange pivot_range,
             const View& rhs, const View& solution, DType computed);

  void repair() const;

 private:
  int64_t bytes_to_keep() const;
  int64_t vector_bytes() const;
  int64_t reserved_bytes() const;
  bool left_the_range(const Tile& column, double least_pivot) const;
  template <class Wide>
  void solve_again(const TriangularFactors& matrix, const Tile& rhs, const Tile& solution) const;

  Context& context_;
  const TriangularFactors& factors_;
  PivotRange pivot_range_;
  const View& rhs_;
  const View& solution_;
  DType computed_;
  int64_t kept_bytes_;  // of a right-hand side that the solve overwrites
  SideScratch scratch_;
};

bool may_have_overflowed(const Context& context, const TriangularFactors& factors,
                         const View& solution);

// Calls solve() under a RangeGuard.
template <class Solve>
void solve_in_range(Context& context, const TriangularFactors& factors, PivotRange pivot_range,
                    const View& rhs, const View& solution, DType computed, const Solve& solve) {
  // A short call leaves making its guard until it is needed, as that then takes no memory.
  if (pivot_range == PivotRange::moderate && rhs.data != solution.data &&
      factors.order() <= RangeGuard::kLongestOnStack) {
    solve();
    if (may_have_overflowed(context, factors, solution))
      RangeGuard(context, factors, pivot_range, rhs, solution, computed).repair();
    return;
  }
  const RangeGuard guard(context, factors, pivot_range, rhs, solution, computed);
  solve();
  guard.repair();
}

}  // namespace tensor::linalg
