#include "runtime/pages.h"

#include <bit>
#include <cstring>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(address, bytes)
#endif

#include "base/arithmetic.h"
#include "platform/platform.h"
#include "runtime/slabs.h"
#include "runtime/tally.h"

namespace tensor {
namespace {

constexpr uintptr_t kClassMask = 0xFFF;

// Eight size classes to a doubling let similar sizes share blocks. The excess is never touched.
constexpr size_t kClassBits = 3;

constexpr size_t size_class(size_t bytes) {
  const size_t shift = std::bit_width(bytes - 1) - 1 - kClassBits;
  return (shift << kClassBits) + ((bytes - 1) >> shift) - (1U << kClassBits);
}

size_t class_bytes(size_t index) {
  const size_t steps = (1U << kClassBits) + (index & ((1U << kClassBits) - 1)) + 1;
  return round_up(steps << (index >> kClassBits), platform::kLargestPage);
}

// Linux allows a process 65,530 mappings. This many blocks may have one each, which goes back whole
// when the block is freed; further ones share.
constexpr int64_t kMostOwnMappings = 1024;

// Smaller blocks are not mapped. Of larger ones, the address space holds only a few thousand.
constexpr size_t kFirstPooledClass = size_class(platform::kLargestPage + 1);
constexpr size_t kLastPooledClass = size_class(size_t{32} << 30);

// These serve all contexts, since the limit is the process's.
constinit std::atomic<int64_t> own_mappings = 0;
constinit std::array<SlabPool, kLastPooledClass - kFirstPooledClass + 1> pools;

SlabPool* pool_for(size_t index) {
  const bool is_pooled = platform::kMappingsAreLimited && index <= kLastPooledClass;
  return is_pooled ? &pools[index - kFirstPooledClass] : nullptr;
}

std::byte* map_alone(size_t bytes) {
  std::byte* block = platform::map_pages(bytes, platform::Commitment::at_once);
  if (block == nullptr) return nullptr;
  ++own_mappings;
  if (bytes >= platform::kHugePage) platform::advise_huge_pages(block, bytes, true);
  return block;
}

void* obtain(size_t bytes) {
  const size_t index = size_class(bytes);
  const size_t mapped = class_bytes(index);
  SlabPool* pool = own_mappings >= kMostOwnMappings ? pool_for(index) : nullptr;
  std::byte* block = pool != nullptr ? pool->allocate(mapped) : nullptr;
  if (block == nullptr) block = map_alone(mapped);
  if (block != nullptr) {
    tally_taken(mapped);
    ASAN_POISON_MEMORY_REGION(block + bytes, mapped - bytes);
  }
  return block;
}

void release(void* address, size_t index) {
  auto* block = static_cast<std::byte*>(address);
  const size_t mapped = class_bytes(index);
  tally_freed(mapped);
  ASAN_UNPOISON_MEMORY_REGION(block, mapped);
  SlabPool* pool = pool_for(index);
  if (pool != nullptr && pool->deallocate(block, mapped)) return;
  --own_mappings;
  platform::unmap_pages(block, mapped);
}

void* address_of(uintptr_t entry) {
  return reinterpret_cast<void*>(entry & ~kClassMask);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void* PageCache::allocate(size_t bytes) {
  void* block = take(bytes);
  return block != nullptr ? block : obtain(bytes);
}

void* PageCache::allocate_zeroed(size_t bytes) {
  void* block = take(bytes);
  return block != nullptr ? std::memset(block, 0, bytes) : obtain(bytes);
}

void PageCache::deallocate(void* block, size_t bytes) {
  const size_t index = size_class(bytes);
  const size_t mapped = class_bytes(index);
  ASAN_POISON_MEMORY_REGION(block, mapped);
  for (size_t evicted = 0; mapped <= capacity_ && evicted <= slots_.size(); ++evicted) {
    if (try_to_keep(reinterpret_cast<uintptr_t>(block) | index, mapped)) return;
    evict(slots_[next_victim_++ % slots_.size()]);
  }
  release(block, index);
}

void PageCache::trim() {
  for (auto& slot : slots_) evict(slot);
  platform::retry_refused_unmaps();
}

void* PageCache::take(size_t bytes) {
  const size_t index = size_class(bytes);
  for (auto& slot : slots_) {
    uintptr_t entry = slot.load(std::memory_order_relaxed);
    if (entry != 0 && (entry & kClassMask) == index && slot.compare_exchange_strong(entry, 0)) {
      kept_bytes_ -= class_bytes(index);
      ASAN_UNPOISON_MEMORY_REGION(address_of(entry), bytes);
      return address_of(entry);
    }
  }
  return nullptr;
}

bool PageCache::try_to_keep(uintptr_t entry, size_t bytes) {
  if (kept_bytes_.fetch_add(bytes) + bytes <= capacity_) {
    for (auto& slot : slots_) {
      uintptr_t empty = 0;
      if (slot.compare_exchange_strong(empty, entry)) return true;
    }
  }
  kept_bytes_ -= bytes;
  return false;
}

void PageCache::evict(std::atomic<uintptr_t>& slot) {
  const uintptr_t entry = slot.exchange(0);
  if (entry == 0) return;
  kept_bytes_ -= class_bytes(entry & kClassMask);
  release(address_of(entry), entry & kClassMask);
}

}  // namespace tensor
