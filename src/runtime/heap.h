#pragma once

#include <tensor.h>

#include <array>
#include <atomic>
#include <cstddef>

#include "base/ref.h"
#include "runtime/pages.h"
#include "runtime/small_blocks.h"
#include "runtime/table_cache.h"
#include "runtime/tally.h"

namespace tensor {

struct HeapOptions {
  // Holds the result of a 2048 x 2048 float64 call and one more like it.
  size_t cache_bytes = size_t{64} << 20;
  size_t limit = 0;
  tsr_allocate allocate = nullptr;
  tsr_deallocate deallocate = nullptr;
  void* state = nullptr;
  size_t workers = 0;  // besides the calling thread
};

// Where all of a context's memory comes from. It is counted separately from the context, because
// handles may outlive that.
class Heap {
 public:
  // Blocks from this size on are mapped; below it, malloc recycles memory well.
  static constexpr size_t kLargeBlock = SmallBlockCache::kLargestBlock;

  // The default context's heap, which is never destroyed.
  constexpr Heap() : immortal_(true), pages_(options_.cache_bytes) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  static Ref<Heap> create(const HeapOptions& options);

  void retain() {
    if (!immortal_) references_.increment();
  }
  void release() {
    if (!immortal_ && references_.decrement()) destroy();
  }

  // Blocks are aligned as malloc's are. Both throw TSR_OUT_OF_MEMORY.
  void* allocate(size_t bytes) {
    void* block = uses_malloc(bytes) ? allocate_small(bytes) : nullptr;
    if (block == nullptr) return allocate_slowly(bytes, false);
    if (bytes >= kLeastTallied) tally_taken(bytes);
    return block;
  }
  void* allocate_zeroed(size_t bytes) { return allocate_slowly(bytes, true); }

  void deallocate(void* block, size_t bytes) {
    if (uses_malloc(bytes)) {
      if (bytes >= kLeastTallied) tally_freed(bytes);
      deallocate_small(block, bytes);
    } else {
      deallocate_slowly(block, bytes);
    }
  }

  // What to add to a request so that it can start on a cache line.
  size_t alignment_slack(size_t bytes) const;

  // Working memory that stays with the heap between calls, so that warmed-up calls do not allocate.
  struct Spare {
    size_t bytes;  // of the whole block, which starts with this header
  };
  Spare* borrow(size_t bytes);
  void give_back(Spare* spare);

  TableCache& tables() { return tables_; }
  size_t table_capacity() const;

  // Frees everything kept for reuse.
  void trim();

  // Trims, and keeps nothing from now on: once its context has gone, no host could trim it again.
  void retire();

 private:
  friend class KeptScratch;

  // One that only borrows, from `lender`, and keeps every spare until `repay`.
  explicit Heap(Heap* lender) : lender_(lender), pages_(0) {}
  void repay();

  explicit Heap(const HeapOptions& options)
      : options_(options),
        plain_(options.allocate == nullptr && options.limit == 0),
        pages_(options.cache_bytes) {}

  // malloc counts its header towards the size from which it gives a block a mapping of its own.
  static constexpr size_t kSmallestMapped = kLargeBlock - 32;

  bool uses_malloc(size_t bytes) const { return plain_ && bytes < kSmallestMapped; }
  bool uses_pages(size_t bytes) const {
    return options_.allocate == nullptr && bytes >= kSmallestMapped;
  }
  void* allocate_slowly(size_t bytes, bool zeroed);
  void* obtain(size_t bytes, bool zeroed);
  void deallocate_slowly(void* block, size_t bytes);
  bool reserve(size_t bytes);
  void destroy();

  HeapOptions options_;
  Heap* lender_ = nullptr;
  bool plain_ = true;
  bool immortal_ = false;
  std::atomic<bool> retired_ = false;
  RefCount references_;
  std::atomic<size_t> bytes_in_use_ = 0;  // counted only under a limit
  std::array<std::atomic<Spare*>, 16> spares_{};
  PageCache pages_;
  TableCache tables_;
};

}  // namespace tensor
