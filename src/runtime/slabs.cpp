#include "runtime/slabs.h"

#include <algorithm>
#include <bit>
#include <new>

#include "base/arithmetic.h"
#include "platform/platform.h"

namespace tensor {
namespace {

constexpr int kFirstOrder = 3;
constexpr int kOrderShift = 56;
constexpr uintptr_t kOrderMask = 0x3F;
constexpr uint64_t kWordBits = 64;

// A slab that is being opened or closed looks like a full one of order 0.
constexpr uint64_t kVacant = 0;
constexpr uint64_t kBusy = 1;

uint64_t state_of(int order, uint64_t used) { return uint64_t(order) << kOrderShift | used; }
int order_in(uint64_t state) { return static_cast<int>(state >> kOrderShift); }
uint64_t used_in(uint64_t state) { return state - state_of(order_in(state), 0); }
uint64_t words_for(int order) { return ceil_divide(uint64_t{1} << order, kWordBits); }

std::byte* address_in(uintptr_t place) {
  return reinterpret_cast<std::byte*>(place & ~kOrderMask);  // NOLINT(performance-no-int-to-ptr)
}

// A slab is mostly addresses, so the system is not asked to back all of it. It must still have its
// say on a block that is larger than the machine.
bool system_grants(size_t bytes) {
  std::byte* trial = platform::map_pages(bytes, platform::Commitment::at_once);
  if (trial != nullptr) platform::unmap_pages(trial, bytes);
  return trial != nullptr;
}

}  // namespace

std::byte* SlabPool::allocate(size_t bytes) {
  uint64_t blocks = 0;
  for (Slab& slab : slabs_) {
    if (std::byte* block = slab.take(bytes, blocks)) return block;
  }
  // A new slab adds between a quarter and a half.
  const int order = std::max(kFirstOrder, static_cast<int>(std::bit_width(blocks)) - 2);
  if (!system_grants(bytes)) return nullptr;
  for (Slab& slab : slabs_) {
    if (slab.claim()) return slab.open(bytes, order);
  }
  return nullptr;
}

bool SlabPool::deallocate(std::byte* block, size_t bytes) {
  return std::ranges::any_of(slabs_, [&](Slab& slab) { return slab.give_back(block, bytes); });
}

std::byte* SlabPool::Slab::take(size_t bytes, uint64_t& blocks_seen) {
  uint64_t state = state_.load();
  while (state != kVacant && used_in(state) < uint64_t{1} << order_in(state)) {
    if (state_.compare_exchange_weak(state, state + 1)) {
      return address_in(place_) + mark_a_free_block(order_in(state)) * bytes;
    }
  }
  blocks_seen += used_in(state);
  return nullptr;
}

// The caller is counted as a user already, so there is one, and a word's lowest lies in the slab.
uint64_t SlabPool::Slab::mark_a_free_block(int order) {
  for (uint64_t word = bitmap_[0];; word = (word + 1) % words_for(order)) {
    std::atomic<uint64_t>& bits = bitmap_[1 + word];
    for (uint64_t seen = bits; seen != UINT64_MAX;) {
      if (!bits.compare_exchange_weak(seen, seen | (seen + 1))) continue;
      bitmap_[0] = word;
      return word * kWordBits + std::countr_one(seen);
    }
  }
}

bool SlabPool::Slab::give_back(std::byte* block, size_t bytes) {
  const uintptr_t place = place_;
  const auto order = static_cast<int>(place & kOrderMask);
  const uintptr_t offset = reinterpret_cast<uintptr_t>(block) - (place & ~kOrderMask);
  if (place == 0 || offset >= bytes << order) return false;

  platform::discard_pages(block, bytes);
  const uint64_t index = offset / bytes;
  bitmap_[1 + index / kWordBits] &= ~(uint64_t{1} << index % kWordBits);
  uint64_t state = state_.load();
  while (!state_.compare_exchange_weak(state, used_in(state) == 1 ? kBusy : state - 1)) continue;
  if (used_in(state) == 1) {
    place_ = 0;
    platform::unmap_pages(address_in(place), bytes << order);
    delete[] bitmap_;
    state_ = kVacant;
  }
  return true;
}

bool SlabPool::Slab::claim() {
  uint64_t vacant = kVacant;
  return state_.compare_exchange_strong(vacant, kBusy);
}

std::byte* SlabPool::Slab::open(size_t bytes, int order) {
  bitmap_ = new (std::nothrow) std::atomic<uint64_t>[1 + words_for(order)]();
  // Fewer may fit under a limit on the address space.
  for (; bitmap_ != nullptr && order > 0; --order) {
    std::byte* start = platform::map_pages(bytes << order, platform::Commitment::when_touched);
    if (start == nullptr) continue;
    // A huge page over small blocks would fill the freed ones again.
    platform::advise_huge_pages(start, bytes << order, bytes >= platform::kHugePage);
    bitmap_[1] = 1;
    place_ = reinterpret_cast<uintptr_t>(start) | order;
    state_ = state_of(order, 1);
    return start;
  }
  delete[] bitmap_;
  state_ = kVacant;
  return nullptr;
}

}  // namespace tensor
