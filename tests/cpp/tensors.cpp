#include <climits>
#include <complex>
#include <cstdint>
#include <sstream>
#include <utility>

#include "checks.h"

using namespace tsr;

Test(handles, a_copy_shares_and_the_last_owner_frees) {
  Counting memory;
  const Context context = memory.context();
  const int before = memory.live;
  Tensor x = zeros(int32, 2, context);
  Tensor same = x;
  const Tensor other = x.copy();
  same += 1;
  EXPECT_SHOWS(x, "int32 [1 1]");
  EXPECT_SHOWS(other, "int32 [0 0]");
  x = other;
  EXPECT_SHOWS(same, "int32 [1 1]");
  Tensor& alias = same;
  same = alias;
  same = std::move(alias);
  same = same[0];
  EXPECT_SHOWS(same, "int32 1");
  same.reset();
  cr_expect(memory.live == before);
}

Test(handles, a_moved_from_one_is_null_and_never_taken_for_a_default) {
  const Tensor x = array({1, 2});
  Tensor gone = x;
  Context no_context({.threads = 2});
  Rng no_rng(1);
  const Tensor kept = std::move(gone);
  const Context context = std::move(no_context);
  const Rng rng = std::move(no_rng);
  // NOLINTBEGIN(bugprone-use-after-move)
  cr_expect(kept.has_value() && !gone.has_value() && gone.size() == 0 && gone.shape().empty());
  cr_expect(context.threads() == 2 && no_context.threads() == 0);
  EXPECT_REFUSED(invalid_argument, exp(gone));
  EXPECT_REFUSED(invalid_argument, gone + 1);
  EXPECT_REFUSED(invalid_argument, gone[0]);
  EXPECT_REFUSED(invalid_argument, gone.item<int>());
  EXPECT_REFUSED(invalid_argument, gone.span<int>());
  EXPECT_REFUSED(invalid_argument, clip(x, gone));
  EXPECT_REFUSED(invalid_argument, bincount(x, gone));
  EXPECT_REFUSED(invalid_argument, concat({x, gone}));
  EXPECT_REFUSED(invalid_argument, exp(x, no_context));
  EXPECT_REFUSED(invalid_argument, no_rng.normal(float32, 1));
  EXPECT_REFUSED(invalid_argument, Program().run_all({x}));
  const Scope scope(no_context);
  EXPECT_REFUSED(invalid_argument, -x);
  // NOLINTEND(bugprone-use-after-move)
}

Test(handles, pass_to_and_from_c) {
  Counting memory;
  const Context context = memory.context();
  const int before = memory.live;
  tsr_tensor* raw = nullptr;
  check(tsr_arange(context.get(), TSR_INT8, 0, 2, 1, &raw));
  std::vector<Tensor> owners = {Tensor::share(raw), Tensor::adopt(raw), Tensor()};
  cr_expect(owners[1].get() == raw && owners[1].release() == raw && !owners[1].has_value());
  tsr_release(raw);
  EXPECT_SHOWS(owners[0], "int8 [0 1]");
  reset_many(owners);
  cr_expect(memory.live == before && !owners[0].has_value());
  EXPECT_REFUSED(unsupported_dtype, check(tsr_zeros(nullptr, 99, 0, nullptr, &raw)));
}

Test(handles, describe_themselves) {
  const Tensor x = zeros(complex64, {2, 3}).permute();
  cr_expect(x.dtype() == complex64 && x.rank() == 2 && x.size() == 6);
  cr_expect((x.shape() == Shape{3, 2} && x.shape() != Shape{3, 2, 0}));
  cr_expect((x.strides() == Strides{1, 3}));
  cr_expect(x.is_writable() && !x.is_contiguous() && !x.broadcast_to({2, 3, 2}).is_writable());
  cr_expect(dtype_size(x.dtype()) == 8 && promote_types(int8, uint8) == int16);
  const Factor factor = lu(eye(float32, 2, 2).unsqueeze(0));
  cr_expect((factor.dtype() == float32 && factor.rank() == 3 && factor.shape() == Shape{1, 2, 2}));
  const Sparse sparse = Sparse::from_dense(eye(int16, 3, 4));
  cr_expect((sparse.dtype() == int16 && sparse.count() == 3 && sparse.shape() == Shape{3, 4}));
  Rng rng(1);
  rng.fill_uniform(empty(float32, 5));
  cr_expect(rng.position() == 5);
}

Test(errors, carry_the_status_and_the_message) {
  std::string message;
  try {
    static_cast<void>(zeros(float32, 2) + zeros(float32, 3));
  } catch (const Error& error) {
    cr_expect(error.status() == Status::shape_mismatch);
    message = error.what();
  }
  cr_expect(message.find("[2]") != std::string::npos && message.find("[3]") != std::string::npos);
}

Test(arguments, that_do_not_fit_are_refused) {
  const Tensor x = zeros(float32, {2, 3});
  EXPECT_REFUSED(out_of_range, sum(x, 1LL << 32));
  EXPECT_REFUSED(out_of_range, x[ULLONG_MAX]);
  EXPECT_REFUSED(out_of_range, x[Slice{ULLONG_MAX}]);
  EXPECT_REFUSED(out_of_range, x.reshape({2, ULLONG_MAX}));
  EXPECT_REFUSED(out_of_range, Rng(-1));
  EXPECT_REFUSED(out_of_range, x.shape()[2]);
  EXPECT_REFUSED(out_of_range, x.shape()[-3]);
  EXPECT_REFUSED(invalid_argument, zeros(float32, std::vector<int>(max_rank + 1, 1)));
  cr_expect(zeros(float32, std::vector<int>(max_rank, 1)).rank() == max_rank);
  EXPECT_REFUSED(out_of_range, Double((1LL << 53) + 1));
  EXPECT_REFUSED(out_of_range, Double(LLONG_MAX));
  EXPECT_REFUSED(out_of_range, Double(ULLONG_MAX));
  cr_expect(Double(LLONG_MIN) == -0x1p63 && Double(1ULL << 63) == 0x1p63 && Double(INT_MAX) > 0);
}

Test(arguments, axes_are_all_by_default_and_none_if_a_range_is_empty) {
  const Tensor x = ones(int64, {2, 3});
  EXPECT_SHOWS(sum(x), "int64 6");
  EXPECT_SHOWS(sum(x, {}, keep_dims), "int64 [[6]]");
  EXPECT_SHOWS(sum(x, all_axes), "int64 6");
  EXPECT_SHOWS(sum(x, {0}), "int64 [2 2 2]");
  EXPECT_SHOWS(sum(x, std::vector<size_t>{1}), "int64 [3 3]");
  EXPECT_SHOWS(sum(x, std::vector<int>()), "int64 [[1 1 1] [1 1 1]]");
}

Test(operators, each_is_its_operation_with_a_tensor_or_a_number_on_either_side) {
  const Tensor a = array({7, 2, 5});
  const Tensor b = array({3, 2, 6});
  const Tensor five = full(int32, {}, 5);
#define EXPECT_OPERATOR(sign, function)                   \
  cr_expect(shown(a sign b) == shown(function(a, b)));    \
  cr_expect(shown(a sign 5) == shown(function(a, five))); \
  cr_expect(shown(5 sign b) == shown(function(five, b)))
#define EXPECT_ARITHMETIC(sign, function, dtype)           \
  EXPECT_OPERATOR(sign, function);                         \
  {                                                        \
    const Tensor target = a.cast(dtype);                   \
    target[Slice{}] sign## = b;                            \
    target sign## = 5;                                     \
    cr_expect(shown(target) == shown(a sign b sign five)); \
  }
  EXPECT_ARITHMETIC(+, add, int32);
  EXPECT_ARITHMETIC(-, subtract, int32);
  EXPECT_ARITHMETIC(*, multiply, int32);
  EXPECT_ARITHMETIC(/, divide, float64);
  EXPECT_ARITHMETIC(%, remainder, int32);
  EXPECT_ARITHMETIC(&, bitwise_and, int32);
  EXPECT_ARITHMETIC(|, bitwise_or, int32);
  EXPECT_ARITHMETIC(^, bitwise_xor, int32);
  EXPECT_ARITHMETIC(<<, bitwise_left_shift, int32);
  EXPECT_ARITHMETIC(>>, bitwise_right_shift, int32);
  EXPECT_OPERATOR(==, equal);
  EXPECT_OPERATOR(!=, not_equal);
  EXPECT_OPERATOR(<, less);
  EXPECT_OPERATOR(<=, less_equal);
  EXPECT_OPERATOR(>, greater);
  EXPECT_OPERATOR(>=, greater_equal);
  EXPECT_SHOWS(-a, "int32 [-7 -2 -5]");
  EXPECT_SHOWS(+a, "int32 [7 2 5]");
  EXPECT_SHOWS(~a, "int32 [-8 -3 -6]");
  EXPECT_SHOWS(!(a - 2), "bool [False True False]");
  EXPECT_REFUSED(unsupported_dtype, a /= 2);
}

Test(operators, a_number_has_a_kind_but_no_width) {
  const Tensor small = array<std::int8_t>({100});
  const Tensor single = array({1.5F});
  EXPECT_SHOWS(single * 2.0, "float32 [3.]");
  EXPECT_SHOWS(small + 1LL, "int8 [101]");
  EXPECT_SHOWS(small + 1ULL, "int8 [101]");
  EXPECT_SHOWS(small + true, "int8 [101]");
  EXPECT_SHOWS(small * 0.5F, "float64 [50.]");
  EXPECT_SHOWS(single * std::complex<double>(0, 2), "complex64 [0.+3.j]");
  EXPECT_SHOWS(array({true}) + 1U, "int64 [2]");
  EXPECT_SHOWS(zeros(uint64, 1) + ULLONG_MAX, "uint64 [18446744073709551615]");
  EXPECT_SHOWS(single * number(2.0), "float32 [3.]");
  EXPECT_SHOWS(subtract(1, 3), "int64 -2");
  EXPECT_REFUSED(out_of_range, small + 300);
  EXPECT_REFUSED(out_of_range, small.assign(300));
}

Test(operators, take_a_sparse_tensor_on_either_side) {
  const Sparse sparse = Sparse::from_dense(array({0.0, 8.0}));
  const Tensor x = array({1.0, 2.0});
  EXPECT_SHOWS((sparse * x).values(), "float64 [16.]");
  EXPECT_SHOWS((3 * sparse).values(), "float64 [24.]");
  EXPECT_SHOWS((sparse / x).values(), "float64 [4.]");
  EXPECT_SHOWS(sparse + 1, "float64 [1. 9.]");
  EXPECT_SHOWS(x + sparse, "float64 [1. 10.]");
}

Test(subscripts, are_those_of_numpy) {
  const Tensor x = arange(int32, 0, 24).reshape({2, 3, 4});
  EXPECT_SHOWS(x(1, -1, 2), "int32 22");
  EXPECT_SHOWS(x[1][size_t{0}], "int32 [12 13 14 15]");
  EXPECT_SHOWS(x(0, Slice{1}, Slice{{}, -1, 2}), "int32 [[4 6] [8 10]]");
  EXPECT_SHOWS(x(0, 0, Slice{.step = -1}), "int32 [3 2 1 0]");
  EXPECT_SHOWS(x(0, 0, Slice{2, 0, -1}), "int32 [2 1]");
  EXPECT_SHOWS(x(0, 0, Slice{0, 0}), "int32 []");
  EXPECT_SHOWS(x(ellipsis, 1), "int32 [[1 5 9] [13 17 21]]");
  EXPECT_SHOWS(x(1, ellipsis, new_axis, 0), "int32 [[12] [16] [20]]");
  EXPECT_SHOWS(x(new_axis, 1, 2, ellipsis, 3), "int32 [23]");
  cr_expect(x().shape() == x.shape());
  x(1, 2, Slice{2}).assign(-1);
  EXPECT_SHOWS(x(1, 2), "int32 [20 21 -1 -1]");
  EXPECT_REFUSED(out_of_range, x[2]);
  EXPECT_REFUSED(out_of_range, x(0, 0, 0, Slice{}));
  EXPECT_REFUSED(invalid_argument, x[Slice{.step = 0}]);
}

Test(printing, follows_numpy) {
  const Tensor x = array({{1, 2, 3}});
  std::ostringstream stream;
  stream << x << ' ' << x.shape() << ' ' << x.dtype() << ' ' << Shape() << ' ' << (x << 1);
  cr_expect(stream.str() == "[[1 2 3]] [1, 3] int32 [] [[2 4 6]]");
  cr_expect(to_string(x, print_repr | print_all) == "array([[1, 2, 3]], dtype=int32)");
}
