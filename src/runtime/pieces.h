#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "base/arithmetic.h"

namespace tensor {

// Deals a loop's items out to workers. Each starts on a part of its own and then helps with the
// others, so that from call to call it mostly meets data that is already in its core's cache.
class Pieces {
 public:
  Pieces(Range items, int workers)
      : piece_(ceil_divide(items.size(), workers * kPiecesPerWorker)),
        part_count_(std::min(workers, kMostParts)) {
    const int64_t each = ceil_divide(items.size(), part_count_);
    for (int index = 0; index < part_count_; ++index) {
      parts_[index].next = items.begin;
      items.begin += std::min(each, items.size());
      parts_[index].end = items.begin;
    }
  }

  // Calls visit(Range) on pieces until none is left.
  template <class Visit>
  void drain(int worker, const Visit& visit) {
    for (int turn = 0; turn < part_count_; ++turn) {
      Part& part = parts_[(worker + turn) % part_count_];
      // Relaxed, or ThreadSanitizer would take the pieces to be ordered and miss their races.
      for (int64_t begin = 0;
           (begin = part.next.fetch_add(piece_, std::memory_order_relaxed)) < part.end;) {
        visit(Range{begin, std::min(begin + piece_, part.end)});
      }
    }
  }

  void discard_rest() {
    for (int index = 0; index < part_count_; ++index) parts_[index].next = parts_[index].end;
  }

 private:
  // Enough for a late or interrupted worker not to hold the others up.
  static constexpr int64_t kPiecesPerWorker = 8;

  // Further workers share parts, which keeps this small enough for the stack.
  static constexpr int kMostParts = 16;

  struct alignas(kCacheLine) Part {
    std::atomic<int64_t> next;
    int64_t end;
  };

  int64_t piece_;
  int part_count_;
  std::array<Part, kMostParts> parts_;
};

}  // namespace tensor
