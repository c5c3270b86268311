#include "runtime/heap.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "base/arithmetic.h"
#include "base/error.h"
#include "platform/platform.h"

namespace tensor {
namespace {

// More than any machine has, and far enough from overflow for sizes to be rounded up.
constexpr size_t kLargestRequest = size_t{1} << 60;

// Scratch is meant to be cache-sized. The rare larger block is not worth holding on to.
constexpr size_t kLargestSpare = size_t{4} << 20;

// One block holds the shares of all threads.
constexpr size_t kSpareForEachWorker = size_t{1} << 20;

void* allocate_raw(const HeapOptions& options, size_t bytes) {
  void* block = nullptr;
  if (options.allocate == nullptr) {
    block = allocate_small(bytes);
  } else {
    const platform::CancellationHeld held;
    block = options.allocate(options.state, bytes);
  }
  if (block != nullptr) tally_taken(bytes);
  return block;
}

void deallocate_raw(const HeapOptions& options, void* block, size_t bytes) {
  tally_freed(bytes);
  if (options.deallocate == nullptr) return deallocate_small(block, bytes);
  const platform::CancellationHeld held;
  options.deallocate(options.state, block, bytes);
}

}  // namespace

Ref<Heap> Heap::create(const HeapOptions& options) {
  void* block = allocate_raw(options, sizeof(Heap));
  if (block == nullptr) fail(TSR_OUT_OF_MEMORY, "could not allocate ", sizeof(Heap), " bytes");
  return Ref<Heap>::adopt(new (block) Heap(options));
}

void Heap::destroy() {
  trim();
  const HeapOptions options = options_;
  deallocate_raw(options, this, sizeof(Heap));
}

size_t Heap::alignment_slack(size_t bytes) const { return uses_pages(bytes) ? 0 : kCacheLine; }

void* Heap::allocate_slowly(size_t bytes, bool zeroed) {
  if (bytes > kLargestRequest) fail(TSR_OUT_OF_MEMORY, "could not allocate ", bytes, " bytes");
  if (!reserve(bytes)) {
    trim();
    if (!reserve(bytes)) {
      fail(TSR_OUT_OF_MEMORY, bytes, " more bytes would pass the context's memory limit of ",
           options_.limit, ", with ", bytes_in_use_.load(), " in use");
    }
  }
  void* block = obtain(bytes, zeroed);
  if (block == nullptr && options_.allocate == nullptr) {
    trim();
    block = obtain(bytes, zeroed);
  }
  if (block == nullptr) {
    if (options_.limit != 0) bytes_in_use_ -= bytes;
    fail(TSR_OUT_OF_MEMORY, "could not allocate ", bytes, " bytes");
  }
  return block;
}

void* Heap::obtain(size_t bytes, bool zeroed) {
  if (uses_pages(bytes)) {
    void* pages = zeroed ? pages_.allocate_zeroed(bytes) : pages_.allocate(bytes);
    if (options_.limit != 0 && pages_.kept_bytes() > options_.limit - bytes_in_use_) pages_.trim();
    return pages;
  }
  void* block = allocate_raw(options_, bytes);
  return block != nullptr && zeroed ? std::memset(block, 0, bytes) : block;
}

void Heap::deallocate_slowly(void* block, size_t bytes) {
  if (options_.limit != 0) bytes_in_use_ -= bytes;
  if (uses_pages(bytes)) {
    pages_.deallocate(block, bytes);
    if (retired_) pages_.trim();
  } else {
    deallocate_raw(options_, block, bytes);
  }
}

bool Heap::reserve(size_t bytes) {
  if (options_.limit == 0) return true;
  size_t used = bytes_in_use_.load();
  do {
    if (bytes > options_.limit - used) return false;
  } while (!bytes_in_use_.compare_exchange_weak(used, used + bytes));
  return true;
}

// NOLINTBEGIN(misc-no-recursion): only as deep as the loops that keep scratch are nested
Heap::Spare* Heap::borrow(size_t bytes) {
  // Last back, first out: a call that holds several blocks finds each again at its next run.
  for (size_t index = spares_.size(); index-- > 0;) {
    auto& slot = spares_[index];
    Spare* spare =
        slot.load(std::memory_order_relaxed) != nullptr ? slot.exchange(nullptr) : nullptr;
    if (spare == nullptr) continue;
    if (spare->bytes >= bytes) return spare;
    lender_ != nullptr ? lender_->give_back(spare) : deallocate(spare, spare->bytes);
    break;
  }
  return lender_ != nullptr ? lender_->borrow(bytes) : new (allocate(bytes)) Spare{bytes};
}

void Heap::give_back(Spare* spare) {
  if (lender_ != nullptr ||
      spare->bytes <= kLargestSpare + options_.workers * kSpareForEachWorker) {
    for (auto& slot : spares_) {
      Spare* empty = nullptr;
      if (slot.compare_exchange_strong(empty, spare)) return;
    }
  }
  lender_ != nullptr ? lender_->give_back(spare) : deallocate(spare, spare->bytes);
}
// NOLINTEND(misc-no-recursion)

// In the order in which they came back, so that the lender's next call finds each again.
void Heap::repay() {
  for (auto& slot : spares_) {
    if (Spare* spare = slot.exchange(nullptr)) lender_->give_back(spare);
  }
}

// Even a host that wants no cache of blocks is promised that warmed-up calls do not allocate.
size_t Heap::table_capacity() const { return std::max(options_.cache_bytes, kLargestSpare); }

void Heap::trim() {
  tables_.trim(*this);
  for (auto& slot : spares_) {
    if (Spare* spare = slot.exchange(nullptr)) deallocate(spare, spare->bytes);
  }
  pages_.trim();
  trim_small_blocks();
}

void Heap::retire() {
  retired_ = true;
  trim();
}

}  // namespace tensor
