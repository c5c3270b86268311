#pragma once

// Whether the factors that elimination left can be trusted. A screen of the pivots clears nearly
// every matrix at little cost, and the rest are examined.

#include <cstddef>
#include <cstdint>

#include "linalg/banded/bands.h"
#include "linalg/safeguards/latrs.h"
#include "linalg/safeguards/triangular_factors.h"
#include "runtime/scratch.h"

namespace tensor::linalg {

enum class Verdict : uint8_t {
  sound,
  zero_pivot,           // or for Cholesky, one that is not positive
  rounding_pivot,       // singular to working precision
  needs_equilibration,  // range, scaling or precision spoilt the factors, whatever the matrix is
  unstable,             // elements grew past what even a rescue can make up for
  unexamined
};

struct Finding {
  Verdict verdict : 8;
  int64_t row : 56;  // of the pivot at fault
};

struct Criteria {
  double epsilon;  // of the dtype that the caller's matrices are factored in
  bool seeks_rounding_pivots;
  bool may_equilibrate;
};

double epsilon_of(DType dtype);

// For a first factoring, in a call with these flags.
Criteria criteria_for(DType dtype, uint32_t flags);

// A pivot may be only rounding if it is below this share of its row of |L| |U|. `width` counts the
// matrix's diagonals.
double suspect_share(double epsilon, int64_t order, int64_t width);

// Rows whose sizes are within this ratio are alike, and lose little to each other in elimination.
inline constexpr double kLikeRows = 256;

class SingularityCheck {
 public:
  // `norms` is null, or the 1-norm of each matrix, which spares the screen a pass over U.
  SingularityCheck(Context& context, const Bands& matrices, const TriangularFactors& factors,
                   const double* norms, const Criteria& criteria);

  bool all_sound() const { return all_sound_; }
  PivotRange pivot_range() const { return pivot_range_; }

  // For a row-major position in the factors' batch.
  Finding operator[](int64_t position) const { return findings_.of<Finding>()[position]; }

 private:
  template <class T>
  int64_t screen(Context& context, const Bands& matrices, const TriangularFactors& factors,
                 const double* norms, const Criteria& criteria);

  SideScratch findings_;
  bool all_sound_ = true;
  PivotRange pivot_range_ = PivotRange::moderate;
};

}  // namespace tensor::linalg
