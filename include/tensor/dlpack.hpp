// Both directions share memory. The structs are those of <dlpack/dlpack.h>, which this does not
// need.
#pragma once

#include "dense.hpp"

namespace tsr {

/// Takes `managed` over, unless it throws. Its deleter runs when the last view goes.
[[nodiscard]] inline Tensor from_dlpack(DLManagedTensor* managed, ContextRef context = {}) {
  tsr_tensor* out = nullptr;
  check(tsr_from_dlpack(context.get(), managed, &out));
  return Tensor::adopt(out);
}

/// The same for DLPack 1, whose read-only flag is honoured.
[[nodiscard]] inline Tensor from_dlpack(DLManagedTensorVersioned* managed,
                                        ContextRef context = {}) {
  tsr_tensor* out = nullptr;
  check(tsr_from_dlpack_versioned(context.get(), managed, &out));
  return Tensor::adopt(out);
}

/// Exports a writable tensor, whose memory lives until the consumer calls the deleter.
[[nodiscard]] inline DLManagedTensor* to_dlpack(const Tensor& x) {
  DLManagedTensor* out = nullptr;
  check(tsr_to_dlpack(x.get(), &out));
  return out;
}

/// The same for DLPack 1, which flags a read-only tensor.
[[nodiscard]] inline DLManagedTensorVersioned* to_dlpack_versioned(const Tensor& x) {
  DLManagedTensorVersioned* out = nullptr;
  check(tsr_to_dlpack_versioned(x.get(), &out));
  return out;
}

}  // namespace tsr
