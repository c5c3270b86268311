#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "kernels/random/philox.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {

// Rejection sampling of one tile, in memory that needs no initialising. A position's later attempts
// have keys of their own, so its value owes nothing to its neighbours. The positions still pending
// are packed together, which keeps retries on full vectors.
template <class Word, class Value>
class Rejection {
 public:
  // attempt(words, count, values, rejected) is a kernel that rejects.
  template <size_t DrawBytes, class Attempt>
  void sample(const Source<DrawBytes>& source, const Positions& positions, const Attempt& attempt,
              Value* values) {
    source.draw(positions, words_.data());
    rejected_ = {};
    attempt(words_.data(), positions.count, values, rejected_.data());
    size_t pending = keep_rejected(positions.wanted, [](size_t slot) { return slot; });
    for (uint32_t number = 1; pending > 0; ++number) {
      source.redraw(number, positions, {slots_.data(), pending}, offsets_.data(), words_.data());
      rejected_ = {};
      attempt(words_.data(), pending, retried_.data(), rejected_.data());
      for (size_t i = 0; i < pending; ++i) values[slots_[i]] = retried_[i];
      pending =
          keep_rejected({0, static_cast<int64_t>(pending)}, [&](size_t i) { return slots_[i]; });
    }
  }

 private:
  // Lists slot_of(i) for each rejected i in `among`, and returns how many there are.
  template <class SlotOf>
  size_t keep_rejected(Range among, const SlotOf& slot_of) {
    size_t kept = 0;
    for (int64_t first = 0; first < among.end; first += 64) {
      for (uint64_t bits = rejected_[first / 64]; bits != 0; bits &= bits - 1) {
        const int64_t i = first + std::countr_zero(bits);
        if (i >= among.begin && i < among.end) slots_[kept++] = static_cast<uint16_t>(slot_of(i));
      }
    }
    return kept;
  }

  std::array<Word, kRandomTile * sizeof(kernels::PhiloxBlock) / sizeof(Word)> words_;
  std::array<uint32_t, kRandomTile> offsets_;
  std::array<Value, kRandomTile> retried_;
  std::array<uint16_t, kRandomTile> slots_;
  std::array<uint64_t, kRandomTile / 64> rejected_;
};

}  // namespace tensor
