#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <string_view>

#include "platform/posix/system.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
namespace {

using Copied = TemporaryFile::Copied;

// Files are named after the clock, so two rarely collide even once.
constexpr int kMostNames = 100;

}  // namespace

// The name owes nothing to the destination's, which may be as long as a name can be.
std::optional<FileError> TemporaryFile::create(const File& folder, Readers readers) {
  constexpr std::string_view kPrefix = ".libtensor-";
  const mode_t mode = readers == Readers::owner ? 0600 : 0666;
  for (int attempt = 0; attempt < kMostNames; ++attempt) {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    name_ = {};
    std::to_chars(std::ranges::copy(kPrefix, name_.data()).out, &name_.back(), now + attempt, 16);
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
