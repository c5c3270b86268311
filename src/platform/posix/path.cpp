#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <optional>
#include <string_view>

#include "platform/posix/system.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
namespace {

constexpr int kMostLinks = 40;  // as many as Linux follows

std::optional<int> number_in(std::string_view name) {
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  return error == std::errc() && end == name.data() + name.size() ? std::optional(number)
                                                                  : std::nullopt;
}

}  // namespace

void require_write_permission(const char* path) {
  if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0) fail("write");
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
    File opened = open_at(links > 0 ? folder.handle() : AT_FDCWD, name.data(), kFolderOnly);
    if (!opened.is_open()) fail("open its folder");
    folder = std::move(opened);

    set_name(next.substr(name_start));
    is_descriptor = number_in(name.data()) && lists_descriptors(folder);
    if (is_descriptor) return;
    const ssize_t length = readlinkat(folder.handle(), name.data(), link.data(), link.size());
    if (length < 0 && (errno == EINVAL || errno == ENOENT)) return;
    if (length < 0) fail("open");
    next = {link.data(), static_cast<size_t>(length)};
  }
  fail("open", ELOOP);
}

File PathEnd::host_file() const {
  const int number = is_descriptor ? number_in(name.data()).value_or(-1) : -1;
  return number >= 0 && is_own_descriptor(folder, name.data(), number) ? File(number, false)
                                                                       : File();
}

File PathEnd::open_for_writing() const {
  File file = open_at(folder.handle(), name.data(), O_WRONLY);
  if (!file.is_open()) fail("open");
  return file;
}

}  // namespace tensor::platform
