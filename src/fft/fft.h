#pragma once

#include <tensor.h>

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor::fft {

// The arguments of tsr_fft, unchecked.
struct Request {
  tsr_fft_kind kind;
  int64_t length;
  int32_t axis;
  uint32_t flags;
};

Ref<Tensor> transform(Context& context, const Request& request, const Tensor& x);
void transform_into(Context& context, const Request& request, const Tensor& x, Tensor& result);

}  // namespace tensor::fft
