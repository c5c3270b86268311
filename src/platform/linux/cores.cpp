#include <algorithm>
#include <bit>
#include <cstdint>
#include <fstream>
#include <limits>
#include <locale>
#include <utility>

#include "platform/linux/cgroup.h"
#include "platform/platform.h"

namespace tensor::platform {
namespace {

std::ifstream open_plain(const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

// No quota is spelled "max" in version 2 and -1 in version 1; both leave `quota` without a value.
int quota_in(const std::string& folder) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(open_plain(folder + "/cpu.max") >> quota >> period)) {
    open_plain(folder + "/cpu.cfs_quota_us") >> quota;
    open_plain(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return 0;
  return static_cast<int>(
      std::min<int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max()));
}

int tighter(int a, int b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

}  // namespace

int cgroup_cores(const std::string& root, std::string group) {
  int cores = quota_in(root);
  for (; group.starts_with('/'); group.erase(group.rfind('/'))) {
    cores = tighter(cores, quota_in(root + group));
  }
  return cores;
}

int available_cores() {
  const CancellationHeld held;
  int cores = 0;
  for (const uint64_t word : allowed_cores()) cores += std::popcount(word);
  cores = std::max(cores, 1);

  // Lines read "number:controllers:group", with no controllers in version 2.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    cores = tighter(cores, cgroup_cores("/sys/fs/cgroup/" + controllers, group));
  }
  return cores;
}

}  // namespace tensor::platform
