#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// Memory that is wanted next. A kernel asks for a few lines of it at a time, so that they arrive
// during its arithmetic.
class Prefetcher {
 public:
  // `rows` runs of `bytes`, which need not exist.
  void add(const Tile& runs, int64_t rows, int64_t bytes) {
    boxes_[waiting_++] = {reinterpret_cast<uintptr_t>(runs.start), runs.row_step, rows, bytes};
    lines_ += rows * (ceil_divide(bytes, kCacheLine) + 1);
  }

  // For about this many calls of `issue`.
  void spread_over(int64_t calls) { pace_ = ceil_divide(lines_, calls); }

  [[gnu::always_inline]] void issue() {
    uintptr_t at = at_;
    for (int64_t left = pace_; left > 0; --left, at += kCacheLine) {
      if (at >= end_) {
        if (!next_run()) return;
        at = at_;
      }
      // NOLINTNEXTLINE(performance-no-int-to-ptr): there may be no such object
      __builtin_prefetch(reinterpret_cast<const void*>(at), 0, 2);
    }
    at_ = at;
  }

 private:
  struct Box {
    uintptr_t start;
    int64_t step;
    int64_t rows;
    int64_t bytes;
  };

  [[gnu::always_inline]] bool next_run() {
    while (waiting_ > 0 && boxes_[waiting_ - 1].rows <= 0) --waiting_;
    if (waiting_ == 0) {
      pace_ = 0;
      return false;
    }
    Box& box = boxes_[waiting_ - 1];
    at_ = box.start & -kCacheLine;
    end_ = box.start + box.bytes;
    box.start += box.step;
    --box.rows;
    return true;
  }

  std::array<Box, 4> boxes_;
  size_t waiting_ = 0;
  int64_t lines_ = 0;
  int64_t pace_ = 0;
  uintptr_t at_ = 0;
  uintptr_t end_ = 0;
};

}  // namespace tensor::kernels
