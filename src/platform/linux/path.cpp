#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <optional>
#include <string_view>

#include "platform/linux/system_call.h"

namespace tensor::platform {
namespace {

constexpr int kMostLinks = 40;  // as many as Linux follows

std::optional<int> number_in(std::string_view name) {
  int number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  return error == std::errc() && end == name.end() ? std::optional(number) : std::nullopt;
}

bool is_in_proc(const File& folder) {
  struct statfs system {};
  return fstatfs(folder.handle(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

}  // namespace

void require_write_permission(const char* path) {
  if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) fail("write");
}

// Before Linux 5.8 this shows only when a renaming fails.
bool is_mount_point(const char* path) {
  struct statx status {};
  return statx(AT_FDCWD, path, 0, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

// Links are followed one by one, because the last may name a file that does not exist yet.
PathEnd::PathEnd(const char* path) {
  const auto set_name = [&](std::string_view text) {
    if (text.size() >= name.size()) fail("open", ENAMETOOLONG);
    *std::ranges::copy(text, name.begin()).out = '\0';
  };
  std::array<char, PATH_MAX> link;
  std::string_view next = path;
  for (int links = 0; links <= kMostLinks; ++links) {
    const size_t name_start = next.rfind('/') + 1;
    set_name(name_start > 0 ? next.substr(0, name_start) : ".");
    File opened =
        open_at(links > 0 ? folder.handle() : AT_FDCWD, name.data(), O_PATH | O_DIRECTORY);
    if (!opened.is_open()) fail("open its folder");
    folder = std::move(opened);

    set_name(next.substr(name_start));
    // Descriptors are the names in /proc/PID/fd.
    is_descriptor = number_in(name.data()) && is_in_proc(folder);
    if (is_descriptor) return;
    const ssize_t length = readlinkat(folder.handle(), name.data(), link.data(), link.size());
    if (length < 0 && (errno == EINVAL || errno == ENOENT)) return;
    if (length < 0) fail("open");
    next = {link.data(), static_cast<size_t>(length)};
  }
  fail("open", ELOOP);
}

// A process has many names in /proc, so the files are compared and not the folders.
File PathEnd::host_file() const {
  const int number = is_descriptor ? number_in(name.data()).value_or(-1) : -1;
  struct stat named {};
  struct stat ours {};
  const bool is_ours = number >= 0 && fstat(number, &ours) == 0 &&
                       fstatat(folder.handle(), name.data(), &named, 0) == 0 &&
                       ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
  return is_ours ? File(number, false) : File();
}

File PathEnd::open_for_writing() const {
  File file = open_at(folder.handle(), name.data(), O_WRONLY);
  if (!file.is_open()) fail("open");
  return file;
}

}  // namespace tensor::platform
