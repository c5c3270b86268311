#include "io/descriptor.h"

#include <poll.h>
#include <sys/statvfs.h>

#include <array>
#include <csignal>

namespace tensor::io {
namespace {

// Writing to a closed pipe or past the file size limit raises a signal that kills by default. While
// this lives, the thread holds both back; then it drops those that arrived.
class WriteSignalsHeld {
 public:
  WriteSignalsHeld() {
    sigemptyset(&to_drop_);
    for (const int signal : kSignals) sigaddset(&to_drop_, signal);
    pthread_sigmask(SIG_BLOCK, &to_drop_, &host_mask_);

    sigset_t already_pending;
    sigpending(&already_pending);
    for (const int signal : kSignals) {
      if (sigismember(&already_pending, signal) == 1) sigdelset(&to_drop_, signal);
    }
  }
  ~WriteSignalsHeld() {
    const timespec no_wait{};
    uninterrupted([&] { return sigtimedwait(&to_drop_, nullptr, &no_wait); });
    pthread_sigmask(SIG_SETMASK, &host_mask_, nullptr);
  }
  WriteSignalsHeld(const WriteSignalsHeld&) = delete;
  WriteSignalsHeld& operator=(const WriteSignalsHeld&) = delete;

 private:
  static constexpr std::array<int, 2> kSignals{SIGPIPE, SIGXFSZ};

  sigset_t to_drop_;
  sigset_t host_mask_;
};

}  // namespace

struct stat Descriptor::status() const {
  struct stat status {};
  if (fstat(number_, &status) != 0) fail_system("open");
  return status;
}

int64_t Descriptor::free_bytes() const {
  struct statvfs disk {};
  int64_t bytes = 0;
  // File systems that keep no count report no blocks at all.
  const bool is_counted = fstatvfs(number_, &disk) == 0 && disk.f_blocks != 0 &&
                          disk.f_frsize != 0 &&
                          !__builtin_mul_overflow(disk.f_bfree, disk.f_frsize, &bytes);
  return is_counted ? bytes : INT64_MAX;
}

void Descriptor::wait_for(int16_t event, const Context& context) const {
  constexpr int kMillisecondsBetweenCheckpoints = 5;
  const int timeout = context.is_watched() ? kMillisecondsBetweenCheckpoints : -1;
  pollfd wanted{number_, event, 0};
  for (int ready = 0; ready <= 0;) {
    context.checkpoint();
    ready = poll(&wanted, 1, timeout);
    if (ready < 0 && errno != EINTR) fail_system("wait for the pipe");
  }
}

void Descriptor::read_at(int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return pread(number_, bytes.data(), bytes.size(), offset); });
    if (count < 0) fail_system("read");
    if (count == 0) fail(TSR_IO_FAILED, "the file became shorter while it was being read");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void Descriptor::write_at(int64_t offset, std::span<const std::byte> bytes) const {
  const WriteSignalsHeld held;
  while (!bytes.empty()) {
    const ssize_t count =
        uninterrupted([&] { return pwrite(number_, bytes.data(), bytes.size(), offset); });
    if (count <= 0) fail_system("write", count < 0 ? errno : ENOSPC);
    bytes = bytes.subspan(count);
    offset += count;
  }
}

size_t Descriptor::write_some(std::span<const std::byte> bytes, const Context& context) const {
  for (;; wait_for(POLLOUT, context)) {
    const WriteSignalsHeld held;
    const ssize_t count = uninterrupted([&] { return write(number_, bytes.data(), bytes.size()); });
    if (count > 0) return count;
    if (count == 0 || errno != EAGAIN) fail_system("write", count < 0 ? errno : ENOSPC);
  }
}

void Descriptor::sync() const {
  if (uninterrupted([&] { return fsync(number_); }) != 0) fail_system("write");
}

}  // namespace tensor::io
