#pragma once

#include <string>
#include <string_view>

namespace tensor::platform {

// The tightest CPU quota, in whole cores, on `group` and its ancestors below `root`; 0 if none.
int cgroup_cores(const std::string& root, std::string_view group);

}  // namespace tensor::platform
