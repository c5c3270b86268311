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
  unstable,             // elements grew past what even equilibration can make up for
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

// The screen clears a matrix in range whose pivots are at least this share of its largest element.
double screened_share(const Criteria& criteria, int64_t order, int64_t width);

// Rows whose sizes are within this ratio are alike, and lose little to each other in elimination.
inline constexpr double kLikeRows = 256;

// Whether U's pivots and elements are far enough from the ends of the range, and from each other,
// that nothing which mattered overflowed or underflowed.
inline bool is_in_range(const Magnitudes& sizes, DType dtype) {
  const double moderate = kernels::largest_moderate(dtype);
  return sizes.lie_within(moderate * moderate * moderate) &&
         sizes.greatest / (moderate * moderate) <= sizes.least;
}

// The verdict on one matrix that the screen did not clear, in time proportional to its elements.
Finding examine(const Context& context, const Bands& matrix, const TriangularFactors& factors,
                const Criteria& criteria, std::byte* scratch);
size_t examination_bytes(const TriangularFactors& factors);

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
