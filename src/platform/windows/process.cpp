#include "platform/platform.h"
#include "platform/x86.h"

namespace tensor::platform {

CpuFeatures cpu_features() { return features_from_cpuid(); }

// The rest serves only to load modules, of which Windows has none.

void* find_in_module(const char* /*name*/, const char* /*symbol*/) { return nullptr; }
void clear_loader_error() {}
bool is_openmp_loaded() { return false; }
std::span<const char* const> environment() { return {}; }
bool on_fork(void (* /*before*/)(), void (* /*in_parent*/)(), void (* /*in_child*/)()) {
  return true;
}
void on_exit(void (* /*handler*/)(void*)) {}

}  // namespace tensor::platform
