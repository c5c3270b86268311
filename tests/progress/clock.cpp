#include <atomic>
#include <chrono>
#include <cstdint>

// Takes the place of the standard library's definition. See watcher.h.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  static std::atomic<int64_t> readings = 0;
  return time_point(milliseconds(10 * ++readings));
}
