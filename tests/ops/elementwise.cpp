#include <cmath>
#include <complex>

#include "core/promotion.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;
using tensor::DType;

namespace {

Tensor binary(tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b,
              tsr_context* context = nullptr) {
  return make(tsr_binary, context, op, a, b);
}

tsr_dtype unary_dtype(tsr_unary_op op, tsr_dtype dtype) {
  return tsr_dtype_of(make(tsr_unary, nullptr, op, zeros(dtype, {})));
}

Tensor expected_binary(tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b,
                       const Shape& shape) {
  auto dtype = static_cast<tsr_dtype>(
      promote(static_cast<DType>(tsr_dtype_of(a)), static_cast<DType>(tsr_dtype_of(b))));
  if (op == TSR_DIVIDE && !reference::is_inexact(dtype)) dtype = TSR_FLOAT64;
  const Tensor left = reference::cast(broadcast(a, shape), dtype);
  const Tensor right = reference::cast(broadcast(b, shape), dtype);
  // The kernel tests pin complex quotients; here only their placing is in question.
  return op == TSR_DIVIDE && reference::is_complex(dtype) ? binary(op, left, right)
                                                          : reference::binary(op, left, right);
}

// A dtype that `_into` accepts for such answers.
tsr_dtype result_dtype(Samples& samples, tsr_dtype answer) {
  const tsr_dtype other = samples.pick(all_dtypes());
  return kind_of(static_cast<DType>(other)) >= kind_of(static_cast<DType>(answer)) ? other : answer;
}

}  // namespace

Test(elementwise, binary_operations_match_the_reference_for_any_dtypes_and_strides) {
  Samples samples(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Context context = context_for(samples.pick(isas()));
    const tsr_binary_op op = samples.pick(binary_ops());
    const Shape full = samples.shape(trial % 20 == 0 ? 40'000 : 2000);
    const Tensor a = samples.scattered(
        samples.awkward_values(samples.pick(all_dtypes()), samples.broadcastable_to(full)));
    const tsr_dtype other = samples.one_in(2) ? tsr_dtype_of(a) : samples.pick(all_dtypes());
    const Tensor b =
        samples.scattered(samples.awkward_values(other, samples.broadcastable_to(full)));
    if (op == TSR_SUBTRACT && tsr_dtype_of(a) == TSR_BOOL && other == TSR_BOOL) continue;

    const std::string label =
        tensor::concatenate("op ", op, " of ", describe(a), " and ", describe(b));
    const Tensor got = binary(op, a, b, context);
    const Tensor expected = expected_binary(op, a, b, shape_of(got));
    expect_same(got, expected, label);

    const Tensor result =
        samples.scattered(zeros(result_dtype(samples, tsr_dtype_of(got)), shape_of(got)));
    ok(tsr_binary_into(context, op, a, b, result));
    expect_same(result, reference::cast(expected, tsr_dtype_of(result)), label);
  }
}

Test(elementwise, unary_operations_give_the_same_for_any_strides) {
  Samples samples(2);
  for (int trial = 0; trial < 400; ++trial) {
    const Context context = context_for(samples.pick(isas()));
    const tsr_unary_op op = samples.pick(unary_ops());
    const Tensor x =
        samples.awkward_values(samples.integer(TSR_INT8, TSR_COMPLEX128), samples.shape(3000));
    const Tensor expected =
        reference::is_complex(tsr_dtype_of(x))
            ? make(tsr_unary, nullptr, op, x)
            : reference::unary(op, reference::cast(x, unary_dtype(op, tsr_dtype_of(x))));
    const Tensor result =
        samples.scattered(zeros(result_dtype(samples, tsr_dtype_of(expected)), shape_of(x)));
    ok(tsr_unary_into(context, op, samples.scattered(x), result));
    expect_same(result, reference::cast(expected, tsr_dtype_of(result)),
                tensor::concatenate("op ", op, " of ", describe(x)));
  }
}

Test(elementwise, large_broadcasts_are_right_on_any_number_of_threads) {
  Samples samples(3);
  const std::vector<std::pair<Shape, Shape>> pairs{{{300'001}, {1}},
                                                   {{511, 613}, {613}},
                                                   {{511, 613}, {511, 1}},
                                                   {{100'003, 3}, {3}},
                                                   {{30'011, 3, 3}, {30'011, 1, 3}},
                                                   {{9, 35, 31, 33}, {35, 1, 1}},
                                                   {{547, 547}, {547, 547}}};
  for (const auto& [left, right] : pairs) {
    const Tensor a = samples.values(TSR_FLOAT32, left);
    Tensor b = samples.values(TSR_FLOAT32, right);
    if (left == right) b = transposed(b);
    const Tensor expected = expected_binary(TSR_SUBTRACT, b, a, left);
    for (const int32_t threads : {1, 3}) {
      expect_same(binary(TSR_SUBTRACT, b, a, context_for(tensor::best_isa(), threads)), expected,
                  describe(b));
    }
  }
}

Test(elementwise, shapes_broadcast_from_the_last_axis) {
  const auto shape_for = [](const Shape& a, const Shape& b) {
    return shape_of(binary(TSR_ADD, counting(a), counting(b)));
  };
  cr_assert(shape_for({37, 1}, {1, 53}) == Shape({37, 53}));
  cr_assert(shape_for({5, 1, 1}, {2, 1, 7, 9}) == Shape({2, 5, 7, 9}));
  cr_assert(shape_for({0, 3}, {1, 1}) == Shape({0, 3}));
  cr_assert(shape_for({}, {}).empty());
  refused(attempt(tsr_binary, nullptr, TSR_ADD, counting({2, 3}), counting({2})),
          TSR_SHAPE_MISMATCH, "binary: shapes [2, 3] and [2] do not broadcast");
  const Tensor tall = broadcast(counting({}), {int64_t{1} << 40, 1});
  refused(attempt(tsr_binary, nullptr, TSR_ADD, tall, transposed(tall)), TSR_LIMIT_EXCEEDED);
}

Test(elementwise, answers_have_numpys_dtypes) {
  cr_assert_eq(unary_dtype(TSR_SQRT, TSR_UINT8), TSR_FLOAT16);
  cr_assert_eq(unary_dtype(TSR_SQRT, TSR_INT16), TSR_FLOAT32);
  cr_assert_eq(unary_dtype(TSR_SQRT, TSR_INT32), TSR_FLOAT64);
  cr_assert_eq(unary_dtype(TSR_ABS, TSR_COMPLEX64), TSR_FLOAT32);
  cr_assert_eq(unary_dtype(TSR_ABS, TSR_BOOL), TSR_BOOL);
  cr_assert_eq(unary_dtype(TSR_CONJ, TSR_BOOL), TSR_INT8);
  cr_assert_eq(unary_dtype(TSR_NEGATIVE, TSR_BFLOAT16), TSR_BFLOAT16);
}

Test(elementwise, a_refused_call_leaves_its_result_alone) {
  const Tensor x = counting({3});
  const Tensor truths = zeros(TSR_BOOL, {3});
  const Tensor result = counting<int32_t>({3});
  refused(tsr_binary_into(nullptr, TSR_ADD, x, x, result), TSR_UNSUPPORTED_DTYPE,
          "float32 values to a result of int32");
  refused(tsr_binary_into(nullptr, TSR_SUBTRACT, truths, truths, result), TSR_UNSUPPORTED_DTYPE,
          "subtract is not defined for bool");
  refused(tsr_unary_into(nullptr, TSR_NEGATIVE, truths, result), TSR_UNSUPPORTED_DTYPE);
  refused(tsr_unary_into(nullptr, TSR_ABS, sliced(result, 0, 1), result), TSR_SHAPE_MISMATCH);
  refused(tsr_binary_into(nullptr, TSR_SUM, result, result, result), TSR_INVALID_ARGUMENT, "201");
  refused(tsr_unary_into(nullptr, TSR_ADD, result, result), TSR_INVALID_ARGUMENT, "101");
  refused(tsr_binary_into(nullptr, TSR_ADD, result, nullptr, result), TSR_INVALID_ARGUMENT,
          "b is NULL");
  expect_same(result, counting<int32_t>({3}));
}

Test(elementwise, maximum_and_minimum_keep_nan_on_either_side) {
  const Tensor x = vector_of<float>({1, NAN, 3});
  const Tensor two = vector_of<float>({2});
  expect_same(binary(TSR_MAXIMUM, x, two), vector_of<float>({2, NAN, 3}));
  expect_same(binary(TSR_MINIMUM, two, x), vector_of<float>({1, NAN, 2}));
}

Test(overlap, the_answer_is_as_if_operands_were_copied_first) {
  Samples samples(4);
  for (int trial = 0; trial < 1000; ++trial) {
    const Tensor memory = samples.values(TSR_FLOAT64, {60, 60});
    const int64_t side = samples.integer(1, 30);
    const auto window = [&] {
      Tensor part = samples.one_in(3) ? transposed(memory) : memory;
      for (const int32_t axis : {0, 1}) {
        const auto step = samples.pick<int64_t>({1, 1, 2, -1});
        part = sliced(sliced(part, samples.integer(0, 1) + (step < 0 ? side : 0),
                             step < 0 ? INT64_MIN : INT64_MAX, step, axis),
                      0, side, 1, axis);
      }
      return part;
    };
    const Tensor result = window();
    const Tensor a = samples.one_in(4) ? result : window();
    const Tensor b = samples.one_in(3) ? sliced(window(), 0, 1) : window();
    const Tensor expected = expected_binary(TSR_SUBTRACT, a, b, {side, side});
    ok(tsr_binary_into(nullptr, TSR_SUBTRACT, a, b, result));
    expect_same(result, expected);
  }
}

Test(overlap, a_complex_tensor_may_take_an_answer_about_its_own_parts) {
  const Tensor z = Samples(5).values(TSR_COMPLEX64, {1000});
  const Tensor magnitudes = make(tsr_unary, nullptr, TSR_ABS, z);
  ok(tsr_unary_into(nullptr, TSR_ABS, z, make(tsr_imag, z)));
  expect_same(make(tsr_imag, z), magnitudes);
  ok(tsr_copy_into(nullptr, make(tsr_imag, z), z));
  expect_same(z, reference::cast(magnitudes, TSR_COMPLEX64));
}

Test(elementwise_memory, a_warmed_up_into_call_allocates_nothing) {
  CountingAllocator allocator;
  const Context context = allocator.context({.backend = TSR_BACKEND_BUILT_IN});
  const Tensor x = counting({300, 300});
  const Tensor z = zeros(TSR_COMPLEX64, {300, 300});
  const auto calls = [&] {
    ok(tsr_binary_into(context, TSR_ADD, x, x, x));
    ok(tsr_binary_into(context, TSR_ADD, transposed(x), counting<int8_t>({300}), z));
    ok(tsr_binary_into(context, TSR_ADD, make(tsr_real, z), make(tsr_imag, z), make(tsr_real, z)));
  };
  calls();
  cr_assert_eq(allocator.allocations_in(calls), 0);
}

Test(elementwise_memory, broadcasts_and_casts_are_never_materialised) {
  constexpr int64_t kScratch = 512 << 10;
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor x = counting<double>({1000, 1000});
  cr_assert_lt(allocator.peak_bytes_in([&] {
    binary(TSR_ADD, counting<int32_t>({1000, 1}), counting({1000}), context);
  }),
               8'000'000 + kScratch);
  cr_assert_lt(allocator.peak_bytes_in([&] { binary(TSR_ADD, transposed(x), x, context); }),
               8'000'000 + kScratch);
  const Tensor first_row = broadcast(sliced(x, 0, 1), {1000, 1000});
  cr_assert_lt(
      allocator.peak_bytes_in([&] { ok(tsr_binary_into(context, TSR_SUBTRACT, x, first_row, x)); }),
      kScratch);
}

Test(elementwise_memory, running_out_changes_nothing) {
  CountingAllocator allocator;
  const Context context = allocator.context({.threads = 2});
  const Tensor x = counting({400, 400});
  const Tensor turned = transposed(x);
  const Tensor other = counting<double>({400});
  const Tensor expected =
      reference::cast(expected_binary(TSR_ADD, turned, other, {400, 400}), TSR_FLOAT32);
  const int64_t failures = allocator.fail_each_allocation(
      [&] { return tsr_binary_into(context, TSR_ADD, turned, other, x); },
      [&] {
        expect_same(x, counting({400, 400}));
      });
  cr_assert_geq(failures, 3);
  expect_same(x, expected);
}
