#define _DARWIN_UNLIMITED_SELECT  // for descriptors from FD_SETSIZE on

#include <copyfile.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string_view>
#include <vector>

#include "platform/posix/system.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
namespace {

// A write that starts below the limit is only cut short.
bool starts_past_size_limit(int file, std::optional<int64_t> offset) {
  rlimit limit{};
  struct stat status {};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
      fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
    return false;
  }
  const bool appends = (fcntl(file, F_GETFL) & O_APPEND) != 0;
  const off_t start = appends ? status.st_size : offset ? *offset : lseek(file, 0, SEEK_CUR);
  return static_cast<rlim_t>(start) >= limit.rlim_cur;
}

}  // namespace

// macOS sends SIGPIPE and SIGXFSZ to the whole process, so holding them back on this thread would
// not do. The file may be the host's, so its setting is put back.
ssize_t write_quietly(int file, std::span<const std::byte> bytes, std::optional<int64_t> offset) {
  if (starts_past_size_limit(file, offset)) {
    errno = EFBIG;
    return -1;
  }
  if (offset)
    return uninterrupted([&] { return pwrite(file, bytes.data(), bytes.size(), *offset); });
  const bool would_signal = fcntl(file, F_GETNOSIGPIPE) == 0;
  const bool silenced = would_signal && fcntl(file, F_SETNOSIGPIPE, 1) == 0;
  // A socket takes no more settings once its connection has ended.
  if (would_signal && !silenced && errno == EINVAL) {
    errno = EPIPE;
    return -1;
  }
  const ssize_t count = uninterrupted([&] { return write(file, bytes.data(), bytes.size()); });
  const int code = errno;
  if (silenced) fcntl(file, F_SETNOSIGPIPE, 0);
  errno = code;
  return count;
}

// fsync alone stops at the drive's cache, but is all that network file systems have.
int flush_to_disk(int file) {
  if (uninterrupted([&] { return fsync(file); }) != 0) return -1;
  const bool flushed = uninterrupted([&] { return fcntl(file, F_FULLFSYNC); }) == 0;
  return flushed || (errno != EIO && errno != ENOSPC) ? 0 : -1;
}

// poll does not report here that the other end of a named pipe has closed, nor work on devices.
int await_file(int file, FileAccess access, int milliseconds) {
  std::vector<fd_set> wanted(file / FD_SETSIZE + 1);
  FD_SET(file % FD_SETSIZE, &wanted.back());
  timeval limit{milliseconds / 1000, milliseconds % 1000 * 1000};
  const bool reads = access == FileAccess::read;
  return select(file + 1, reads ? wanted.data() : nullptr, reads ? nullptr : wanted.data(), nullptr,
                milliseconds < 0 ? nullptr : &limit);
}

// statvfs counts blocks in 32 bits, which wrap around on a large volume.
Capacity capacity_of(int file) {
  struct statfs disk {};
  if (fstatfs(file, &disk) != 0) return {};
  return {disk.f_blocks, disk.f_bfree, disk.f_bsize};
}

// /dev/fd is the one folder of devices with numbers for names, and each process sees its own.
bool lists_descriptors(const File& folder) {
  struct statfs system {};
  return fstatfs(folder.handle(), &system) == 0 && std::string_view(system.f_fstypename) == "devfs";
}

bool is_own_descriptor(const File&, const char*, int descriptor) {
  return fcntl(descriptor, F_GETFD) != -1;
}

TemporaryFile::Copied copy_attributes(const char* path, int file, std::span<char>) {
  const File old = open_at(AT_FDCWD, path, O_RDONLY);
  const bool copied =
      old.is_open() && fcopyfile(old.handle(), file, nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0;
  return copied ? TemporaryFile::Copied::all : TemporaryFile::Copied::not_permitted;
}

// Only folders can be mounted on.
bool is_mount_point(const char*) { return false; }

// Shared memory cannot be written as a file here.
File File::in_memory() { fail("create a draft", EACCES); }

// APFS writes every block anew, so there is no room to keep.
void File::reserve(int64_t) const {}

}  // namespace tensor::platform
