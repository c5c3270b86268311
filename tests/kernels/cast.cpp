#include <cmath>

#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"

using namespace test;

namespace {

void expect_cast_as_reference(const tsr_tensor* x, tsr_dtype dtype) {
  const Tensor expected = reference::cast(x, dtype);
  for (const tensor::Isa isa : isas()) {
    expect_same(make(tsr_cast, context_for(isa), x, dtype), expected, isa_name(isa));
  }
}

Tensor every_value_of(tsr_dtype half) {
  const Tensor bits = counting<uint16_t>({1 << 16});
  return make(tsr_from_buffer, nullptr, half, 1, tsr_shape(bits), tsr_data(bits), size_t{2} << 16);
}

// The points halfway between neighbours of a 16-bit float, and the values next to those.
template <class Real>
Tensor ties_of(tsr_dtype half) {
  const Tensor values = every_value_of(half);
  std::vector<Real> ties;
  for (int64_t i = 1; i < tsr_size(values); ++i) {
    const auto tie = static_cast<Real>(
        (reference::element(values, i - 1).real() + reference::element(values, i).real()) / 2);
    ties.insert(ties.end(), {std::nextafter(tie, Real{0}), tie, std::nextafter(tie, tie * 2)});
  }
  ties.insert(ties.end(), {65519.996F, 65520, 0x1.fefffep127F, 0x1.ffp127F});
  return vector_of(ties);
}

}  // namespace

Test(casts, every_16_bit_float_widens_exactly) {
  for (const tsr_dtype half : {TSR_FLOAT16, TSR_BFLOAT16}) {
    expect_cast_as_reference(every_value_of(half), TSR_FLOAT32);
    expect_cast_as_reference(every_value_of(half), TSR_FLOAT64);
  }
}

Test(casts, float16_meets_every_integer_type) {
  const Tensor integers = counting<int32_t>({70'000});
  for (tsr_dtype dtype = TSR_INT8; dtype <= TSR_UINT64; ++dtype) {
    expect_cast_as_reference(sliced(every_value_of(TSR_FLOAT16), 0, 1 << 16, 16), dtype);
    expect_cast_as_reference(reference::cast(sliced(integers, 0, 70'000, 39), dtype), TSR_FLOAT16);
  }
}

Test(casts, narrowing_to_16_bits_rounds_once_to_nearest_even) {
  for (const tsr_dtype half : {TSR_FLOAT16, TSR_BFLOAT16}) {
    expect_cast_as_reference(ties_of<float>(half), half);
    expect_cast_as_reference(ties_of<double>(half), half);
  }
}

Test(casts, large_integers_round_once) {
  std::vector<int64_t> near_ties;
  for (const int digits : {8, 24, 53}) {
    for (int top = digits; top < 63; ++top) {
      const int64_t tie = (int64_t{1} << top) + (int64_t{1} << (top - digits));
      near_ties.insert(near_ties.end(), {tie - 1, tie, tie + 1, 1 - tie, -tie, -1 - tie});
    }
  }
  for (const tsr_dtype from : {TSR_INT32, TSR_UINT32, TSR_INT64, TSR_UINT64}) {
    for (const tsr_dtype to : {TSR_BFLOAT16, TSR_FLOAT32, TSR_FLOAT64}) {
      expect_cast_as_reference(reference::cast(vector_of(near_ties), from), to);
    }
  }
}

Test(casts, floats_saturate_at_the_edges_of_each_integer) {
  std::vector<double> edges(40, -2.5);
  for (const int bits : {0, 7, 8, 15, 16, 31, 32, 63, 64}) {
    const double edge = std::ldexp(1.0, bits);
    for (const double value :
         {edge, edge + 1, edge - 0.5, edge * (1 - 0x1p-24), edge * (1 - 0x1p-53)}) {
      edges.insert(edges.end(), {value, -value});
    }
  }
  edges.insert(edges.begin() + 100, {NAN, INFINITY, -INFINITY});
  for (tsr_dtype to = TSR_INT8; to <= TSR_UINT64; ++to) {
    expect_cast_as_reference(vector_of(edges), to);
    expect_cast_as_reference(reference::cast(vector_of(edges), TSR_FLOAT32), to);
  }
  const Tensor wild = vector_of<float>({NAN, INFINITY, -INFINITY, 300, -1.9F});
  expect_same(make(tsr_cast, nullptr, wild, TSR_INT8), vector_of<int8_t>({0, 127, -128, 127, -1}));
}
