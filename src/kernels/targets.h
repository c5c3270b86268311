#pragma once

// Chooses the Highway targets. A kernel file includes this, names itself in HWY_TARGET_INCLUDE,
// includes <hwy/foreach_target.h>, and is then compiled once for each.
//
// Highway is used as headers alone, because its versions share a soname but not an ABI. That rules
// out its own dispatch and its assertions, which call into the library.

#include "base/isa.h"

#define HWY_IS_DEBUG_BUILD 0
#define HWY_DISABLE_PCLMUL_AES

// One portable target for every compiler. It has one lane, and GCC 12 miscompiles the other one.
#define HWY_BROKEN_EMU128 1

#if defined(__x86_64__) && defined(TENSOR_WITHOUT_AVX2)
#define HWY_BASELINE_TARGETS HWY_SCALAR
#define HWY_DISABLED_TARGETS (~HWY_SCALAR)
#define TENSOR_DISPATCH(isa, ...) (static_cast<void>(isa), +N_SCALAR::__VA_ARGS__)
#elif defined(__x86_64__) && defined(TENSOR_WITHOUT_AVX512)
#define HWY_BASELINE_TARGETS HWY_SCALAR
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_AVX2))
#define TENSOR_DISPATCH(isa, ...) \
  ((isa) == ::tensor::Isa::avx2 ? &N_AVX2::__VA_ARGS__ : &N_SCALAR::__VA_ARGS__)
#elif defined(__x86_64__)
#define HWY_BASELINE_TARGETS HWY_SCALAR
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_AVX2 | HWY_AVX3))
#define TENSOR_DISPATCH(isa, ...)                        \
  ((isa) == ::tensor::Isa::avx512 ? &N_AVX3::__VA_ARGS__ \
   : (isa) == ::tensor::Isa::avx2 ? &N_AVX2::__VA_ARGS__ \
                                  : &N_SCALAR::__VA_ARGS__)
#else
#define HWY_COMPILE_ONLY_STATIC
// Otherwise Highway 1.0 has GCC compile kernels for "+crypto", and std::array cannot hold vectors.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#define TENSOR_DISPATCH(isa, ...) (static_cast<void>(isa), +HWY_NAMESPACE::__VA_ARGS__)
#endif
