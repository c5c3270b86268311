#pragma once

// Each test is a fresh process, in which the module is not yet loaded.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ios>
#include <string>
#include <vector>

#include "support/calls.h"

namespace test {

inline Context context_on(tsr_backend backend, int32_t threads = 1) {
  return context_with({.threads = threads, .backend = backend});
}

tsr_backend backend_for(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                        const tsr_tensor* b, const tsr_tensor* result = nullptr);

// Whether the process has mapped a file with this in its path.
bool is_mapped(const std::string& name);

int64_t thread_count();

// Forks. The child runs `body`, which must exit with status 0 within a few seconds.
bool succeeds_in_child(const std::function<void()>& body);

// Removed with all that it holds.
struct TemporaryFolder {
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  std::filesystem::path path;
};

// Collects standard output, where oneDNN is asked to log. Make it before oneDNN's first use.
class OneDnnLog {
 public:
  OneDnnLog();

  // The lines about primitives that have run since the last call.
  std::vector<std::string> take_runs();

 private:
  TemporaryFolder folder_;
  std::streamoff read_ = 0;
};

}  // namespace test
