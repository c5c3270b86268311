#include "base/isa.h"

#include <atomic>

#if defined(__x86_64__)
#include <sys/platform/x86.h>
#endif

namespace tensor {
namespace {

// The C library has already asked the CPU, and asking again traps in a virtual machine.
Isa detect_isa() {
#if defined(__x86_64__)
  const bool avx2 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) &&
                    CPU_FEATURE_ACTIVE(F16C) && CPU_FEATURE_ACTIVE(BMI1) &&
                    CPU_FEATURE_ACTIVE(BMI2);
#if !defined(TENSOR_WITHOUT_AVX512)
  const bool avx512 = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                      CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                      CPU_FEATURE_ACTIVE(AVX512VL);
  if (avx2 && avx512) return Isa::avx512;
#endif
  if (avx2) return Isa::avx2;
#endif
  return Isa::baseline;
}

}  // namespace

Isa best_isa() {
  // Not a guarded static: a fork during its initialisation would hang the child.
  static constinit std::atomic<int> known = -1;
  int isa = known.load(std::memory_order_relaxed);
  if (isa < 0) {
    isa = static_cast<int>(detect_isa());
    known.store(isa, std::memory_order_relaxed);
  }
  return static_cast<Isa>(isa);
}

const char* isa_name(Isa isa) {
  if (isa == Isa::avx512) return "avx512";
  if (isa == Isa::avx2) return "avx2";
#if defined(__aarch64__)
  return "neon";
#else
  return "portable";
#endif
}

}  // namespace tensor
