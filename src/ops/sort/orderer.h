#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/index/scans.h"
#include "ops/sort/key_sorter.h"

namespace tensor {

// The keys of one lane.
struct LaneKeys {
  int64_t* first;
  int64_t* second;  // null unless elements have two
  int64_t count;
};

// Finds the stable order of keys, by sorting entries that hold both a key and its index. Where an
// entry has no room for a whole key, those that come out tied are sorted again on the bits that
// were left out. It neither allocates nor throws.
class Orderer {
 public:
  // No lane has more than `longest` keys.
  Orderer(Isa isa, int64_t longest);

  // The int64_t of working memory that `order` needs.
  static int64_t work_for(int64_t count) { return std::min(count, kMostCounters); }

  // A worker passes no `threads`.
  void order(const LaneKeys& keys, int64_t* indices, int64_t* work, Context* threads) const;

  // The first k of that order. It overwrites the keys. `indices` has room for all, and `work` for
  // as many more than `order` needs.
  void order_first(LaneKeys keys, int64_t k, int64_t* indices, int64_t* work,
                   Context* threads) const;

  // The order of each short column of a row-major matrix, whose width is a power of two.
  void order_columns(const int64_t* keys, int64_t rows, int64_t columns, int64_t* indices) const;

 private:
  // Covers the 16-bit dtypes, and stays in the second-level cache.
  static constexpr int64_t kMostCounters = int64_t{1} << 16;

  kernels::KeyPacking packing_for(kernels::Bounds bounds) const;
  bool sort_again(const int64_t* keys, int64_t* entries, int64_t count) const;
  void break_ties(const int64_t* keys, int64_t* entries, int64_t count) const;
  void break_ties_by_second(const LaneKeys& keys, int64_t* entries) const;
  int64_t find_candidates(const LaneKeys& keys, int64_t k, int64_t* positions,
                          int64_t* spare) const;

  KeySorter<int64_t> sorter_;
  const kernels::ScanKernels& scans_;
  kernels::KeyPacking indices_only_;
};

}  // namespace tensor
