#include "kernels/stream.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/stream.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void stream_lines(const std::byte* from, std::byte* to, int64_t bytes) {
  const hn::ScalableTag<uint8_t> d;
  for (int64_t at = 0; at < bytes; at += hn::MaxLanes(d)) {
    hn::Stream(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + at)), d,
               reinterpret_cast<uint8_t*>(to + at));
  }
}

}  // namespace

StreamKernel find_stream() { return stream_lines; }
#else
// Arm cores notice a run of whole lines by themselves.
StreamKernel find_stream() { return nullptr; }
#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

StreamKernel stream_kernel(Isa isa) { return TENSOR_DISPATCH(isa, find_stream)(); }

void finish_streaming() { hwy::FlushStream(); }

}  // namespace tensor::kernels
#endif
