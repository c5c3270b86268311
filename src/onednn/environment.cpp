#include "onednn/environment.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "platform/platform.h"

namespace tensor::onednn {
namespace {

// The starts of the names that can make GNU's, LLVM's or Intel's OpenMP print, and of those that
// can make oneDNN print or write files.
constexpr std::array kOpenMpNames{"OMP_", "GOMP_", "KMP_", "ACC_DEVICE_", "ACC_PROFLIB"};
constexpr std::array kOneDnnNames{"ONEDNN_VERBOSE", "DNNL_VERBOSE", "ONEDNN_JIT_", "DNNL_JIT_"};

// Usual settings of those names, in any letter case. A request for oneDNN's log is honoured.
constexpr std::array kHarmless{
    "OMP_DYNAMIC=true",       "OMP_DYNAMIC=false",       "OMP_PROC_BIND=true",
    "OMP_PROC_BIND=false",    "OMP_PROC_BIND=close",     "OMP_PROC_BIND=spread",
    "OMP_WAIT_POLICY=active", "OMP_WAIT_POLICY=passive", "KMP_DUPLICATE_LIB_OK=true",
    "KMP_INIT_AT_FORK=false", "ONEDNN_VERBOSE=0",        "ONEDNN_VERBOSE=1",
    "ONEDNN_VERBOSE=2",       "DNNL_VERBOSE=0",          "DNNL_VERBOSE=1",
    "DNNL_VERBOSE=2"};

bool starts_with_any(std::string_view setting, std::span<const char* const> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return setting.starts_with(start); });
}

// One number from 1 to 9999 for each level of nesting.
bool is_thread_count(std::string_view setting) {
  constexpr std::string_view kName = "OMP_NUM_THREADS=";
  constexpr int kMostDigits = 4;
  if (!setting.starts_with(kName)) return false;
  int digits = 0;
  for (const char c : setting.substr(kName.size())) {
    const bool is_digit = c >= (digits == 0 ? '1' : '0') && c <= '9';
    if (is_digit ? digits == kMostDigits : (c != ',' || digits == 0)) return false;
    digits = is_digit ? digits + 1 : 0;
  }
  return digits > 0;
}

bool is_harmless(std::string_view setting) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return is_thread_count(setting) || std::ranges::any_of(kHarmless, [&](std::string_view known) {
           return std::ranges::equal(setting, known, {}, lower, lower);
         });
}

}  // namespace

bool environment_is_quiet() {
  for (const std::string_view setting : platform::environment()) {
    if (is_harmless(setting)) continue;
    if (starts_with_any(setting, kOneDnnNames)) return false;
    // An OpenMP that is loaded has read its variables already.
    if (starts_with_any(setting, kOpenMpNames) && !platform::is_openmp_loaded()) return false;
  }
  return true;
}

}  // namespace tensor::onednn
