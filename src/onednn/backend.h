#pragma once

#include <tensor.h>

#include "core/layout.h"
#include "runtime/context.h"

namespace tensor::onednn {

// Whether the result was made for this call or given by the host.
enum class Destination : bool { allocated, given };

// For both, the operands broadcast to the result, and are exactly it or do not overlap it.

// Whether try_binary would take the call. A result that is yet to be allocated has null data.
bool takes_binary(Context& context, tsr_binary_op op, const View& a, const View& b,
                  const View& result, Destination destination);

// Runs the call in oneDNN if the context's backend and the routing rule choose that. After false,
// the operands are unchanged and the caller runs its own kernels.
bool try_binary(Context& context, tsr_binary_op op, const View& a, const View& b,
                const View& result, Destination destination);

}  // namespace tensor::onednn
