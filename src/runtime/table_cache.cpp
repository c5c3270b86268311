#include "runtime/table_cache.h"

#include "runtime/heap.h"

namespace tensor {
namespace {

// A slot's state is 0 while it is free, and otherwise these flags plus its number of users.
constexpr uint32_t kTaken = 1U << 31;
constexpr uint32_t kListed = 1U << 30;

bool join(TableCache::Slot& slot) {
  uint32_t state = slot.state.load();
  while ((state & kListed) != 0) {
    if (slot.state.compare_exchange_weak(state, state + 1)) return true;
  }
  return false;
}

}  // namespace

TableCache::Slot* TableCache::find(Heap& heap, uint64_t key) {
  for (Slot& slot : slots_) {
    if (slot.key.load(std::memory_order_relaxed) != key || !join(slot)) continue;
    // The slot may have changed hands between the look and the joining.
    if (slot.key.load(std::memory_order_relaxed) == key) {
      slot.last_use.store(clock_.load(std::memory_order_relaxed), std::memory_order_relaxed);
      return &slot;
    }
    release(heap, slot);
  }
  return nullptr;
}

TableCache::Slot* TableCache::keep(Heap& heap, uint64_t key, void* block, size_t bytes,
                                   size_t capacity) {
  if (bytes > capacity) return nullptr;
  kept_bytes_ += bytes;
  do {
    if (kept_bytes_ > capacity) continue;
    for (Slot& slot : slots_) {
      uint32_t vacant = 0;
      if (!slot.state.compare_exchange_strong(vacant, kTaken + 1)) continue;
      slot.block = block;
      slot.bytes = bytes;
      slot.key = key;
      slot.last_use = clock_++;
      slot.state |= kListed;
      return &slot;
    }
  } while (drop_oldest(heap));
  kept_bytes_ -= bytes;
  return nullptr;
}

void TableCache::release(Heap& heap, Slot& slot) {
  if (--slot.state != kTaken) return;
  heap.deallocate(slot.block, slot.bytes);
  slot.state = 0;
}

void TableCache::trim(Heap& heap) {
  for (Slot& slot : slots_) drop(heap, slot);
}

void TableCache::drop(Heap& heap, Slot& slot) {
  if (!join(slot)) return;
  if ((slot.state.fetch_and(~kListed) & kListed) != 0) kept_bytes_ -= slot.bytes;
  release(heap, slot);
}

bool TableCache::drop_oldest(Heap& heap) {
  const uint32_t now = clock_;
  Slot* oldest = nullptr;
  for (Slot& slot : slots_) {
    if ((slot.state & kListed) == 0) continue;
    if (oldest == nullptr || now - slot.last_use > now - oldest->last_use) oldest = &slot;
  }
  if (oldest != nullptr) drop(heap, *oldest);
  return oldest != nullptr;
}

}  // namespace tensor
