// For builds that load no module: every static library, and every system but Linux with glibc.

#include "platform/platform.h"

namespace tensor::platform {

std::span<const char* const> environment() { return {}; }

bool on_fork(void (*)(), void (*)(), void (*)()) { return true; }

void on_exit(void (*)(void*)) {}

void* find_in_module(const char*, const char*) { return nullptr; }

void clear_loader_error() {}

bool is_openmp_loaded() { return false; }

}  // namespace tensor::platform
