#pragma once

#include <cstdint>

#include "core/layout.h"

namespace tensor {

// Whether two views may have a byte in common. False is certain.
bool may_overlap(const View& a, const View& b);

// Whether `operand`, broadcast to the shape of `result`, has each element exactly where `result`
// has.
bool aliases_exactly(const View& operand, const View& result);

// Whether two indices name the same address. A layout too tangled to decide quickly counts as one.
bool overlaps_itself(const View& x);

}  // namespace tensor
