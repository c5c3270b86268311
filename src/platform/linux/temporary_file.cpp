#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "platform/linux/system_call.h"

namespace tensor::platform {
namespace {

using Copied = TemporaryFile::Copied;

// Files are named after the clock, so two rarely collide even once.
constexpr int kMostNames = 100;

constexpr const char* kAccessList = "system.posix_acl_access";

// These vouch for the old contents, and writing to the old file would void them too.
constexpr std::array<std::string_view, 3> kTiedToContents{"security.capability", "security.evm",
                                                          "security.ima"};

Copied copy_attribute(const char* path, int file, const char* name, std::span<char> buffer) {
  const size_t room = buffer.size() / 2;
  char* value = buffer.data();
  const ssize_t size = getxattr(path, name, value, room);
  if (size < 0 && errno == ERANGE) return Copied::needs_larger_buffer;
  if (size < 0 ? errno == ENODATA : fsetxattr(file, name, value, size, 0) == 0) return Copied::all;
  // An access control list is invalid if it names users from outside the container.
  if (errno != EPERM && errno != EACCES && errno != ENOTSUP && errno != EINVAL) {
    fail("keep the file's extended attributes");
  }
  // A security label that may not be set is often the one that a new file gets anyway.
  const bool has_it = size >= 0 && fgetxattr(file, name, value + room, room) == size &&
                      std::memcmp(value, value + room, size) == 0;
  return has_it ? Copied::all : Copied::not_permitted;
}

// The access control list comes last, because it may take away the right to set the others.
Copied copy_attributes(const char* path, int file, std::span<char> buffer) {
  fremovexattr(file, kAccessList);  // one may have come from the folder
  const std::span values = buffer.subspan(buffer.size() / 2);
  const ssize_t size = listxattr(path, buffer.data(), buffer.size() / 2);
  if (size < 0 && errno == ERANGE) return Copied::needs_larger_buffer;
  if (size < 0) return errno == ENOTSUP || errno == ENOSYS ? Copied::all : Copied::not_permitted;
  bool has_access_list = false;
  for (const char* name = buffer.data(); name < &buffer[size]; name += std::strlen(name) + 1) {
    if (std::strcmp(name, kAccessList) == 0) {
      has_access_list = true;
    } else if (std::ranges::count(kTiedToContents, name) == 0) {
      const Copied copied = copy_attribute(path, file, name, values);
      if (copied != Copied::all) return copied;
    }
  }
  return has_access_list ? copy_attribute(path, file, kAccessList, values) : Copied::all;
}

}  // namespace

// The name owes nothing to the destination's, which may be as long as a name can be.
std::optional<FileError> TemporaryFile::create(const File& folder, Readers readers) {
  constexpr std::string_view kPrefix = ".libtensor-";
  const mode_t mode = readers == Readers::owner ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  for (int attempt = 0; attempt < kMostNames; ++attempt) {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    name_ = {};
    std::to_chars(std::ranges::copy(kPrefix, name_.begin()).out, name_.end() - 1, now + attempt,
                  16);
    File created = open_at(folder.handle(), name_.data(), O_RDWR | O_CREAT | O_EXCL, mode);
    if (created.is_open()) {
      file = std::move(created);
      folder_ = &folder;
      return std::nullopt;
    }
    if (errno != EEXIST) break;
  }
  return FileError("create a file in its folder", errno);
}

void TemporaryFile::remove_name() {
  if (folder_ != nullptr) unlinkat(std::exchange(folder_, nullptr)->handle(), name_.data(), 0);
}

// Only root may give a file away and some file systems have no modes, so refusals are no errors.
Copied TemporaryFile::copy_metadata(const char* path, std::span<char> buffer) const {
  constexpr auto kSameOwner = static_cast<uid_t>(-1);
  struct stat old {};
  if (stat(path, &old) != 0) fail("open");
  const bool keeps_group = fchown(file.handle(), old.st_uid, old.st_gid) == 0 ||
                           fchown(file.handle(), kSameOwner, old.st_gid) == 0;
  const Copied copied = copy_attributes(path, file.handle(), buffer);
  // Another group must not gain what the old one was allowed; it gets what everyone else does.
  const mode_t group = keeps_group ? old.st_mode & S_IRWXG : (old.st_mode & S_IRWXO) << 3;
  if (copied == Copied::all) fchmod(file.handle(), (old.st_mode & (S_IRWXU | S_IRWXO)) | group);
  return copied;
}

bool TemporaryFile::replace(const PathEnd& destination) {
  constexpr const char* kAction = "put the new file in place";
  file.sync();
  file.close();
  const int folder = folder_->handle();
  if (renameat(folder, name_.data(), folder, destination.name.data()) != 0) {
    if (!FileError(kAction, errno).forbids_replacing()) fail(kAction);
    file = open_at(folder, name_.data(), O_RDONLY);
    if (!file.is_open()) fail(kAction);
    return false;
  }
  folder_ = nullptr;

  // This makes the new name last. The old file is gone, so it is too late to report a failure.
  const File listing = open_at(folder, ".", O_RDONLY | O_DIRECTORY);
  if (listing.is_open()) fsync(listing.handle());
  return true;
}

}  // namespace tensor::platform
