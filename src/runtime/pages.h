#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tensor {

// Large blocks, mapped from the system. A few freed ones are kept, because faulting pages in costs
// more than most kernels. It takes no lock, so a fork cannot catch it held.
class PageCache {
 public:
  constexpr explicit PageCache(size_t capacity) : capacity_(capacity) {}

  // Both return null when the system refuses.
  void* allocate(size_t bytes);
  void* allocate_zeroed(size_t bytes);

  void deallocate(void* block, size_t bytes);
  void trim();
  size_t kept_bytes() const { return kept_bytes_; }

 private:
  void* take(size_t bytes);
  bool try_to_keep(uintptr_t entry, size_t bytes);
  void evict(std::atomic<uintptr_t>& slot);

  size_t capacity_;
  std::atomic<size_t> kept_bytes_ = 0;
  std::atomic<uint32_t> next_victim_ = 0;
  // A block's address with its size class in the low bits, or 0.
  std::array<std::atomic<uintptr_t>, 16> slots_{};
};

}  // namespace tensor
