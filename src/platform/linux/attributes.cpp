#include <sys/xattr.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "platform/posix/system.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
namespace {

using Copied = TemporaryFile::Copied;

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

}  // namespace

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

}  // namespace tensor::platform
