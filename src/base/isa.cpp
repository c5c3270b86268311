#include "base/isa.h"

#include <atomic>

#include "platform/platform.h"

namespace tensor {
namespace {

Isa detect_isa() {
  const platform::CpuFeatures cpu = platform::cpu_features();
#if !defined(TENSOR_WITHOUT_AVX512)
  if (cpu.avx2 && cpu.avx512) return Isa::avx512;
#endif
  return cpu.avx2 ? Isa::avx2 : Isa::baseline;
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
