#include "base/isa.h"

#include <algorithm>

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

}  // namespace

Isa detect_isa() {
  const platform::CpuFeatures cpu = platform::cpu_features();
  if (!cpu.avx2) return Isa::baseline;
  return std::min(cpu.avx512 ? Isa::avx512 : Isa::avx2, kBestCompiled);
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
