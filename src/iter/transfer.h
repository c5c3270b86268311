#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/layout.h"
#include "runtime/context.h"

namespace tensor {

// Broadcasts and casts `source` to `result`, which it does not overlap unless it is exactly there.
void transfer(Context& context, const View& source, const View& result);

// Transfers that fill one result between them, and report their progress as one.
class Assembly {
 public:
  Assembly(Context& context, const View& result)
      : context_(context), elements_(std::max<int64_t>(result.size(), 1)) {}

  void transfer(const View& source, const View& part);

 private:
  Context& context_;
  int64_t elements_;
  int64_t done_ = 0;
};

// Copy the elements at a range of row-major positions to or from packed memory of the same dtype.
// They run on the calling thread and neither allocate nor throw, so workers may call them.
void pack_elements(Isa isa, const View& x, Range positions, void* packed);
void unpack_elements(Isa isa, const void* packed, Range positions, const View& x);

}  // namespace tensor
