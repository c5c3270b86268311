#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <mutex>

#include "support/calls.h"

namespace test {

// A host allocator that counts, can refuse, and fails the test on a leak. Declare it before the
// handles that use it.
class CountingAllocator {
 public:
  CountingAllocator() = default;
  CountingAllocator(const CountingAllocator&) = delete;
  CountingAllocator& operator=(const CountingAllocator&) = delete;
  ~CountingAllocator() { cr_expect(live_bytes == 0, "%jd bytes leaked", live_bytes); }

  Context context(tsr_context_options options = {}) {
    options.allocate = [](void* self, size_t bytes) {
      return static_cast<CountingAllocator*>(self)->allocate(bytes);
    };
    options.deallocate = [](void* self, void* block, size_t bytes) {
      static_cast<CountingAllocator*>(self)->deallocate(block, bytes);
    };
    options.allocator_state = this;
    return context_with(options);
  }

  template <class Call>
  int64_t allocations_in(const Call& call) {
    const int64_t before = allocations;
    call();
    return allocations - before;
  }

  // The most bytes that the call held at once.
  template <class Call>
  int64_t peak_bytes_in(const Call& call) {
    const int64_t before = peak_bytes_ = live_bytes;
    call();
    return peak_bytes_ - before;
  }

  // Runs a call with its first allocation refused, then its second, and so on until it succeeds.
  // `check_unchanged` runs after each failure. Returns the number of failures.
  template <class Call, class Check>
  int64_t fail_each_allocation(const Call& call, const Check& check_unchanged) {
    for (int64_t failures = 0;; ++failures) {
      refuse_at_ = allocations + failures;
      tsr_error* error = call();
      refuse_at_ = -1;
      if (error == nullptr) return failures;
      refused(error, TSR_OUT_OF_MEMORY);
      check_unchanged();
    }
  }

  int64_t allocations = 0;
  int64_t live_bytes = 0;

 private:
  void* allocate(size_t bytes) {
    const std::lock_guard lock(mutex_);
    if (allocations++ == refuse_at_) return nullptr;
    live_bytes += static_cast<int64_t>(bytes);
    peak_bytes_ = std::max(peak_bytes_, live_bytes);
    return std::malloc(bytes);
  }

  void deallocate(void* block, size_t bytes) {
    const std::lock_guard lock(mutex_);
    live_bytes -= static_cast<int64_t>(bytes);
    std::free(block);
  }

  std::mutex mutex_;
  int64_t peak_bytes_ = 0;
  int64_t refuse_at_ = -1;
};

}  // namespace test
