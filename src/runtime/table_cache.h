#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tensor {

class Heap;

// Keeps read-only blocks of a heap that are costly to compute, such as the plans of Fourier
// transforms, and drops the least recently used. It takes no lock, so a fork cannot catch it held.
// Table (runtime/table.h) is the way to use it.
class TableCache {
 public:
  static constexpr size_t kSlots = 32;

  // A block that is dropped while in use is freed by its last user. Users are counted here and not
  // in the block, so that looking one up never touches freed memory.
  struct Slot {
    std::atomic<uint32_t> state = 0;
    std::atomic<uint32_t> last_use = 0;
    std::atomic<uint64_t> key = 0;
    void* block = nullptr;
    size_t bytes = 0;
  };

  // Both return a slot to be released, or null. If `keep` declines, the block stays the caller's.
  Slot* find(Heap& heap, uint64_t key);
  Slot* keep(Heap& heap, uint64_t key, void* block, size_t bytes, size_t capacity);

  static void release(Heap& heap, Slot& slot);
  void trim(Heap& heap);

 private:
  void drop(Heap& heap, Slot& slot);
  bool drop_oldest(Heap& heap);

  std::atomic<size_t> kept_bytes_ = 0;
  std::atomic<uint32_t> clock_ = 0;
  std::array<Slot, kSlots> slots_{};
};

}  // namespace tensor
