#pragma once

// What tests ask of the operating system. The subfolders implement it.

#include <cstddef>
#include <cstdint>
#include <functional>

namespace test {

// Addresses that take no memory, and fault unless they have been opened.
class GuardedPages {
 public:
  explicit GuardedPages(int64_t bytes);
  ~GuardedPages();
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;

  std::byte* data() const { return data_; }

  // Opens every page that these bytes touch, and returns the first byte.
  std::byte* open(int64_t offset, int64_t bytes) const;

 private:
  std::byte* data_;
  int64_t bytes_;
};

int64_t page_size();
bool is_mapped(void* page);

// Both are about the calling thread.
int count_allowed_cores();
int current_core();

// Confines the calling thread.
void stay_on_this_core();

// The threads that have the library's name.
int count_worker_threads();

// Asks in a forked child. Where there is no fork, it asks in this process.
bool holds_after_fork(const std::function<bool()>& condition);

// The path of a device that can be read.
extern const char* const kDevice;

}  // namespace test
