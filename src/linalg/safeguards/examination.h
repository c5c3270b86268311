#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/safeguards/magnitudes.h"
#include "linalg/safeguards/singularity.h"

namespace tensor::linalg {

// Whether U's pivots and elements are far enough from the ends of the range, and from each other,
// that nothing which mattered overflowed or underflowed.
inline bool is_in_range(const Magnitudes& sizes, DType dtype) {
  const double moderate = kernels::largest_moderate(dtype);
  return sizes.lie_within(moderate * moderate * moderate) &&
         sizes.greatest / (moderate * moderate) <= sizes.least;
}

size_t examination_bytes(const TriangularFactors& factors);

// The verdict on one matrix, whose factors lie at `offset`. It takes time in proportion to the
// elements.
Finding examine(const Context& context, const Bands& matrix, const TriangularFactors& factors,
                int64_t offset, const Criteria& criteria, std::byte* scratch);

}  // namespace tensor::linalg
