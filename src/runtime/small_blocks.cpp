#include "runtime/small_blocks.h"

#include <algorithm>
#include <bit>

namespace tensor {
namespace {

struct SizeClass {
  size_t index;
  size_t bytes;
};

constexpr SizeClass class_of(size_t bytes) {
  const size_t last = std::max<size_t>(bytes, 64) - 1;
  const auto shift = static_cast<size_t>(std::bit_width(last)) - 3;
  const size_t quarters = (last >> shift) + 1;  // from 5 to 8
  return {4 * shift + quarters - 20, quarters << shift};
}

}  // namespace

void* SmallBlockCache::allocate(size_t bytes) {
  static_assert(class_of(0).index == 0 && class_of(kLargestBlock).index == kSizes - 1);
  const SizeClass size = class_of(bytes);
  for (auto& slot : shelves_[size.index]) {
    if (slot.load(std::memory_order_relaxed) == nullptr) continue;
    if (void* block = slot.exchange(nullptr, std::memory_order_acquire)) return block;
  }
  return std::malloc(size.bytes);
}

void SmallBlockCache::deallocate(void* block, size_t bytes) {
  for (auto& slot : shelves_[class_of(bytes).index]) {
    if (slot.load(std::memory_order_relaxed) != nullptr) continue;
    block = slot.exchange(block, std::memory_order_acq_rel);
    if (block == nullptr) return;
  }
  std::free(block);
}

void SmallBlockCache::trim() {
  for (Shelf& shelf : shelves_) {
    for (auto& slot : shelf) {
      if (void* block = slot.exchange(nullptr)) std::free(block);
    }
  }
}

}  // namespace tensor
