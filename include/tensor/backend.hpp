// Which backend a call would use.
#pragma once

#include "dense.hpp"

namespace tsr {

/// That of an elementwise operation or, given `result`, of its `_into` form.
[[nodiscard]] inline Backend binary_backend(BinaryOp op, const Tensor& a, const Tensor& b,
                                            OptionalTensor result = {}, ContextRef context = {}) {
  tsr_backend backend = 0;
  check(tsr_binary_backend(context.get(), static_cast<tsr_binary_op>(op), a.get(), b.get(),
                           result.get(), &backend));
  return static_cast<Backend>(backend);
}

/// That of `matmul` or, given `result`, of `matmul_into`. The two backends round differently.
[[nodiscard]] inline Backend matmul_backend(const Tensor& a, const Tensor& b,
                                            OptionalTensor result = {}, MatrixFlag flags = {},
                                            ContextRef context = {}) {
  tsr_backend backend = 0;
  check(tsr_matmul_backend(context.get(), a.get(), b.get(), static_cast<std::uint32_t>(flags),
                           result.get(), &backend));
  return static_cast<Backend>(backend);
}

}  // namespace tsr
