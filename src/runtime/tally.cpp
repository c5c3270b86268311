#include "runtime/tally.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

#include "base/arithmetic.h"
#include "platform/platform.h"

namespace tensor {
namespace {

// An atomic addition would slow a short call by a fifth, and more when threads contend. So a thread
// claims a counter that it alone writes, and passes it on to the next thread that gets its
// identity. A counter is negative if its thread frees what others took.
struct alignas(kCacheLine) Counter {
  std::atomic<uintptr_t> owner = 0;
  std::atomic<int64_t> bytes = 0;
};

constexpr int kCounterBits = 6;
constinit std::array<Counter, 1 << kCounterBits> counters;
constinit std::atomic<uint64_t> claimed = 0;  // a bit for each, so that reading skips the others

alignas(kCacheLine) constinit std::atomic<int64_t> shared_bytes = 0;

// The first addition of a thread, or any by one that has no counter.
[[gnu::noinline]] void add_and_try_to_claim(int64_t bytes, size_t index, uintptr_t self) {
  shared_bytes.fetch_add(bytes, std::memory_order_relaxed);
  std::atomic<uintptr_t>& owner = counters[index].owner;
  if (uintptr_t nobody = 0; owner == nobody) {
    claimed |= uint64_t{1} << index;
    owner.compare_exchange_strong(nobody, self);
  }
}

void add(int64_t bytes) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const uintptr_t self = platform::this_thread();
  const size_t index = self * kGoldenRatio >> (64 - kCounterBits);
  Counter& counter = counters[index];
  if (counter.owner.load(std::memory_order_relaxed) != self) {
    return add_and_try_to_claim(bytes, index, self);
  }
  counter.bytes.store(counter.bytes.load(std::memory_order_relaxed) + bytes,
                      std::memory_order_relaxed);
}

}  // namespace

void tally_taken(size_t bytes) {
  if (bytes >= kLeastTallied) add(static_cast<int64_t>(bytes));
}

void tally_freed(size_t bytes) {
  if (bytes >= kLeastTallied) add(-static_cast<int64_t>(bytes));
}

// While other threads work, it may see a block freed and miss its being taken.
size_t bytes_held() {
  int64_t sum = shared_bytes.load(std::memory_order_relaxed);
  for (uint64_t rest = claimed.load(std::memory_order_relaxed); rest != 0; rest &= rest - 1) {
    sum += counters[std::countr_zero(rest)].bytes.load(std::memory_order_relaxed);
  }
  return std::max<int64_t>(sum, 0);
}

}  // namespace tensor
