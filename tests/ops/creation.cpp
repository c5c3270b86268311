#include <array>
#include <complex>

#include "support/counting_allocator.h"
#include "support/operations.h"

using namespace test;

Test(numbers, are_read_only_and_copy_their_value_from_any_alignment) {
  std::array<std::byte, 9> bytes{};
  const double value = 2.5;
  std::memcpy(&bytes[1], &value, sizeof(value));
  const Tensor x = make(tsr_number, nullptr, TSR_FLOAT64, &bytes[1]);
  bytes = {};
  expect_same(x, tensor_of<double>({}, {2.5}));
  refused(tsr_copy_into(nullptr, x, x), TSR_NOT_WRITABLE);
  refused(attempt(tsr_number, nullptr, TSR_FLOAT64, nullptr), TSR_INVALID_ARGUMENT,
          "value is NULL");
  refused(attempt(tsr_number, nullptr, 99, &value), TSR_UNSUPPORTED_DTYPE, "99");
}

Test(numbers, have_no_width_but_their_views_and_copies_do) {
  const auto sum_dtype = [](const Tensor& y) {
    return tsr_dtype_of(make(tsr_binary, nullptr, TSR_ADD, counting({2}), y));
  };
  const Tensor half = number(0.5);
  cr_assert_eq(sum_dtype(half), TSR_FLOAT32);
  cr_assert_eq(sum_dtype(make(tsr_copy, nullptr, half)), TSR_FLOAT64);
  cr_assert_eq(sum_dtype(broadcast(half, {})), TSR_FLOAT64);
}

Test(numbers, fill_a_result_that_they_fit) {
  const Tensor result = zeros(TSR_UINT8, {3});
  ok(tsr_copy_into(nullptr, number<int64_t>(255), result));
  refused(tsr_copy_into(nullptr, number<int64_t>(256), result), TSR_OUT_OF_RANGE, "256");
  refused(tsr_cast_into(nullptr, number<int8_t>(-1), result), TSR_OUT_OF_RANGE, "-1");
  refused(tsr_copy_into(nullptr, number(1.5), result), TSR_UNSUPPORTED_DTYPE, "float64");
  expect_same(result, vector_of<uint8_t>({255, 255, 255}));
  ok(tsr_cast_into(nullptr, number(1.5), result));
  expect_same(result, vector_of<uint8_t>({1, 1, 1}));
}

Test(copies, broadcast_their_source_but_never_their_result) {
  const Tensor result = zeros(TSR_INT32, {2, 3});
  ok(tsr_copy_into(nullptr, vector_of<int8_t>({1, 2, 3}), result));
  expect_same(result, tensor_of<int32_t>({2, 3}, {1, 2, 3, 1, 2, 3}));
  ok(tsr_cast_into(nullptr, tensor_of<float>({2, 1}, {4.5, -5.5}), result));
  refused(tsr_cast_into(nullptr, counting({2}), result), TSR_SHAPE_MISMATCH, "[2, 3]");
  refused(tsr_cast_into(nullptr, counting({2, 2, 3}), result), TSR_SHAPE_MISMATCH, "[2, 2, 3]");
  expect_same(result, tensor_of<int32_t>({2, 3}, {4, 4, 4, -5, -5, -5}));
}

Test(copies, broadcast_a_part_of_their_own_result) {
  const Tensor x = counting({3, 3});
  ok(tsr_copy_into(nullptr, make(tsr_select, x, 1, 1), x));
  expect_same(x, tensor_of<float>({3, 3}, {1, 4, 7, 1, 4, 7, 1, 4, 7}));
}

Test(creation, works_for_bfloat16) {
  const auto expect = [](const Tensor& x, const std::vector<float>& values) {
    cr_assert_eq(tsr_dtype_of(x), TSR_BFLOAT16);
    cr_assert(values_of<float>(make(tsr_cast, nullptr, x, TSR_FLOAT32)) == values);
  };
  expect(make(tsr_ones, nullptr, TSR_BFLOAT16, 1, Shape{2}.data()), {1, 1});
  expect(make(tsr_full, nullptr, TSR_BFLOAT16, 0, nullptr, number(-2.5)), {-2.5});
  expect(make(tsr_eye, nullptr, TSR_BFLOAT16, 2, 2, -1), {0, 0, 1, 0});
  expect(make(tsr_arange, nullptr, TSR_BFLOAT16, 1, 0, -0.25), {1, 0.75, 0.5, 0.25});
  expect(make(tsr_arange_integers, nullptr, TSR_BFLOAT16, 256, 260, 1), {256, 256, 258, 260});
  expect(make(tsr_linspace, nullptr, TSR_BFLOAT16, 0, 1, 3, 0U), {0, 0.5, 1});
}

Test(creation, survives_any_failed_allocation) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Shape shape{300, 300};
  const Tensor column = counting<int16_t>({300, 1});
  tsr_tensor* out = nullptr;
  const auto survive = [&](const auto& call) {
    cr_assert_gt(allocator.fail_each_allocation(call, [&] { cr_assert_null(out); }), 0);
    cr_assert_eq(tsr_size(Tensor(out)), 90'000);
  };
  survive([&] { return tsr_full(context, TSR_FLOAT32, 2, shape.data(), column, &out); });
  survive([&] { return tsr_eye(context, TSR_FLOAT32, 300, 300, 0, &out); });
  survive([&] { return tsr_linspace(context, TSR_FLOAT32, 0, 1, 90'000, 0, &out); });
}

Test(elements, are_exact_at_any_alignment) {
  const Tensor x = zeros(TSR_UINT64, {2, 2});
  std::array<std::byte, 9> bytes{};
  const int64_t value = (int64_t{1} << 62) + 1;
  std::memcpy(&bytes[1], &value, sizeof(value));
  ok(tsr_set_element(2, Shape{-1, 0}.data(), TSR_INT64, &bytes[1], x));
  expect_same(x, tensor_of<uint64_t>({2, 2}, {0, 0, value, 0}));
  bytes = {};
  ok(tsr_get_element(transposed(x), 2, Shape{0, 1}.data(), TSR_INT64, &bytes[1]));
  cr_assert_arr_eq(&bytes[1], &value, sizeof(value));
}
