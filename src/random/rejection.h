#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/random/philox.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {

// The slots of a tile that still lack a value, in memory that needs no initialising.
class Pending {
 public:
  using Slots = std::span<const uint16_t>;

  // For a kernel that rejects.
  uint64_t* cleared_marks() {
    marks_ = {};
    return marks_.data();
  }

  // After a kernel has seen the whole tile.
  Slots list_marked(Range wanted) {
    return list(wanted, [](size_t slot) { return slot; });
  }

  // After one has seen the slots last listed, packed together.
  Slots keep_marked() {
    return list({0, static_cast<int64_t>(count_)}, [&](size_t i) { return slots_[i]; });
  }

 private:
  template <class SlotOf>
  Slots list(Range among, const SlotOf& slot_of) {
    size_t kept = 0;
    for (int64_t first = 0; first < among.end; first += 64) {
      for (uint64_t bits = marks_[first / 64]; bits != 0; bits &= bits - 1) {
        const int64_t i = first + std::countr_zero(bits);
        if (i >= among.begin && i < among.end) slots_[kept++] = static_cast<uint16_t>(slot_of(i));
      }
    }
    count_ = kept;
    return {slots_.data(), kept};
  }

  std::array<uint16_t, kRandomTile> slots_;
  std::array<uint64_t, kRandomTile / 64> marks_;
  size_t count_;
};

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
    attempt(words_.data(), positions.count, values, pending_.cleared_marks());
    Pending::Slots slots = pending_.list_marked(positions.wanted);
    for (uint32_t number = 1; !slots.empty(); ++number) {
      source.redraw(number, positions, slots, offsets_.data(), words_.data());
      attempt(words_.data(), slots.size(), retried_.data(), pending_.cleared_marks());
      for (size_t i = 0; i < slots.size(); ++i) values[slots[i]] = retried_[i];
      slots = pending_.keep_marked();
    }
  }

 private:
  std::array<Word, kRandomTile * sizeof(kernels::PhiloxBlock) / sizeof(Word)> words_;
  std::array<uint32_t, kRandomTile> offsets_;
  std::array<Value, kRandomTile> retried_;
  Pending pending_;
};

}  // namespace tensor
