// What loading a module takes, with glibc. Other builds have platform/no_modules.cpp.

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "platform/platform.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's name for this shared object
extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;

namespace tensor::platform {

std::span<const char* const> environment() {
  size_t count = 0;
  while (environ != nullptr && environ[count] != nullptr) ++count;
  return {environ, count};
}

bool on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  return pthread_atfork(before, in_parent, in_child) == 0;
}

// Not std::atexit, which ThreadSanitizer would call even after dlclose.
void on_exit(void (*handler)(void*)) {
  abi::__cxa_atexit(handler, nullptr, static_cast<void*>(&__dso_handle));
}

// The loader noted our folder as an absolute path when it loaded us. Linked into a program, we have
// no file of our own and no module.
void* find_in_module(const char* name, const char* symbol) {
  Dl_info unused;
  link_map* self = nullptr;
  std::array<char, PATH_MAX + NAME_MAX + 1> path{};
  if (dladdr1(static_cast<void*>(&__dso_handle), &unused, reinterpret_cast<void**>(&self),
              RTLD_DL_LINKMAP) == 0 ||
      self->l_name[0] == '\0' || dlinfo(self, RTLD_DI_ORIGIN, path.data()) != 0) {
    return nullptr;
  }
  for (const char* part : {"/lib", name, ".so"}) {
    std::strncat(path.data(), part, path.size() - 1 - std::strlen(path.data()));
  }

  // Under OMP_PROC_BIND, OpenMP pins the thread that loads it to one core.
  cpu_set_t cores;
  const bool cores_known = sched_getaffinity(0, sizeof(cores), &cores) == 0;
  void* module = dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
  if (cores_known) sched_setaffinity(0, sizeof(cores), &cores);
  return module != nullptr ? dlsym(module, symbol) : nullptr;
}

void clear_loader_error() { dlerror(); }

bool is_openmp_loaded() {
  void* openmp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (openmp != nullptr) dlclose(openmp);
  return openmp != nullptr;
}

}  // namespace tensor::platform
