#pragma once

// What reading and writing files share of the system's interface.

#include <fcntl.h>
#include <sys/types.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace tensor::io {

// Repeats a system call for as long as signals interrupt it.
template <class Call>
auto uninterrupted(const Call& call) {
  for (;;) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

[[noreturn]] inline void fail_system(std::string_view action, int code = errno) {
  // Unlike strerror, this ignores the host's locale, whose text need not be UTF-8.
  const char* cause = strerrordesc_np(code);
  fail(TSR_IO_FAILED, "cannot ", action, ": ", cause != nullptr ? cause : "unknown error");
}

// An open file that the host's child programs do not inherit.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(Descriptor&& other) noexcept : number_(other.detach()) {}
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  // On failure the result is not open, and errno says why.
  static Descriptor open(int folder, const char* path, int flags, mode_t mode = 0) {
    Descriptor file;
    file.number_ =
        uninterrupted([&] { return openat(folder, path, flags | O_CLOEXEC | O_NOCTTY, mode); });
    return file;
  }

  bool is_open() const { return number_ >= 0; }
  int get() const { return number_; }

  // Leaves closing to the caller.
  int detach() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

}  // namespace tensor::io
