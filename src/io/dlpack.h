#pragma once

// Sharing memory with other array libraries.

#include <tensor.h>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/heap.h"

namespace tensor::io {

// Both take `managed` over, unless they throw.
Ref<Tensor> from_dlpack(Heap& heap, DLManagedTensor& managed);
Ref<Tensor> from_dlpack(Heap& heap, DLManagedTensorVersioned& managed);

DLManagedTensor* to_dlpack(const Tensor& x);
DLManagedTensorVersioned* to_dlpack_versioned(const Tensor& x);

}  // namespace tensor::io
