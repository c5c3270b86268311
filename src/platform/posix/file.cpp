#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "platform/posix/system.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
namespace {

// macOS refuses to move 2 GiB in one call, where Linux would move a part.
template <class Byte>
std::span<Byte> limited(std::span<Byte> bytes) {
  return bytes.first(std::min(bytes.size(), size_t{1} << 30));
}

FileStatus status_from(const struct stat& status) {
  const mode_t mode = status.st_mode;
  const FileStatus::Kind kind = S_ISREG(mode)                      ? FileStatus::regular
                                : S_ISDIR(mode)                    ? FileStatus::folder
                                : S_ISFIFO(mode) || S_ISSOCK(mode) ? FileStatus::pipe
                                                                   : FileStatus::device;
  return {kind, (mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0, status.st_size};
}

}  // namespace

bool FileError::forbids_replacing() const {
  return code_ == EBUSY || code_ == EROFS || code_ == EACCES || code_ == EPERM;
}

std::optional<FileStatus> find_file(const char* path) {
  if (struct stat status{}; stat(path, &status) == 0) return status_from(status);
  if (errno != ENOENT || *path == '\0') fail("open");
  return std::nullopt;
}

File::~File() {
  if (is_open() && owned_) ::close(handle_);
}

File File::open(const char* path, FileAccess access) {
  const int flags = access == FileAccess::read    ? O_RDONLY
                    : access == FileAccess::write ? O_WRONLY
                                                  : O_WRONLY | O_APPEND;
  File file = open_at(AT_FDCWD, path, flags | O_NONBLOCK);
  if (file.is_open()) return file;
  const int code = errno;
  struct stat status {};
  if (code != ENXIO || stat(path, &status) != 0 || !S_ISFIFO(status.st_mode)) fail("open", code);
  return file;
}

File File::temporary_folder() { return open_at(AT_FDCWD, P_tmpdir, kFolderOnly); }

bool File::allows(FileAccess access) const {
  const int flags = fcntl(handle_, F_GETFL);
  if (access == FileAccess::append && (flags & O_APPEND) == 0) return false;
  const int mode = flags & (O_ACCMODE | (kFolderOnly & ~O_DIRECTORY));
  return mode == O_RDWR || mode == (access == FileAccess::read ? O_RDONLY : O_WRONLY);
}

FileStatus File::status() const {
  struct stat status {};
  if (fstat(handle_, &status) != 0) fail("open");
  return status_from(status);
}

int64_t File::free_bytes() const {
  const Capacity disk = capacity_of(static_cast<int>(handle_));
  int64_t bytes = 0;
  // File systems that keep no count report no blocks at all.
  const bool is_counted = disk.blocks != 0 && disk.block_bytes != 0 &&
                          !__builtin_mul_overflow(disk.free_blocks, disk.block_bytes, &bytes);
  return is_counted ? bytes : INT64_MAX;
}

std::optional<int64_t> File::position() const {
  const int64_t offset = lseek(handle_, 0, SEEK_CUR);
  return offset >= 0 ? std::optional(offset) : std::nullopt;
}

bool File::wait_until_ready(FileAccess access, int milliseconds) const {
  const int ready = await_file(static_cast<int>(handle_), access, milliseconds);
  if (ready < 0 && errno != EINTR) fail("wait for the pipe");
  return ready > 0;
}

std::optional<size_t> File::read_some(std::span<std::byte> bytes) const {
  const ssize_t count = read(handle_, bytes.data(), limited(bytes).size());
  if (count >= 0) return count;
  if (errno != EINTR && errno != EAGAIN) fail("read");
  return std::nullopt;
}

std::optional<size_t> File::write_some(std::span<const std::byte> bytes) const {
  const ssize_t count = write_quietly(handle_, limited(bytes), std::nullopt);
  if (count > 0) return count;
  if (count == 0 || errno != EAGAIN) fail("write", count < 0 ? errno : ENOSPC);
  return std::nullopt;
}

bool File::read_at(int64_t offset, std::span<std::byte> bytes) const {
  for (ssize_t count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
    count =
        uninterrupted([&] { return pread(handle_, bytes.data(), limited(bytes).size(), offset); });
    if (count < 0) fail("read");
    if (count == 0) return false;
  }
  return true;
}

void File::write_at(int64_t offset, std::span<const std::byte> bytes) const {
  for (ssize_t count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
    count = write_quietly(handle_, limited(bytes), offset);
    if (count <= 0) fail("write", count < 0 ? errno : ENOSPC);
  }
}

void File::set_size(int64_t bytes) const {
  if (uninterrupted([&] { return ftruncate(handle_, bytes); }) != 0) fail("write");
  lseek(handle_, bytes, SEEK_SET);
}

void File::sync() const {
  if (flush_to_disk(handle_) != 0) fail("write");
}

void File::close() {
  if (::close(std::exchange(handle_, -1)) != 0 && errno != EINTR) fail("write");
}

}  // namespace tensor::platform
