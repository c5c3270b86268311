#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>

// Takes the place of the standard library's definition. See watcher.h.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  static std::atomic<int64_t> readings = 0;
  return time_point(milliseconds(10 * ++readings));
}

// A static library has both clocks in one object, which would bring the first again.
std::chrono::system_clock::time_point std::chrono::system_clock::now() noexcept {
  std::timespec time{};
  std::timespec_get(&time, TIME_UTC);
  return time_point(duration_cast<duration>(seconds(time.tv_sec) + nanoseconds(time.tv_nsec)));
}
