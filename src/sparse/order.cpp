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
        counters_(context.heap(), 2 * sizeof(int64_t) << digit_bits_),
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

  // Items hold only their entries' numbers before and after.
  void sort_by_fields() {
    const int key_bits = used_bits_ - entry_bits_;
    const int width = ceil_divide(key_bits, ceil_divide(key_bits, digit_bits_));
    std::span counts(counters_.of<int64_t>(), size_t{1} << width);
    std::span next_counts(counts.data() + counts.size(), counts.size());
    std::ranges::fill(counts, 0);
    load_fields(counts);
    for (int shift = entry_bits_; shift < used_bits_; shift += width) {
      context_.checkpoint(shift - entry_bits_, key_bits);
      std::ranges::fill(next_counts, 0);
      if (shift + width < used_bits_) {
        sort_by_digit(shift, counts, [=, mask = ones(width)](uint64_t item) {
          ++next_counts[item >> (shift + width) & mask];
          return item;
        });
      } else {
        sort_by_digit(shift, counts,
                      [mask = ones(entry_bits_)](uint64_t item) { return item & mask; });
      }
      std::swap(counts, next_counts);
    }
    fields_ = {};
    used_bits_ = entry_bits_;
  }

  // Also counts the values of the first digit.
  void load_fields(std::span<int64_t> counts) const {
    const Unreported within_pass(context_);
    const int64_t* indices = pattern_.indices().as<int64_t>();
    const size_t rank = pattern_.shape().size();
    const uint64_t entry_mask = ones(entry_bits_);
    const int shift = entry_bits_;
    for_stretches_in_order(context_, pattern_.count(), [&](Range stretch) {
      const std::span part = items().subspan(stretch.begin, stretch.size());
      for (const Field field : fields_) {
        for (uint64_t& item : part) {
          const auto coordinate =
              static_cast<uint64_t>(indices[(item & entry_mask) * rank + field.axis]);
          item |= (coordinate >> field.from & field.mask) << field.to;
        }
      }
      for (const uint64_t item : part) ++counts[item >> shift & (counts.size() - 1)];
    });
  }

  // Each item goes through `pass_on`, which does what would otherwise take another pass.
  template <class PassOn>
  void sort_by_digit(int shift, std::span<int64_t> starts, const PassOn& pass_on) {
    const uint64_t mask = starts.size() - 1;
    int64_t total = 0;
    for (int64_t& start : starts) total += std::exchange(start, total);
    const Unreported within_pass(context_);
    const uint64_t* unsorted = items().data();
    auto* sorted = spare_->as<uint64_t>();
    for_stretches_in_order(context_, pattern_.count(), [&](Range stretch) {
      const PassOn local = pass_on;
      for (const uint64_t item : std::span(unsorted + stretch.begin, stretch.size())) {
        sorted[starts[item >> shift & mask]++] = local(item);
      }
    });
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
