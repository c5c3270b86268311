#pragma once

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "platform/platform.h"

namespace tensor::platform {

// Asks the CPU itself, for systems that do not say. Other processors have none of the features.
inline CpuFeatures features_from_cpuid() {
#if defined(__x86_64__)
  constexpr unsigned kYmmState = 0x06;
  constexpr unsigned kZmmState = 0xE6;
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };

  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) ||
      !has(ecx, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C) ||
      !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
    return {};
  }
  // The registers that the system saves when it switches threads.
  unsigned saved = 0;
  asm volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
  return {.avx2 = has(saved, kYmmState) && has(ebx, bit_AVX2 | bit_BMI | bit_BMI2),
          .avx512 = has(saved, kZmmState) && has(ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512CD |
                                                          bit_AVX512BW | bit_AVX512VL)};
#else
  return {};
#endif
}

}  // namespace tensor::platform
