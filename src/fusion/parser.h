#pragma once

#include <span>
#include <string_view>

#include "fusion/expression.h"
#include "runtime/heap.h"

namespace tensor::fusion {

// Throws TSR_BAD_FORMAT with the place of a mistake, or TSR_LIMIT_EXCEEDED.
Expression parse(Heap& heap, const char* source, std::span<const char* const> names);

}  // namespace tensor::fusion
