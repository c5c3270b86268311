#include <algorithm>
#include <array>
#include <span>

#include "core/promotion.h"
#include "core/views.h"
#include "iter/transfer.h"
#include "kernels/sort/members.h"
#include "ops/copy.h"
#include "ops/elementwise.h"
#include "ops/index/masks.h"
#include "ops/index/take.h"
#include "ops/sort/sort.h"

namespace tensor {
namespace {

// What a table of integers and a search cost, in vector comparisons for each element.
constexpr int64_t kComparisonsPerLookup = 3;
constexpr int64_t kComparisonsPerSearch = 16;

// A table of integers may have this many places for each element of both operands.
constexpr uint64_t kPlacesPerElement = 8;

constexpr int64_t kBatchBytes = 4096;
constexpr double kNanosecondsPerLookup = 1;

// Calls test(elements, count, answers) for batches of x, cast to `dtype`.
template <class Test>
Ref<Tensor> test_each(Context& context, const View& x, DType dtype, double nanoseconds_each,
                      const Test& test) {
  Ref<Tensor> found = Tensor::empty(context.heap(), DType::boolean, x.shape);
  const Mover read(context.isa(), x.dtype, dtype);
  const int64_t count = x.size();
  const int64_t batch = kBatchBytes / size_of(dtype);
  const Split split =
      context.split(ceil_divide(count, batch), static_cast<double>(count) * nanoseconds_each);
  context.parallel_for(split, [&](Range batches, int /*worker*/) {
    alignas(kCacheLine) std::array<std::byte, kBatchBytes> packed;
    alignas(kCacheLine) std::array<std::byte, kBatchBytes> widened;
    for (int64_t first = batches.begin * batch; first < batches.end * batch; first += batch) {
      const Range part{first, std::min(first + batch, count)};
      test(pack_elements(context.isa(), x, part, read, {widened.data(), packed.data()}),
           part.size(), found->as<uint8_t>() + first);
    }
  });
  return found;
}

// The elements' own dtype where they compare exactly in it, since they then need no cast.
DType compared_as(DType x, DType set) {
  if (x == DType::boolean) return set == DType::boolean ? DType::uint8 : computed_as(set);
  const bool is_exact = kind_of(set) <= kind_of(x) || (is_integer(x) && is_integer(set));
  return computed_as(is_exact ? x : promote(x, set));
}

// Members that the cast changes equal no element.
Ref<Tensor> members_as(Context& context, const Ref<Tensor>& set, DType dtype) {
  if (set->dtype == dtype) return set;
  const Unreported preparing(context);
  const Ref<Tensor> members = cast(context, *set, dtype);
  return mask_select(context, *members, *binary(context, TSR_EQUAL, *members, *set));
}

Ref<Tensor> by_comparing(Context& context, const View& x, const View& members,
                         kernels::MemberTest test) {
  const double comparisons =
      static_cast<double>(members.size() + 1) / static_cast<double>(test.lanes);
  return test_each(context, x, members.dtype,
                   comparisons * kNanosecondsPerLookup / kComparisonsPerLookup,
                   [&](const std::byte* elements, int64_t count, uint8_t* answers) {
                     test.run(elements, count, members.data, members.size(), answers);
                   });
}

// Integers are taken modulo 2^64, which keeps their distances. Null if they lie too far apart.
Ref<Tensor> by_table(Context& context, const View& x, const Tensor& set) {
  const Ref<Tensor> members = cast(context, set, DType::uint64);
  const std::span integers(members->as<uint64_t>(), set.size());
  const uint64_t span = integers.back() - integers.front();
  if (span / kPlacesPerElement > static_cast<uint64_t>(x.size()) + integers.size()) return {};
  // The last place stands for all that lie outside.
  const Ref<Tensor> table =
      Tensor::zeros(context.heap(), DType::boolean, std::array{static_cast<int64_t>(span) + 2});
  auto* is_member = table->as<uint8_t>();
  for (const uint64_t integer : integers) is_member[integer - integers.front()] = 1;

  const auto look_up = [is_member, low = integers.front(), outside = span + 1](
                           const std::byte* bytes, int64_t count, uint8_t* __restrict answers) {
    const auto* elements = reinterpret_cast<const uint64_t*>(bytes);
    for (int64_t i = 0; i < count; ++i)
      answers[i] = is_member[std::min(elements[i] - low, outside)];
  };
  return test_each(context, x, DType::uint64, kNanosecondsPerLookup, look_up);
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
  const DType dtype = compared_as(x.dtype, set->dtype);
  const Ref<Tensor> members = members_as(context, set, dtype);
  const kernels::MemberTest test = kernels::member_test(context.isa(), dtype);
  if (is_integer(dtype) && members->size() > kComparisonsPerLookup * test.lanes) {
    if (Ref<Tensor> found = by_table(context, x, *members)) return found;
  }
  if (members->size() > kComparisonsPerSearch * test.lanes)
    return by_searching(context, x, *members);
  return by_comparing(context, x, *members, test);
}

}  // namespace tensor
