#include "onednn/support.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace test {

tsr_backend backend_for(tsr_context* context, tsr_binary_op op, const tsr_tensor* a,
                        const tsr_tensor* b, const tsr_tensor* result) {
  tsr_backend backend = TSR_BACKEND_AUTOMATIC;
  ok(tsr_binary_backend(context, op, a, b, result, &backend));
  return backend;
}

bool is_mapped(const std::string& name) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(name) != std::string::npos) return true;
  }
  return false;
}

int64_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

bool succeeds_in_child(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    body();
    _exit(1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "tensor-XXXXXX";
  cr_assert(mkdtemp(pattern.data()) != nullptr);
  path = std::filesystem::canonical(pattern);
}

TemporaryFolder::~TemporaryFolder() { std::filesystem::remove_all(path); }

OneDnnLog::OneDnnLog() {
  setenv("ONEDNN_VERBOSE", "1", 1);
  cr_assert(std::freopen((folder_.path / "log").c_str(), "w", stdout) != nullptr);
}

std::vector<std::string> OneDnnLog::take_runs() {
  std::fflush(stdout);
  std::ifstream log(folder_.path / "log");
  log.seekg(read_);
  std::vector<std::string> runs;
  for (std::string line; std::getline(log, line); read_ += count(line) + 1) {
    if (line.find(",exec,cpu,binary,") != std::string::npos) runs.push_back(line);
  }
  return runs;
}

}  // namespace test
