#include "ops/sort/orderer.h"

#include <bit>
#include <numeric>

#include "base/small_vector.h"

namespace tensor {
namespace {

// With this many groups for each key that is wanted, few groups hold two of them.
constexpr int64_t kGroupsPerWanted = 4;
constexpr int64_t kFewestGroups = 32;

// A counting sort, for keys of few values.
void order_by_counting(const LaneKeys& keys, kernels::Bounds bounds, int64_t* indices,
                       int64_t* starts) {
  const int64_t* first = keys.first;
  const int64_t count = keys.count;
  int64_t* starts_end = starts + bounds.spread() + 1;
  std::fill(starts, starts_end, 0);
  for (int64_t i = 0; i < count; ++i) ++starts[first[i] - bounds.lowest];
  std::exclusive_scan(starts, starts_end, starts, int64_t{0});
  for (int64_t i = 0; i < count; ++i) indices[starts[first[i] - bounds.lowest]++] = i;
}

// Drops those of the keys at `positions` that cannot be among the first k, given the k-th.
int64_t drop_losers(const LaneKeys& keys, int64_t k, int64_t last_key, int64_t* positions,
                    int64_t count) {
  // Ties are won by the earliest, unless there are second keys to look at.
  int64_t ties_left = keys.second != nullptr ? count : k;
  int64_t kept = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t key = keys.first[positions[i]];
    ties_left -= key == last_key ? 1 : 0;
    positions[kept] = positions[i];
    kept += key < last_key || (key == last_key && ties_left >= 0) ? 1 : 0;
  }
  return kept;
}

}  // namespace

Orderer::Orderer(Isa isa, int64_t longest)
    : sorter_(isa),
      scans_(kernels::scan_kernels(isa)),
      indices_only_{0, 0, std::bit_ceil(static_cast<uint64_t>(longest)) - 1} {}

kernels::KeyPacking Orderer::packing_for(kernels::Bounds bounds) const {
  return {bounds.lowest, std::countl_zero(bounds.spread() | 1), indices_only_.index_mask};
}

// Packs entries afresh for the range of their own keys, and sorts them. Returns whether their order
// is now final.
bool Orderer::sort_again(const int64_t* keys, int64_t* entries, int64_t count) const {
  kernels::Bounds bounds{INT64_MAX, INT64_MIN};
  for (int64_t i = 0; i < count; ++i) {
    const int64_t key = keys[indices_only_.index(entries[i])];
    bounds = {std::min(bounds.lowest, key), std::max(bounds.highest, key)};
  }
  if (bounds.spread() == 0) return true;
  const kernels::KeyPacking packing = packing_for(bounds);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t index = packing.index(entries[i]);
    entries[i] = packing.entry(keys[index], index);
  }
  sorter_.sort(entries, count);
  return packing.is_exact();
}

void Orderer::break_ties(const int64_t* keys, int64_t* entries, int64_t count) const {
  // The ends of the nested runs that may still hold ties. Each level settles at least one more bit.
  SmallVector<int64_t, std::numeric_limits<uint64_t>::digits + 1> ends{count};
  for (int64_t begin = 0; !ends.empty();) {
    const int64_t last = ends.back() - 1;
    if (begin < last) begin += scans_.find_tie(entries + begin, last - begin, 1, indices_only_);
    if (begin >= last) {
      begin = ends.back();
      ends.pop_back();
      continue;
    }
    int64_t end = begin + 2;
    while (end <= last && indices_only_.tied(entries[begin], entries[end])) ++end;
    if (sort_again(keys, entries + begin, end - begin)) {
      begin = end;
    } else {
      ends.push_back(end);
    }
  }
}

void Orderer::break_ties_by_second(const LaneKeys& keys, int64_t* entries) const {
  const auto first_key = [&](int64_t i) { return keys.first[indices_only_.index(entries[i])]; };
  for (int64_t begin = 0, end = 1; begin < keys.count; begin = end++) {
    while (end < keys.count && first_key(end) == first_key(begin)) ++end;
    if (end - begin > 1 && !sort_again(keys.second, entries + begin, end - begin)) {
      break_ties(keys.second, entries + begin, end - begin);
    }
  }
}

void Orderer::order(const LaneKeys& keys, int64_t* indices, int64_t* work, Context* threads) const {
  const kernels::Bounds bounds = scans_.bounds(keys.first, keys.count);
  if (bounds.spread() < static_cast<uint64_t>(work_for(keys.count))) {
    order_by_counting(keys, bounds, indices, work);
  } else {
    const kernels::KeyPacking packing = packing_for(bounds);
    scans_.pack(keys.first, keys.count, packing, 0, indices);
    sorter_.sort(indices, keys.count, threads);
    if (!packing.is_exact()) break_ties(keys.first, indices, keys.count);
  }
  if (keys.second != nullptr) break_ties_by_second(keys, indices);
  scans_.unpack(indices, keys.count, indices_only_);
}

// Lists the positions of the first k keys and of few others, in linear time. Keys are dealt into
// groups. The k-th smallest of the groups' minima has k keys at or below it, and seldom many more.
int64_t Orderer::find_candidates(const LaneKeys& keys, int64_t k, int64_t* positions,
                                 int64_t* spare) const {
  const int64_t groups = std::min(keys.count, round_up(k * kGroupsPerWanted, kFewestGroups));
  std::copy_n(keys.first, groups, spare);
  for (int64_t dealt = groups; dealt < keys.count; dealt += groups) {
    scans_.lower(keys.first + dealt, std::min(groups, keys.count - dealt), spare);
  }
  const int64_t limit = sorter_.select(spare, groups, k - 1);
  const int64_t found = scans_.find_at_most(keys.first, keys.count, limit, positions);
  if (found <= 2 * k + kFewestGroups) return found;

  for (int64_t i = 0; i < found; ++i) spare[i] = keys.first[positions[i]];
  return drop_losers(keys, k, sorter_.select(spare, found, k - 1), positions, found);
}

void Orderer::order_first(LaneKeys keys, int64_t k, int64_t* indices, int64_t* work,
                          Context* threads) const {
  if (2 * k > keys.count) return order(keys, indices, work, threads);
  int64_t* positions = work + work_for(keys.count);
  keys.count = find_candidates(keys, k, positions, indices);
  for (int64_t* words : {keys.first, keys.second}) {
    for (int64_t i = 0; words != nullptr && i < keys.count; ++i) words[i] = words[positions[i]];
  }
  order(keys, indices, work, threads);
  for (int64_t i = 0; i < k; ++i) indices[i] = positions[indices[i]];
}

void Orderer::order_columns(const int64_t* keys, int64_t rows, int64_t columns,
                            int64_t* indices) const {
  const int64_t count = rows * columns;
  const kernels::KeyPacking packing = packing_for(scans_.bounds(keys, count));
  scans_.pack(keys, count, packing, std::countr_zero(static_cast<uint64_t>(columns)), indices);
  sorter_.sort_columns(indices, rows, columns);

  // An insertion sort on the whole keys, which visits only entries tied with the one above them.
  for (int64_t at = columns; at < count && !packing.is_exact(); ++at) {
    at += scans_.find_tie(indices + at - columns, count - at, columns, packing);
    const int64_t* column = keys + (at & (columns - 1));
    const auto key = [&](int64_t i) { return column[packing.index(indices[i]) * columns]; };
    for (int64_t i = at; i >= columns && i < count && key(i) < key(i - columns); i -= columns) {
      std::swap(indices[i], indices[i - columns]);
    }
  }
  scans_.unpack(indices, count, packing);
}

}  // namespace tensor
