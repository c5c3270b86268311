#include <poll.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <csignal>

#include "platform/linux/kernel.h"
#include "platform/posix/system.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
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

ssize_t write_quietly(int file, std::span<const std::byte> bytes, std::optional<int64_t> offset) {
  ssize_t count = 0;
  int code = 0;
  {
    const WriteSignalsHeld held;
    count = uninterrupted([&] {
      return offset ? pwrite(file, bytes.data(), bytes.size(), *offset)
                    : write(file, bytes.data(), bytes.size());
    });
    code = errno;
  }
  errno = code;
  return count;
}

int flush_to_disk(int file) {
  return uninterrupted([&] { return fsync(file); });
}

int await_file(int file, FileAccess access, int milliseconds) {
  pollfd wanted{file, static_cast<int16_t>(access == FileAccess::read ? POLLIN : POLLOUT), 0};
  return poll(&wanted, 1, milliseconds);
}

Capacity capacity_of(int file) {
  struct statvfs disk {};
  if (fstatvfs(file, &disk) != 0) return {};
  return {disk.f_blocks, disk.f_bfree, disk.f_frsize};
}

// Descriptors are the names in /proc/PID/fd.
bool lists_descriptors(const File& folder) {
  struct statfs system {};
  if (fstatfs(folder.handle(), &system) != 0) {
    // Before Linux 3.12 the folder has to be open for reading.
    const File listing = open_at(folder.handle(), ".", O_RDONLY | O_DIRECTORY);
    if (!listing.is_open() || fstatfs(listing.handle(), &system) != 0) return false;
  }
  return system.f_type == kProcFileSystem;
}

// A process has many names in /proc, so the files are compared and not the folders.
bool is_own_descriptor(const File& folder, const char* name, int descriptor) {
  struct stat named {};
  struct stat ours {};
  return fstat(descriptor, &ours) == 0 && fstatat(folder.handle(), name, &named, 0) == 0 &&
         ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

// Before Linux 5.8 this shows only when a renaming fails.
bool is_mount_point(const char* path) {
  ExtendedStatus status{};
  return syscall(kStatx, AT_FDCWD, path, 0, 0, &status) == 0 &&
         (status.attributes & kMountRoot) != 0;
}

File File::in_memory() {
  File file(syscall(kMemfdCreate, "libtensor", kMemfdCloseOnExec));
  if (!file.is_open()) fail("create a draft");
  return file;
}

void File::reserve(int64_t bytes) const {
  if (uninterrupted([&] { return fallocate(handle_, kKeepSize, 0, bytes); }) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    fail("write");
  }
}

}  // namespace tensor::platform
