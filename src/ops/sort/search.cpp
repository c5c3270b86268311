#include <algorithm>
#include <array>
#include <bit>

#include "base/error.h"
#include "core/promotion.h"
#include "iter/transfer.h"
#include "kernels/index/lookup.h"
#include "kernels/sort/keys.h"
#include "ops/sort/sort.h"
#include "runtime/scratch.h"

namespace tensor {
namespace {

// Values go down the levels of the search together, so that their cache misses overlap.
constexpr int64_t kBatch = 256;

// Turning all of the sorted vector into keys pays when it has at most this many for each value.
constexpr int64_t kElementsPerValue = 8;

constexpr double kNanosecondsPerLevel = 0.7;

// A worker's memory.
struct Workspace {
  alignas(double) std::array<std::byte, kBatch * kLargestElement> elements;
  alignas(double) std::array<std::byte, kBatch * kLargestElement> converted;
  std::array<int64_t, 2 * kBatch> keys;
  std::array<int64_t, 2 * kBatch> probes;
};

// Whether no integer dtype holds both. They then compare in 64 bits with the sorted side's sign.
bool signs_clash(DType a, DType b) {
  return is_integer(a) && is_integer(b) && !is_integer(promote(a, b));
}

DType compared_as(DType sorted, DType values) {
  if (!signs_clash(sorted, values)) return promote(sorted, values);
  return sorted == DType::uint64 ? DType::uint64 : DType::int64;
}

class Search {
 public:
  Search(Isa isa, const View& sorted, const View& values, bool right)
      : isa_(isa),
        sorted_(sorted),
        values_(values),
        common_(compared_as(sorted.dtype, values.dtype)),
        read_sorted_(isa, sorted.dtype, common_),
        read_values_(isa, values.dtype, common_),
        coder_(kernels::key_coder<int64_t>(isa, common_, kernels::SortDirection::ascending)),
        right_(right) {}

  bool wants_table() const {
    return kernels::keys_per_element(common_) == 1 &&
           sorted_.size() / kElementsPerValue < values_.size();
  }

  void fill_table(Workspace& work, int64_t* table) const {
    for (int64_t first = 0; first < sorted_.size(); first += kBatch) {
      encode(sorted_, read_sorted_, {first, std::min(first + kBatch, sorted_.size())}, work,
             table + first);
    }
  }

  // Each place is the start of a range that holds the answer; all ranges have the same length.
  void run(Range positions, const int64_t* table, Workspace& work, int64_t* places) const {
    const int64_t count = positions.size();
    encode(values_, read_values_, positions, work, work.keys.data());
    std::fill_n(places, count, 0);
    for (int64_t length = sorted_.size() + 1; length > 1; length -= length / 2) {
      const int64_t half = length / 2;
      if (table == nullptr) {
        step_by_probing(half, count, work, places);
      } else if (right_) {
        step(table, half, count, work.keys.data(), places, std::less_equal());
      } else {
        step(table, half, count, work.keys.data(), places, std::less());
      }
    }
    if (signs_clash(sorted_.dtype, values_.dtype)) place_outsiders(count, work, places);
  }

 private:
  // Turns elements of one side into keys that compare with the other side's.
  void encode(const View& x, const Mover& read, Range positions, Workspace& work,
              int64_t* keys) const {
    const Buffers buffers{work.converted.data(), work.elements.data()};
    coder_.encode(pack_elements(isa_, x, positions, read, buffers), positions.size(), keys);
  }

  template <class Before>
  static void step(const int64_t* table, int64_t half, int64_t count, const int64_t* keys,
                   int64_t* places, Before before) {
    const int64_t* last_of_half = table + half - 1;
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      places[i] += half & -int64_t{before(last_of_half[places[i]], keys[i])};
    }
  }

  // Fetches and encodes only the elements that this level looks at.
  void step_by_probing(int64_t half, int64_t count, Workspace& work, int64_t* places) const {
    const int64_t size = sorted_.element_size();
    const int64_t step = sorted_.strides[0] * size;
    kernels::look_up(isa_, kernels::Move::gather, sorted_.dtype,
                     {{work.elements.data(), 0, size},
                      {sorted_.data + (half - 1) * step, 0, 0},
                      {reinterpret_cast<std::byte*>(places), 0, sizeof(int64_t)},
                      step,
                      1,
                      count});
    coder_.encode(read_sorted_.pack(work.elements.data(), count, work.converted.data()), count,
                  work.probes.data());

    const int64_t* keys = work.keys.data();
    const int64_t* probes = work.probes.data();
    const int64_t last = (kernels::keys_per_element(common_) - 1) * count;
    const int64_t right = right_ ? 1 : 0;
    for (int64_t i = 0; i < count; ++i) {
      const int64_t wins_tie = int64_t{probes[last + i] < keys[last + i]} |
                               (right & (probes[last + i] == keys[last + i]));
      const int64_t before = int64_t{probes[i] < keys[i]} | (wins_tie & (probes[i] == keys[i]));
      places[i] += half & -before;
    }
  }

  // A value with its top bit set lies beyond all that the sorted side can hold.
  void place_outsiders(int64_t count, const Workspace& work, int64_t* places) const {
    const bool is_unsigned = common_ == DType::uint64;
    for (int64_t i = 0; i < count; ++i) {
      if ((work.keys[i] >= 0) == is_unsigned) places[i] = is_unsigned ? 0 : sorted_.size();
    }
  }

  Isa isa_;
  View sorted_;
  View values_;
  DType common_;
  Mover read_sorted_;
  Mover read_values_;
  kernels::KeyCoder<int64_t> coder_;
  bool right_;
};

}  // namespace

Ref<Tensor> searchsorted(Context& context, const View& sorted, const View& values, uint32_t flags) {
  require_known_flags(flags, TSR_SIDE_RIGHT);
  if (sorted.rank() != 1) {
    fail(TSR_SHAPE_MISMATCH, "sorted must be a vector, but has shape ", sorted.shape);
  }
  checked_add(sorted.size(), 1);
  Ref<Tensor> result = Tensor::empty(context.heap(), DType::int64, values.shape);
  const int64_t count = result->size();
  if (count == 0) return result;

  const Search search(context.isa(), sorted, values, flags == TSR_SIDE_RIGHT);
  const auto levels = static_cast<double>(std::bit_width(static_cast<uint64_t>(sorted.size())));
  const Split split = context.split(ceil_divide(count, kBatch),
                                    static_cast<double>(count) * levels * kNanosecondsPerLevel);
  const Scratch workspaces(context.heap(), sizeof(Workspace), split.workers);
  const Scratch table(context.heap(), search.wants_table() ? sorted.size() * sizeof(int64_t) : 0);
  int64_t* keys = search.wants_table() ? table.of<int64_t>() : nullptr;
  if (keys != nullptr) search.fill_table(*workspaces.of<Workspace>(), keys);

  context.parallel_for(split, [&](Range range, int worker) {
    for (int64_t first = range.begin * kBatch; first < range.end * kBatch; first += kBatch) {
      search.run({first, std::min(first + kBatch, count)}, keys, *workspaces.of<Workspace>(worker),
                 result->as<int64_t>() + first);
    }
  });
  return result;
}

}  // namespace tensor
