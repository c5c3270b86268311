#include <criterion/criterion.h>

#include <filesystem>
#include <fstream>

#include "platform/linux/cgroup.h"

Test(cores, the_tightest_cgroup_quota_wins) {
  std::string root = std::filesystem::temp_directory_path() / "cgroup-XXXXXX";
  cr_assert_not_null(mkdtemp(root.data()));
  std::filesystem::create_directories(root + "/pod/job");
  std::filesystem::create_directories(root + "/old");
  std::ofstream(root + "/pod/cpu.max") << "250000 100000\n";
  std::ofstream(root + "/pod/job/cpu.max") << "max 100000\n";
  std::ofstream(root + "/old/cpu.cfs_quota_us") << "50000\n";
  std::ofstream(root + "/old/cpu.cfs_period_us") << "100000\n";
  cr_expect_eq(tensor::platform::cgroup_cores(root, "/pod/job"), 3);
  cr_expect_eq(tensor::platform::cgroup_cores(root, "/old"), 1);
  cr_expect_eq(tensor::platform::cgroup_cores(root, "/"), 0);
  std::filesystem::remove_all(root);
}
