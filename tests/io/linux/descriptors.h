#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <string>

namespace test {

inline std::string path_of(int descriptor) { return "/dev/fd/" + std::to_string(descriptor); }

// glibc 2.17 has no function for it.
inline int file_with_no_name() { return static_cast<int>(syscall(SYS_memfd_create, "x", 0)); }

}  // namespace test
