#include <criterion/criterion.h>
#include <sched.h>

#include <filesystem>
#include <fstream>

#include "support/system.h"

namespace test {

int count_allowed_cores() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof(cores), &cores);
  return CPU_COUNT(&cores);
}

int current_core() { return sched_getcpu(); }

void stay_on_this_core() {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  cr_assert_eq(sched_setaffinity(0, sizeof(one), &one), 0);
}

int count_worker_threads() {
  int found = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    found += name == "libtensor" ? 1 : 0;
  }
  return found;
}

}  // namespace test
