#pragma once

#include <fcntl.h>

#include <cerrno>

#include "platform/platform.h"

namespace tensor::platform {

// Repeats a system call for as long as signals interrupt it.
template <class Call>
auto uninterrupted(const Call& call) {
  for (;;) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

[[noreturn]] inline void fail(const char* action, int code = errno) {
  throw FileError(action, code);
}

// On failure the result is not open, and errno says why.
inline File open_at(int folder, const char* path, int flags, mode_t mode = 0) {
  return File(
      uninterrupted([&] { return openat(folder, path, flags | O_CLOEXEC | O_NOCTTY, mode); }));
}

}  // namespace tensor::platform
