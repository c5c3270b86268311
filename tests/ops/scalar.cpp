#include <complex>

#include "support/calls.h"
#include "support/operations.h"

using namespace test;

namespace {

template <class T>
Tensor with_scalar(tsr_binary_op op, const tsr_tensor* x, T value, uint32_t flags = 0) {
  return make(tsr_binary_scalar, nullptr, op, x, kDType<T>, &value, flags);
}

template <class T>
tsr_dtype dtype_with(tsr_dtype dtype, T value) {
  return tsr_dtype_of(with_scalar(TSR_ADD, zeros(dtype, {1}), value));
}

template <class T>
tsr_error* try_adding(tsr_dtype dtype, T value, uint32_t flags = 0) {
  return attempt(tsr_binary_scalar, nullptr, TSR_ADD, zeros(dtype, {1}), kDType<T>, &value, flags);
}

}  // namespace

Test(scalars, raise_the_kind_but_never_the_width) {
  const std::complex<double> i(0, 1);
  cr_assert_eq(dtype_with(TSR_FLOAT32, 0.1), TSR_FLOAT32);
  cr_assert_eq(dtype_with(TSR_BFLOAT16, 0.1), TSR_BFLOAT16);
  cr_assert_eq(dtype_with(TSR_UINT8, int64_t{1}), TSR_UINT8);
  cr_assert_eq(dtype_with(TSR_BOOL, tensor::Bool{1}), TSR_BOOL);
  cr_assert_eq(dtype_with(TSR_BOOL, int8_t{1}), TSR_INT64);
  cr_assert_eq(dtype_with(TSR_INT8, 0.5F), TSR_FLOAT64);
  cr_assert_eq(dtype_with(TSR_FLOAT16, i), TSR_COMPLEX64);
  cr_assert_eq(dtype_with(TSR_FLOAT64, std::complex<float>(i)), TSR_COMPLEX128);
  cr_assert_eq(dtype_with(TSR_INT8, i), TSR_COMPLEX128);
}

Test(scalars, integers_stay_exact) {
  expect_same(with_scalar(TSR_ADD, vector_of<int64_t>({-1}), INT64_MAX),
              vector_of<int64_t>({INT64_MAX - 1}));
  expect_same(with_scalar(TSR_MAXIMUM, vector_of<uint64_t>({1}), UINT64_MAX - 1),
              vector_of<uint64_t>({UINT64_MAX - 1}));
}

Test(scalars, an_integer_must_fit_the_tensor_unless_it_divides) {
  refused(try_adding(TSR_UINT8, 256), TSR_OUT_OF_RANGE, "scalar 256 does not fit in uint8");
  refused(try_adding(TSR_UINT64, -1), TSR_OUT_OF_RANGE);
  refused(try_adding(TSR_INT64, UINT64_MAX), TSR_OUT_OF_RANGE);
  expect_same(with_scalar(TSR_DIVIDE, vector_of<uint8_t>({150}), 300), vector_of<double>({0.5}));
}

Test(scalars, may_stand_first) {
  const Tensor x = vector_of<float>({1, 4});
  expect_same(with_scalar(TSR_SUBTRACT, x, 10, TSR_SCALAR_FIRST), vector_of<float>({9, 6}));
  const double two = 2;
  ok(tsr_binary_scalar_into(nullptr, TSR_DIVIDE, x, TSR_FLOAT64, &two, TSR_SCALAR_FIRST, x));
  expect_same(x, vector_of<float>({2, 0.5}));
  refused(try_adding(TSR_FLOAT32, 1, 2), TSR_INVALID_ARGUMENT, "flag");
  refused(attempt(tsr_binary_scalar, nullptr, TSR_ADD, x, TSR_FLOAT64, nullptr, 0U),
          TSR_INVALID_ARGUMENT, "scalar is NULL");
}

Test(scalars, numbers_alone_take_the_widest_dtype_of_their_kind) {
  expect_same(make(tsr_binary, nullptr, TSR_ADD, number<int8_t>(100), number<int8_t>(100)),
              tensor_of<int64_t>({}, {200}));
  expect_same(make(tsr_unary, nullptr, TSR_SQRT, number<int8_t>(4)), tensor_of<double>({}, {2}));
}

Test(scalars, a_number_beside_bfloat16_is_rounded_to_it) {
  const auto brain = [](float value) {
    return make(tsr_cast, nullptr, vector_of<float>({value}), TSR_BFLOAT16);
  };
  expect_same(make(tsr_binary, nullptr, TSR_SUBTRACT, brain(0.1F), number(0.1)), brain(0));
  expect_same(make(tsr_binary, nullptr, TSR_NEXTAFTER, brain(1), number(2)), brain(1 + 0x1p-7F));
}
