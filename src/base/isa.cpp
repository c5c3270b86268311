#include "base/isa.h"

#include <algorithm>
#include <atomic>

#include "platform/platform.h"

namespace tensor {
namespace {

#if defined(TENSOR_WITHOUT_AVX2)
constexpr Isa kBestCompiled = Isa::baseline;
#elif defined(TENSOR_WITHOUT_AVX512)
constexpr Isa kBestCompiled = Isa::avx2;
#else
constexpr Isa kBestCompiled = Isa::avx512;
#endif

Isa detect_isa() {
  const platform::CpuFeatures cpu = platform::cpu_features();
  if (!cpu.avx2) return Isa::baseline;
  return std::min(cpu.avx512 ? Isa::avx512 : Isa::avx2, kBestCompiled);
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
