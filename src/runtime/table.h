#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "runtime/heap.h"

namespace tensor {

// One call's hold on a read-only block that the heap may keep for later calls. A key must determine
// the contents. They start on a cache line and are never destroyed, only freed.
class Table {
 public:
  // Empty unless the heap has kept a block under this key.
  Table(Heap& heap, uint64_t key) : heap_(heap), key_(key), slot_(heap.tables().find(heap, key)) {
    if (slot_ != nullptr) block_ = slot_->block;
  }
  ~Table() {
    if (slot_ != nullptr) {
      TableCache::release(heap_, *slot_);
    } else if (block_ != nullptr) {
      heap_.deallocate(block_, bytes_);
    }
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  bool empty() const { return block_ == nullptr; }
  std::byte* data() const { return align_to_cache_line(static_cast<std::byte*>(block_)); }

  // Gives an empty table its contents by calling write(data()), which may throw.
  template <class Write>
  void fill(size_t bytes, const Write& write) {
    bytes_ = bytes + heap_.alignment_slack(bytes);
    block_ = heap_.allocate(bytes_);
    write(data());
    slot_ = heap_.tables().keep(heap_, key_, block_, bytes_, heap_.table_capacity());
  }

 private:
  Heap& heap_;
  uint64_t key_;
  TableCache::Slot* slot_;
  void* block_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace tensor
