#pragma once

// How loops that are too long for one step let the host follow and cancel them.

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/arithmetic.h"
#include "runtime/context.h"

namespace tensor {

// Few enough elements for the slowest kernel to take milliseconds, and enough for the fastest not
// to notice a call. Stretches of them start on cache lines if the whole does.
inline constexpr int64_t kStretchElements = int64_t{16} << 10;

// A parallel_for over elements that never hands out less than a stretch.
template <class Body>
void for_each_stretch(Context& context, int64_t elements, double nanoseconds, const Body& body) {
  context.parallel_for(context.split(ceil_divide(elements, kStretchElements), nanoseconds),
                       [&](Range stretches, int /*worker*/) {
                         body(Range{stretches.begin * kStretchElements,
                                    std::min(stretches.end * kStretchElements, elements)});
                       });
}

// Calls body(Range) for each stretch in turn, on this thread.
template <class Body>
void for_stretches_in_order(const Context& context, int64_t elements, const Body& body) {
  for (int64_t begin = 0; begin < elements; begin += kStretchElements) {
    context.checkpoint(begin, elements);
    body(Range{begin, std::min(begin + kStretchElements, elements)});
  }
}

// Calls body(index) for each element in turn, on this thread.
template <class Body>
void for_each_in_order(const Context& context, int64_t elements, const Body& body) {
  for_stretches_in_order(context, elements, [&](Range stretch) {
    for (int64_t i = stretch.begin; i < stretch.end; ++i) body(i);
  });
}

// Passes a checkpoint now and then in a serial loop of equal steps.
class Pacer {
 public:
  // `nanoseconds` is the guess for one step that Context::split would get.
  Pacer(const Context& context, int64_t steps, double nanoseconds)
      : context_(context), steps_(steps) {
    if (!context.is_watched()) return;
    next_ = interval_ = 1 + static_cast<int64_t>(kNanosecondsBetweenCheckpoints / nanoseconds);
  }

  void step() {
    if (++done_ != next_) return;
    next_ += interval_;
    context_.checkpoint(done_, steps_);
  }

 private:
  // Guesses are for data in cache, and may be a hundred times too low.
  static constexpr double kNanosecondsBetweenCheckpoints = 20'000;

  const Context& context_;
  int64_t steps_;
  int64_t done_ = 0;
  int64_t interval_ = 0;
  int64_t next_ = std::numeric_limits<int64_t>::max();
};

}  // namespace tensor
