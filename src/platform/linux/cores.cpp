#include <unistd.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <limits>

#include "platform/linux/cgroup.h"
#include "platform/posix/system_call.h"

namespace tensor::platform {
namespace {

// Empty if it cannot be read. The standard streams would add half a megabyte to a static runtime.
std::string text_of(const std::string& path) {
  const File file = open_at(AT_FDCWD, path.c_str(), O_RDONLY);
  std::string text;
  for (std::array<char, 512> piece;;) {
    const ssize_t count =
        uninterrupted([&] { return read(file.handle(), piece.data(), piece.size()); });
    if (count <= 0) return text;
    text.append(piece.data(), count);
  }
}

// Takes the text up to a separator, and the separator, off the front.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

int64_t number_or_zero(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// No quota is spelled "max" in version 2 and -1 in version 1.
int quota_in(const std::string& folder) {
  std::string both = text_of(folder + "/cpu.max");
  if (both.empty()) {
    both = text_of(folder + "/cpu.cfs_quota_us") + ' ' + text_of(folder + "/cpu.cfs_period_us");
  }
  std::string_view rest = both;
  const int64_t quota = number_or_zero(take_field(rest, ' '));
  const int64_t period = number_or_zero(rest);
  if (quota <= 0 || period <= 0) return 0;
  return static_cast<int>(
      std::min<int64_t>((quota - 1) / period + 1, std::numeric_limits<int>::max()));
}

int tighter(int a, int b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

}  // namespace

int cgroup_cores(const std::string& root, std::string_view group) {
  int cores = quota_in(root);
  for (; group.starts_with('/'); group = group.substr(0, group.rfind('/'))) {
    cores = tighter(cores, quota_in(root + std::string(group)));
  }
  return cores;
}

int available_cores() {
  const CancellationHeld held;
  int cores = 0;
  for (const uint64_t word : allowed_cores()) cores += std::popcount(word);
  cores = std::max(cores, 1);

  // Lines read "number:controllers:group", with no controllers in version 2.
  const std::string groups = text_of("/proc/self/cgroup");
  for (std::string_view rest = groups; !rest.empty();) {
    take_field(rest, ':');
    const std::string root = "/sys/fs/cgroup/" + std::string(take_field(rest, ':'));
    cores = tighter(cores, cgroup_cores(root, take_field(rest, '\n')));
  }
  return cores;
}

}  // namespace tensor::platform
