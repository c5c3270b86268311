#pragma once

#include <array>
#include <cstdint>

#include "base/isa.h"
#include "kernels/sort/sort.h"
#include "runtime/context.h"

namespace tensor {

// Sorts int32_t or int64_t keys in place: a quicksort whose partitions and leaves are vector
// kernels. Equal keys are alike in every bit, so it needs no stability. It does not allocate, and
// throws only if its call is cancelled.
template <class Key>
class KeySorter {
 public:
  // `patience` is how many pivots on the way to a key may be sampled, for each bit of the count.
  // Later ones halve the range of values, which bounds the work for any input.
  explicit KeySorter(Isa isa, int patience = 2)
      : kernels_(kernels::sort_kernels<Key>(isa)), patience_(patience) {}

  // A worker passes no `threads`.
  void sort(Key* keys, int64_t count, Context* threads = nullptr) const;

  // The key that sorting would put at `place`, in linear time. It reorders the keys.
  Key select(Key* keys, int64_t count, int64_t place) const;

  void sort_columns(Key* keys, int64_t rows, int64_t columns) const {
    kernels_.sort_columns(keys, rows, columns);
  }

 private:
  // Keys that belong where they are as a group, and bounds on them.
  struct Piece {
    Key* keys;
    int64_t count;
    Key lowest;
    Key highest;
    int samples_left;
  };

  Piece whole(Key* keys, int64_t count) const;
  bool needs_splitting(const Piece& piece) const;
  Key sample_median(const Piece& piece) const;
  std::array<Piece, 2> split(const Piece& piece) const;
  void sort_piece(const Piece& piece) const;
  void sort_together(Context& context, const Piece& all, int workers) const;

  kernels::SortKernels<Key> kernels_;
  int patience_;
};

// Roughly what one key costs in a long sort.
inline constexpr double kNanosecondsPerKey = 5;

}  // namespace tensor
