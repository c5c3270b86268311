#include "ops/index/repeats.h"

#include <algorithm>
#include <bit>

#include "iter/pace.h"
#include "kernels/index/scans.h"
#include "ops/sort/orderer.h"

namespace tensor {
namespace {

// In indices: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 32;

// A set of indices that may also answer yes for one in kBitsPerIndex of the others.
class Filter {
 public:
  Filter(Heap& heap, int64_t count, int64_t length)
      : bits_(std::bit_ceil<uint64_t>(std::clamp<int64_t>(
            std::min(length, checked_multiply(count, kBitsPerIndex)), kWordBits, INT64_MAX))),
        memory_(heap, bits_ / 8) {
    const int shift = std::countl_zero(bits_) + 1;
    const bool is_exact = static_cast<uint64_t>(length) <= bits_;
    table_ = {memory_.of<uint64_t>(), is_exact ? uint64_t{1} << shift : kGoldenRatio, shift};
  }

  // A value, so that loops keep it in registers.
  struct Table {
    uint64_t* words;
    uint64_t multiplier;
    int shift;

    uint64_t bit_of(int64_t index) const { return index * multiplier >> shift; }
    int64_t count(int64_t index) const {
      return static_cast<int64_t>(words[bit_of(index) / kWordBits] >> bit_of(index) % kWordBits &
                                  1);
    }
    void prefetch(int64_t index) const { __builtin_prefetch(words + bit_of(index) / kWordBits); }
    void insert(int64_t index) const {
      words[bit_of(index) / kWordBits] |= uint64_t{1} << bit_of(index) % kWordBits;
    }
  };

  Table cleared() const {
    std::fill_n(table_.words, bits_ / kWordBits, 0);
    return table_;
  }

 private:
  static constexpr int64_t kBitsPerIndex = 16;
  static constexpr int64_t kWordBits = 64;
  static constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

  uint64_t bits_;
  Scratch memory_;
  Table table_;
};

// Lists the places of indices that surely occur once in `singles`, and counts the rest in `others`.
int64_t sift(Context& context, IndexList list, int64_t length, int64_t* singles, int64_t* others) {
  const int64_t* indices = list.data();
  const int64_t count = std::ssize(list);
  const Filter filter(context.heap(), count, length);
  int64_t found = 0;
  for_stretches_in_order(context, count, [&, seen = filter.cleared()](Range stretch) {
    const Filter::Table table = seen;
    int64_t* next = others + found;
    for (int64_t i = stretch.begin; i < stretch.end; ++i) {
      table.prefetch(indices[std::min(i + kPrefetchDistance, stretch.end - 1)]);
      const int64_t index = indices[i];
      const int64_t is_seen = table.count(index);
      table.insert(index);
      *next = index;
      next += is_seen;
    }
    found = next - others;
  });

  const Filter::Table repeated = filter.cleared();
  for_each_in_order(context, found, [=](int64_t i) { repeated.insert(others[i]); });
  found = 0;
  for_stretches_in_order(context, count, [&](Range stretch) {
    const Filter::Table table = repeated;
    int64_t taken = found;
    for (int64_t i = stretch.begin; i < stretch.end; ++i) {
      table.prefetch(indices[std::min(i + kPrefetchDistance, stretch.end - 1)]);
      singles[i - taken] = others[taken] = i;
      taken += table.count(indices[i]);
    }
    found = taken;
  });
  return found;
}

}  // namespace

DistinctIndices::DistinctIndices(Context& context, IndexList indices, int64_t length)
    : found_(context.heap(), std::min<int64_t>(length, std::ssize(indices)) * sizeof(int64_t)) {
  const Scratch memory(context.heap(), length);
  std::byte* marks = memory.of();
  std::fill_n(marks, length, std::byte{0});
  // A long list soon names every index, and then the rest of it need not be read.
  const std::byte* unmarked = marks;
  for (int64_t begin = 0, count = std::ssize(indices); begin < count && unmarked < marks + length;
       begin += kStretchElements) {
    context.checkpoint(begin, count);
    for (const int64_t index : indices.subspan(begin, std::min(kStretchElements, count - begin)))
      marks[index] = std::byte{1};
    while (unmarked < marks + length && *unmarked != std::byte{0}) ++unmarked;
  }
  const kernels::ScanKernels& scans = kernels::scan_kernels(context.isa());
  count_ = scans.count_true(marks, length);
  scans.find_true(marks, length, 0, {found_.of<int64_t>(), count_});
}

// In a long axis most indices occur once, so it pays to sort only those that may not.
GroupedOrder::GroupedOrder(Context& context, IndexList indices, int64_t length) {
  if (std::ranges::is_sorted(indices)) return;
  auto* places = places_.emplace(context.heap(), indices.size_bytes()).of<int64_t>();
  const Scratch unsorted(context.heap(), indices.size_bytes());
  auto* others = unsorted.of<int64_t>();
  const int64_t count = sift(context, indices, length, places, others);
  if (count == 0) {
    places_.reset();
    return;
  }

  const Scratch memory(context.heap(), (count + Orderer::work_for(count)) * sizeof(int64_t));
  auto* keys = memory.of<int64_t>();
  int64_t* sorted = places + (std::ssize(indices) - count);
  for_each_in_order(context, count, [=](int64_t i) { keys[i] = indices[others[i]]; });
  Orderer(context.isa(), count).order({keys, nullptr, count}, sorted, keys + count, &context);
  for_each_in_order(context, count, [=](int64_t i) { sorted[i] = others[sorted[i]]; });
}

}  // namespace tensor
