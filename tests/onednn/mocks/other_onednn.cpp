// A host's own oneDNN, of a major version whose functions would crash if we called them.

#include <cstdlib>

struct Version {
  int major = 1;
  int minor = 0;
  int patch = 0;
  const char* hash = "";
  unsigned cpu_runtime = 2;  // OpenMP
  unsigned gpu_runtime = 0;
};

extern "C" [[gnu::visibility("default")]] const Version* dnnl_version() {
  static constexpr Version kVersion;
  return &kVersion;
}

extern "C" [[gnu::visibility("default")]] void dnnl_engine_create() { std::abort(); }
