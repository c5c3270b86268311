#include <cstdio>
#include <cstdlib>

// It declares the forms with a locale only for the headers before it.
#include <xlocale.h>

#include "platform/platform.h"
#include "platform/x86.h"

namespace tensor::platform {

CpuFeatures cpu_features() { return features_from_cpuid(); }

double parse_double(const char* text, char** end) { return strtod_l(text, end, LC_C_LOCALE); }

// strerror may write to a buffer that it shares with the host.
const char* FileError::what() const noexcept {
  return code_ > 0 && code_ < sys_nerr ? sys_errlist[code_] : "unknown error";
}

}  // namespace tensor::platform
