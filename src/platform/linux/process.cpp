#include <clocale>
#include <cstdlib>
#include <cstring>

#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif

#include "platform/platform.h"
#include "platform/x86.h"

namespace tensor::platform {
namespace {

// Both C libraries hand out one that is built in, so this cannot fail.
class PlainLocale {
 public:
  PlainLocale() = default;
  ~PlainLocale() { freelocale(handle); }
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

  const locale_t handle = newlocale(LC_ALL_MASK, "C", nullptr);
};

}  // namespace

// A recent glibc has already asked the CPU, and lets the user hide features from the process.
CpuFeatures cpu_features() {
#if defined(CPU_FEATURE_ACTIVE)
  return {.avx2 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(F16C) &&
                  CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2),
          .avx512 = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
                    CPU_FEATURE_ACTIVE(AVX512CD) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                    CPU_FEATURE_ACTIVE(AVX512VL)};
#else
  return features_from_cpuid();
#endif
}

double parse_double(const char* text, char** end) {
  return strtod_l(text, end, PlainLocale().handle);
}

// The host's locale may have text that is not UTF-8.
const char* FileError::what() const noexcept { return strerror_l(code_, PlainLocale().handle); }

}  // namespace tensor::platform
