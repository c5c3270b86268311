#pragma once

// Cutting a long pass into parts, with checkpoints between them.

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"
#include "runtime/context.h"

namespace tensor::linalg {

// A plain pass over this many elements is short enough to go between checkpoints.
inline constexpr int64_t kCheckedElements = 1 << 15;
// So is one over this many rows of any dense matrix that could be factored in minutes.
inline constexpr int64_t kCheckedRows = 64;

// Calls body(a part of `length`) for each part of `each` in turn, with checkpoints between them.
template <class Body>
void for_each_part(const Context& context, int64_t length, int64_t each, const Body& body) {
  for (int64_t first = 0; first < length; first += each) {
    if (first > 0) context.checkpoint(first, length);
    body(Range{first, first + std::min(each, length - first)});
  }
}

}  // namespace tensor::linalg
