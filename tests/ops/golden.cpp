// Bits that must be the same on every machine, and stay so.
#include <vector>

#include "support/isas.h"
#include "support/operations.h"

using namespace test;

namespace {

// Inexact values from integer arithmetic alone, so that the inputs are the same everywhere.
Tensor inputs(tsr_dtype dtype, const Shape& shape, uint64_t state) {
  Shape pairs = shape;
  pairs.push_back(2);
  const Tensor parts = zeros(TSR_FLOAT64, pairs);
  auto* values = static_cast<double*>(tsr_data(parts));
  for (int64_t i = 0; i < tsr_size(parts); ++i) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    values[i] = static_cast<double>((state >> 11) | 1) * 0x1p-52;
  }
  return make(tsr_cast, nullptr, make(tsr_view_as_complex, parts), dtype);
}

uint64_t hash_of(const std::vector<Tensor>& results) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const Tensor& result : results) {
    for (const std::byte byte : bytes_of(result))
      hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  }
  return hash;
}

template <class Compute>
void expect_hash(uint64_t expected, const Compute& compute) {
  for (const tensor::Isa isa : isas()) {
    std::vector<Tensor> results;
    for (const tsr_dtype dtype :
         {TSR_FLOAT16, TSR_BFLOAT16, TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128}) {
      compute(context_for(isa, 2), dtype, results);
    }
    cr_expect_eq(hash_of(results), expected, "%s gives 0x%lx", isa_name(isa), hash_of(results));
  }
}

}  // namespace

Test(golden, arithmetic_and_roots_keep_their_bits) {
  expect_hash(0xee4322e04380ca6, [](tsr_context* context, tsr_dtype dtype, auto& results) {
    const Tensor a = inputs(dtype, {1001}, 1);
    for (const tsr_binary_op op : {TSR_ADD, TSR_SUBTRACT, TSR_MULTIPLY, TSR_DIVIDE}) {
      results.push_back(make(tsr_binary, context, op, a, inputs(dtype, {1001}, 2)));
    }
    results.push_back(make(tsr_unary, context, TSR_SQRT, a));
  });
}

Test(golden, sums_keep_their_bits) {
  expect_hash(0x794298745a6d41f, [](tsr_context* context, tsr_dtype dtype, auto& results) {
    for (const Shape& shape : {Shape{301, 203}, Shape{9001, 3}, Shape{2003, 20}}) {
      const Tensor x = inputs(dtype, shape, 3);
      for (const Tensor& view : {x, sliced(x, 0, INT64_MAX, 2, 1)}) {
        for (const auto& axes : std::vector<std::vector<int32_t>>{{0}, {1}, {0, 1}}) {
          results.push_back(reduced(context, TSR_SUM, view, axes));
        }
      }
    }
  });
}
