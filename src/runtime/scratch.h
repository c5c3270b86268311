#pragma once

#include <array>
#include <cstddef>

#include "base/arithmetic.h"
#include "runtime/heap.h"

namespace tensor {

// Working memory for one call: a share for each worker, starting on a cache line. Taking it before
// the parallel loop means that running out of memory cannot leave a result half written.
class Scratch {
 public:
  Scratch(Heap& heap, size_t bytes_each, int workers = 1)
      : heap_(heap), share_(round_up(bytes_each, kCacheLine)), start_(inline_.data()) {
    const size_t bytes = checked_multiply(static_cast<int64_t>(share_), workers);
    if (bytes <= inline_.size()) return;
    spare_ = heap.borrow(bytes + 2 * kCacheLine);
    start_ = align_to_cache_line(reinterpret_cast<std::byte*>(spare_ + 1));
  }
  ~Scratch() {
    if (spare_ != nullptr) heap_.give_back(spare_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  template <class T = std::byte>
  T* of(int worker = 0) const {
    return reinterpret_cast<T*>(start_ + static_cast<size_t>(worker) * share_);
  }

 private:
  // Covers small calls, and is modest enough for a host with 128 kB stacks.
  alignas(kCacheLine) std::array<std::byte, 4096> inline_;
  Heap& heap_;
  size_t share_;
  std::byte* start_;
  Heap::Spare* spare_ = nullptr;
};

}  // namespace tensor
