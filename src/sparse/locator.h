#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/small_vector.h"
#include "core/layout.h"
#include "sparse/pattern.h"

namespace tensor {

// Entries are handled this many at a time, so that their offsets and operands stay in the L1 cache.
inline constexpr int64_t kEntriesPerBlock = 512;

// What reaching an entry's cell costs, between a dense side in cache and one in memory.
inline constexpr double kNanosecondsPerEntry = 1.5;

template <class Body>
void for_each_block(Range items, const Body& body) {
  for (int64_t begin = items.begin; begin < items.end; begin += kEntriesPerBlock) {
    body(Range{begin, std::min(begin + kEntriesPerBlock, items.end)});
  }
}

// Finds the cells of a pattern's entries in a dense view that broadcasts to its shape.
class Locator {
 public:
  Locator(const Pattern& pattern, const View& dense);

  // Whether the pattern's positions are the offsets already.
  bool offsets_are_positions() const { return position_weight_ == 1 && quotients_.empty(); }

  // Writes the entries' offsets from the view's first element, counted in elements.
  void locate(Range entries, int64_t* offsets) const;

 private:
  // A position divided by the cells inside some axis, times a weight.
  struct Quotient {
    uint64_t reciprocal;
    uint64_t weight;
  };

  void locate_by_position(Range entries, int64_t* offsets) const;
  void locate_by_index(Range entries, int64_t* offsets) const;

  const Pattern& pattern_;
  const View& dense_;
  uint64_t position_weight_ = 0;
  SmallVector<Quotient, kMaxRank> quotients_;
};

}  // namespace tensor
