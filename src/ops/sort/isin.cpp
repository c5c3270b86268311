#include <algorithm>
#include <array>
#include <span>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/transfer.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/index/take.h"
#include "ops/sort/sort.h"

namespace tensor {
namespace {

// Up to this many vectorised comparisons of each element cost less than a search.
constexpr int64_t kMostCompared = 16;

// A table of integers may have this many places for each element of both operands.
constexpr uint64_t kPlacesPerElement = 8;

constexpr int64_t kBatch = 256;
constexpr double kNanosecondsPerLookup = 1;

Ref<Tensor> by_comparing(Context& context, const View& x, const Tensor& set) {
  Ref<Tensor> found = Tensor::zeros(context.heap(), DType::boolean, x.shape);
  const Ref<Tensor> equal = Tensor::empty(context.heap(), DType::boolean, x.shape);
  for (int64_t i = 0; i < set.size(); ++i) {
    context.checkpoint(i, set.size());
    const Unreported one_of_several(context);
    binary_into(context, TSR_EQUAL, x, *select(set, 0, i), *equal);
    binary_into(context, TSR_BITWISE_OR, *found, *equal, *found);
  }
  return found;
}

// Integers are taken modulo 2^64, which keeps their distances. Null if they lie too far apart.
Ref<Tensor> by_table(Context& context, const View& x, const Tensor& set) {
  const Ref<Tensor> members = cast(context, set, DType::uint64);
  const std::span integers(members->as<uint64_t>(), set.size());
  const uint64_t span = integers.back() - integers.front();
  if (span / kPlacesPerElement > static_cast<uint64_t>(x.size()) + integers.size()) return {};
  Ref<Tensor> found = Tensor::empty(context.heap(), DType::boolean, x.shape);
  // The last place stands for all that lie outside.
  const Ref<Tensor> table =
      Tensor::zeros(context.heap(), DType::boolean, std::array{static_cast<int64_t>(span) + 2});
  auto* is_member = table->as<uint8_t>();
  for (const uint64_t integer : integers) is_member[integer - integers.front()] = 1;

  const Mover read(context.isa(), x.dtype, DType::uint64);
  const int64_t count = x.size();
  const double nanoseconds = static_cast<double>(count) * kNanosecondsPerLookup;
  context.parallel_for(context.split(ceil_divide(count, kBatch), nanoseconds), [&](Range batches,
                                                                                   int) {
    alignas(uint64_t) std::array<std::byte, kBatch * sizeof(uint64_t)> packed;
    alignas(uint64_t) std::array<std::byte, kBatch * sizeof(uint64_t)> widened;
    const uint64_t low = integers.front();
    const uint64_t outside = span + 1;
    const uint8_t* places = is_member;
    for (int64_t first = batches.begin * kBatch; first < batches.end * kBatch; first += kBatch) {
      const Range part{first, std::min(first + kBatch, count)};
      const auto* elements = reinterpret_cast<const uint64_t*>(
          pack_elements(context.isa(), x, part, read, {widened.data(), packed.data()}));
      uint8_t* answers = found->as<uint8_t>() + first;
      for (int64_t i = 0, size = part.size(); i < size; ++i) {
        answers[i] = places[std::min(elements[i] - low, outside)];
      }
    }
  });
  return found;
}

// A search that leaves out the last member gives each element the only one that it can equal.
Ref<Tensor> by_searching(Context& context, const View& x, const Tensor& set) {
  const Ref<Tensor> places = searchsorted(context, *slice(set, 0, 0, -1, 1), x, 0);
  return binary(context, TSR_EQUAL, x, *take(context, set, *places, 0));
}

}  // namespace

Ref<Tensor> isin(Context& context, const View& x, const Tensor& values) {
  const Ref<Tensor> set = [&] {
    const Unreported preparing(context);
    return unique(context, values, {})[0];
  }();
  if (set->size() <= kMostCompared) return by_comparing(context, x, *set);
  if (is_integer(promote(x.dtype, set->dtype))) {
    if (Ref<Tensor> found = by_table(context, x, *set)) return found;
  }
  return by_searching(context, x, *set);
}

}  // namespace tensor
