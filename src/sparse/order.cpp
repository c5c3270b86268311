// A radix sort, least significant digit first. An entry's key is its coordinates' bits laid end to
// end, which may be far more than 64. An item holds the entry's number in its low bits and as much
// of the key as fits above them, and is reloaded with the next part until none is left.

#include "sparse/order.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "base/arithmetic.h"
#include "base/small_vector.h"
#include "iter/pace.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// A pass writes to a cache line for each value of its digit; 2^11 of them stay in the L2 cache.
constexpr int kWidestDigit = 11;
// Few entries get narrow digits, since every value of a digit has a counter to clear.
constexpr int kNarrowestDigit = 4;

constexpr uint64_t ones(int bits) { return (uint64_t{1} << bits) - 1; }

int bits_to_number(int64_t things) {
  return static_cast<int>(std::bit_width(static_cast<uint64_t>(things - 1)));
}

// Some bits of one coordinate, and where they go in an item.
struct Field {
  size_t axis;
  int from;
  uint64_t mask;
  int to;
};

class RadixSort {
 public:
  RadixSort(const Context& context, const Pattern& pattern)
      : context_(context),
        pattern_(pattern),
        entry_bits_(std::max(bits_to_number(pattern.count()), 1)),
        digit_bits_(std::clamp(entry_bits_, kNarrowestDigit, kWidestDigit)),
        items_(Tensor::empty(context.heap(), DType::int64, Dims{pattern.count()})),
        spare_(Tensor::empty(context.heap(), DType::int64, items_->shape)),
        counters_(context.heap(), sizeof(int64_t) << digit_bits_),
        used_bits_(entry_bits_) {}

  Ref<Tensor> run() {
    std::iota(items().begin(), items().end(), uint64_t{0});
    for (size_t axis = pattern_.shape().size(); axis-- > 0;) {
      const int bits = bits_to_number(pattern_.shape()[axis]);
      for (int from = 0; from < bits;) {
        const int width = std::min(bits - from, 64 - used_bits_);
        fields_.push_back({axis, from, ones(width), used_bits_});
        from += width;
        used_bits_ += width;
        if (used_bits_ == 64) sort_by_fields();
      }
    }
    if (!fields_.empty()) sort_by_fields();
    return items_;
  }

 private:
  std::span<uint64_t> items() const {
    return {items_->as<uint64_t>(), static_cast<size_t>(pattern_.count())};
  }

  template <class Body>
  void for_each_item(const Body& body) const {
    const Unreported within_pass(context_);
    uint64_t* first = items().data();
    for_each_in_order(context_, pattern_.count(), [=](int64_t i) { body(first[i]); });
  }

  // Items hold only their entries' numbers before and after.
  void sort_by_fields() {
    for_each_item([&](uint64_t& item) {
      const Extents index = pattern_.index(static_cast<int64_t>(item));
      uint64_t key = 0;
      for (const Field& field : fields_) {
        key |= (static_cast<uint64_t>(index[field.axis]) >> field.from & field.mask) << field.to;
      }
      item |= key;
    });
    const int key_bits = used_bits_ - entry_bits_;
    const int width = ceil_divide(key_bits, ceil_divide(key_bits, digit_bits_));
    for (int shift = entry_bits_; shift < used_bits_; shift += width) {
      context_.checkpoint(shift - entry_bits_, key_bits);
      sort_by_digit(shift, width);
    }
    for (uint64_t& item : items()) item &= ones(entry_bits_);
    fields_ = {};
    used_bits_ = entry_bits_;
  }

  void sort_by_digit(int shift, int width) {
    const uint64_t mask = ones(width);
    const std::span starts(counters_.of<int64_t>(), mask + 1);
    std::ranges::fill(starts, 0);
    for_each_item([=](uint64_t item) { ++starts[item >> shift & mask]; });
    if (starts[items()[0] >> shift & mask] == pattern_.count()) return;
    int64_t total = 0;
    for (int64_t& start : starts) total += std::exchange(start, total);
    auto* sorted = spare_->as<uint64_t>();
    for_each_item([=](uint64_t item) { sorted[starts[item >> shift & mask]++] = item; });
    std::swap(items_, spare_);
  }

  const Context& context_;
  const Pattern& pattern_;
  int entry_bits_;
  int digit_bits_;
  Ref<Tensor> items_;
  Ref<Tensor> spare_;
  Scratch counters_;
  SmallVector<Field, kMaxRank> fields_;
  int used_bits_;
};

}  // namespace

Ref<Tensor> row_major_order(const Context& context, const Pattern& pattern) {
  if (pattern.count() == 0) return Tensor::empty(context.heap(), DType::int64, Dims{0});
  return RadixSort(context, pattern).run();
}

}  // namespace tensor
