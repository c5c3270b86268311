// Expected texts are NumPy 2.5's, except for bfloat16, which it lacks.

#include <cstdlib>
#include <limits>
#include <numeric>

#include "support/calls.h"
#include "support/counting_allocator.h"
#include "support/samples.h"

using namespace test;

namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInf = std::numeric_limits<double>::infinity();

std::string text_of(const tsr_tensor* x, uint32_t flags = 0) {
  return tsr_string_text(make<tsr_string>(tsr_to_string, nullptr, x, flags));
}

void expect_text(const tsr_tensor* x, uint32_t flags, const char* expected) {
  const std::string text = text_of(x, flags);
  cr_expect(text == expected, "got\n%s\nexpected\n%s", text.c_str(), expected);
}

void expect_str(const tsr_tensor* x, const char* expected) { expect_text(x, 0, expected); }
void expect_repr(const tsr_tensor* x, const char* expected) {
  expect_text(x, TSR_PRINT_REPR, expected);
}

Tensor row(tsr_dtype dtype, std::initializer_list<double> values) {
  return make(tsr_cast, nullptr, vector_of<double>(values), dtype);
}

Tensor complex_row(tsr_dtype dtype, std::initializer_list<double> parts) {
  const Tensor pairs = tensor_of<double>({count(parts) / 2, 2}, parts);
  return make(tsr_cast, nullptr, make(tsr_view_as_complex, pairs), dtype);
}

Tensor only(const tsr_tensor* x) { return make(tsr_select, x, 0, 0); }

// 0, 1, 2 and so on.
Tensor counting(tsr_dtype dtype, const Shape& shape) {
  const Tensor x = zeros(TSR_INT64, shape);
  auto* first = static_cast<int64_t*>(tsr_data(x));
  std::iota(first, first + tsr_size(x), 0);
  return make(tsr_cast, nullptr, x, dtype);
}

Tensor sevens(const Shape& shape) {
  return make(tsr_broadcast_to, row(TSR_INT64, {7}), count(shape), shape.data());
}

// Checks that each finite positive value reads back, and returns the length of all their texts.
template <class Half>
size_t print_each_half(uint16_t infinity) {
  size_t length = 0;
  for (uint16_t bits = 0; bits < infinity; ++bits) {
    const Half value{bits};
    tsr_tensor* x = nullptr;
    tsr_string* string = nullptr;
    ok(tsr_from_buffer(nullptr, kDType<Half>, 0, nullptr, &value, sizeof(value), &x));
    ok(tsr_to_string(nullptr, x, 0, &string));
    const char* text = tsr_string_text(string);
    if (Half::from(std::strtof(text, nullptr)).bits != bits) cr_assert_fail("%d: %s", bits, text);
    length += std::strlen(text);
    tsr_string_release(string);
    tsr_release(x);
  }
  return length;
}

}  // namespace

Test(print, integers_are_exact_and_right_aligned) {
  expect_str(row(TSR_INT32, {1, -20, 300}), "[  1 -20 300]");
  expect_repr(row(TSR_INT32, {1, -20, 300}), "array([  1, -20, 300], dtype=int32)");
  expect_str(vector_of<int8_t>({-128, 127}), "[-128  127]");
  expect_repr(vector_of<int64_t>({INT64_MIN, INT64_MAX}),
              "array([-9223372036854775808,  9223372036854775807])");
  expect_repr(vector_of<uint64_t>({UINT64_MAX, 0}),
              "array([18446744073709551615,                    0], dtype=uint64)");
}

Test(print, bools_take_five_columns) {
  expect_str(row(TSR_BOOL, {1, 0}), "[ True False]");
  expect_repr(row(TSR_BOOL, {1, 0}), "array([ True, False])");
  expect_str(row(TSR_BOOL, {1, 1}), "[ True  True]");
}

Test(print, floats_line_up_at_the_point) {
  expect_str(row(TSR_FLOAT64, {1.5, -20, 300.125}), "[  1.5   -20.    300.125]");
  expect_repr(row(TSR_FLOAT64, {1.5, -20, 300.125}), "array([  1.5  , -20.   , 300.125])");
  expect_str(row(TSR_FLOAT64, {0, -0.0}), "[ 0. -0.]");
  expect_repr(row(TSR_FLOAT32, {0.1, 0.25}), "array([0.1 , 0.25], dtype=float32)");
  expect_repr(row(TSR_FLOAT16, {0.1, 3.14159, 99.9}),
              "array([ 0.1 ,  3.14, 99.9 ], dtype=float16)");
}

Test(print, floats_stop_at_eight_decimals) {
  expect_str(row(TSR_FLOAT64, {0.3333333333333333, 0.6666666666666666, 0.30000000000000004}),
             "[0.33333333 0.66666667 0.3       ]");
  expect_str(row(TSR_FLOAT32, {0.3333333333333333, 0.6666666666666666}), "[0.33333334 0.6666667 ]");
  expect_str(row(TSR_FLOAT64, {0.999999999, 9.999999999}), "[ 1. 10.]");
  expect_str(row(TSR_FLOAT64, {0.001953125, 0.005859375}), "[0.00195312 0.00585938]");
  expect_str(row(TSR_FLOAT64, {1.23456789012e+20, 9.9999999999e+99}),
             "[1.23456789e+020 1.00000000e+100]");
}

Test(print, large_small_and_spread_out_floats_take_exponents) {
  expect_str(row(TSR_FLOAT64, {99999999}), "[99999999.]");
  expect_str(row(TSR_FLOAT64, {100000000.0}), "[1.e+08]");
  expect_str(row(TSR_FLOAT32, {999999}), "[999999.]");
  expect_str(row(TSR_FLOAT32, {1000000.0}), "[1.e+06]");
  expect_str(row(TSR_FLOAT16, {999}), "[999.]");
  expect_str(row(TSR_FLOAT16, {1000}), "[1.e+03]");
  expect_str(row(TSR_FLOAT64, {0.0001}), "[0.0001]");
  expect_str(row(TSR_FLOAT32, {0.0001}), "[0.0001]");
  expect_str(row(TSR_FLOAT64, {9e-05}), "[9.e-05]");
  expect_str(row(TSR_FLOAT64, {1, 1000}), "[   1. 1000.]");
  expect_str(row(TSR_FLOAT64, {1, 1001, 0}), "[1.000e+00 1.001e+03 0.000e+00]");
  expect_str(row(TSR_FLOAT16, {0.1, 100}), "[  0.1 100. ]");
  expect_str(row(TSR_FLOAT64, {1e-300, -1.5}), "[ 1.0e-300 -1.5e+000]");
}

Test(print, exponent_form_fills_columns_with_true_digits) {
  expect_str(row(TSR_FLOAT32, {1e-05, 1.2345678}), "[9.9999997e-06 1.2345678e+00]");
  expect_str(row(TSR_FLOAT64, {5e-324, 1.25}), "[4.94e-324 1.25e+000]");
  expect_str(row(TSR_FLOAT16, {65504, 6e-08}), "[6.55e+04 5.96e-08]");
  expect_str(row(TSR_FLOAT16, {0.015625, 123.0}), "[1.563e-02 1.230e+02]");
  expect_str(row(TSR_FLOAT32, {1.262177448353619e-29, 1.2345678}), "[1.2621775e-29 1.2345678e+00]");
}

Test(print, nan_and_infinity_fit_the_columns) {
  expect_str(row(TSR_FLOAT64, {kNan, kInf}), "[nan inf]");
  expect_str(row(TSR_FLOAT64, {kNan, -kInf, 1}), "[ nan -inf   1.]");
  expect_str(row(TSR_FLOAT64, {kNan, 100.25}), "[   nan 100.25]");
  expect_repr(row(TSR_FLOAT32, {kInf, 10000000000.0, -1}),
              "array([    inf,  1.e+10, -1.e+00], dtype=float32)");
}

Test(print, complex_parts_are_formatted_separately) {
  expect_str(complex_row(TSR_COMPLEX128, {1, 2.5, -3.25, -4}), "[ 1.  +2.5j -3.25-4.j ]");
  expect_repr(complex_row(TSR_COMPLEX128, {1, 2.5, -3.25, -4}), "array([ 1.  +2.5j, -3.25-4.j ])");
  expect_repr(complex_row(TSR_COMPLEX64, {10000000000.0, 1, 1, -0.0}),
              "array([1.e+10+1.j, 1.e+00-0.j], dtype=complex64)");
  expect_str(complex_row(TSR_COMPLEX128, {kNan, kNan, 1, -kInf, 0, 0.5}),
             "[nan+nanj  1.-infj  0.+0.5j]");
  expect_str(complex_row(TSR_COMPLEX128, {1.5, 1e-09, 2, 0}), "[1.5+1.e-09j 2. +0.e+00j]");
}

Test(print, rank_0_shows_as_a_scalar) {
  expect_str(only(row(TSR_BOOL, {1})), "True");
  expect_repr(only(row(TSR_BOOL, {1})), "array(True)");
  expect_str(only(row(TSR_INT16, {-7})), "-7");
  expect_repr(only(row(TSR_INT16, {-7})), "array(-7, dtype=int16)");
  expect_str(only(row(TSR_FLOAT64, {0.3333333333333333})), "0.3333333333333333");
  expect_repr(only(row(TSR_FLOAT64, {0.3333333333333333})), "array(0.33333333)");
  expect_str(only(row(TSR_FLOAT32, {2})), "2.0");
  expect_repr(only(row(TSR_FLOAT32, {2})), "array(2., dtype=float32)");
  expect_str(only(row(TSR_FLOAT64, {-0.0})), "-0.0");
  expect_str(only(row(TSR_FLOAT64, {kNan})), "nan");
  expect_str(only(row(TSR_FLOAT64, {-kInf})), "-inf");
  expect_str(only(row(TSR_FLOAT64, {1000000000000000.0})), "1000000000000000.0");
  expect_str(only(row(TSR_FLOAT64, {1e+16})), "1e+16");
  expect_str(only(row(TSR_FLOAT64, {0.0001})), "0.0001");
  expect_str(only(row(TSR_FLOAT32, {0.0001})), "1e-04");
  expect_str(only(row(TSR_FLOAT32, {1500000.0})), "1.5e+06");
  expect_str(only(row(TSR_FLOAT16, {1000})), "1e+03");
  expect_str(only(complex_row(TSR_COMPLEX128, {1, -2.5})), "(1-2.5j)");
  expect_repr(only(complex_row(TSR_COMPLEX128, {1, -2.5})), "array(1.-2.5j)");
  expect_str(only(complex_row(TSR_COMPLEX128, {0, 1})), "1j");
  expect_str(only(complex_row(TSR_COMPLEX128, {-0.0, 1})), "(-0+1j)");
  expect_str(only(complex_row(TSR_COMPLEX128, {0, kNan})), "nanj");
  expect_str(only(complex_row(TSR_COMPLEX128, {1, kNan})), "(1+nanj)");
  expect_str(
      only(complex_row(TSR_COMPLEX128, {-2.2250738585072014e-308, -1.7976931348623157e+308})),
      "(-2.2250738585072014e-308-1.7976931348623157e+308j)");
}

Test(print, empty_tensors_show_their_shape_and_dtype) {
  expect_str(counting(TSR_FLOAT64, {0}), "[]");
  expect_repr(counting(TSR_FLOAT64, {0}), "array([], dtype=float64)");
  expect_str(counting(TSR_INT64, {2, 0, 3}), "[]");
  expect_repr(counting(TSR_INT64, {2, 0, 3}), "array([], shape=(2, 0, 3), dtype=int64)");
}

Test(print, blocks_are_parted_by_blank_lines) {
  expect_str(counting(TSR_INT64, {2, 2, 3}),
             "[[[ 0  1  2]\n"
             "  [ 3  4  5]]\n"
             "\n"
             " [[ 6  7  8]\n"
             "  [ 9 10 11]]]");
  expect_repr(counting(TSR_INT64, {2, 2, 3}),
              "array([[[ 0,  1,  2],\n"
              "        [ 3,  4,  5]],\n"
              "\n"
              "       [[ 6,  7,  8],\n"
              "        [ 9, 10, 11]]])");
  expect_str(counting(TSR_INT64, {2, 2, 1, 2}),
             "[[[[0 1]]\n"
             "\n"
             "  [[2 3]]]\n"
             "\n"
             "\n"
             " [[[4 5]]\n"
             "\n"
             "  [[6 7]]]]");
}

Test(print, lines_wrap_at_75_columns) {
  expect_str(counting(TSR_INT64, {26}),
             "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n"
             " 24 25]");
  expect_repr(counting(TSR_INT64, {26}),
              "array([ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16,\n"
              "       17, 18, 19, 20, 21, 22, 23, 24, 25])");
  expect_str(counting(TSR_INT64, {1, 1, 25}),
             "[[[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22\n"
             "   23 24]]]");
  expect_str(row(TSR_FLOAT64, {0.12345678, 1.5, 0.12345678, 1.5, 0.12345678, 1.5, 2.0}),
             "[0.12345678 1.5        0.12345678 1.5        0.12345678 1.5\n"
             " 2.        ]");
}

Test(print, keywords_wrap_when_they_do_not_fit) {
  expect_repr(zeros(TSR_UINT16, {18}),
              "array([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], dtype=uint16)");
  expect_repr(zeros(TSR_INT8, {19}),
              "array([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],\n"
              "      dtype=int8)");
}

Test(print, more_than_1000_elements_are_summarised) {
  expect_str(counting(TSR_INT64, {1001}), "[   0    1    2 ...  998  999 1000]");
  expect_repr(counting(TSR_INT64, {1001}),
              "array([   0,    1,    2, ...,  998,  999, 1000], shape=(1001,))");
  expect_repr(counting(TSR_FLOAT32, {7, 200}),
              "array([[0.000e+00, 1.000e+00, 2.000e+00, ..., 1.970e+02, 1.980e+02,\n"
              "        1.990e+02],\n"
              "       [2.000e+02, 2.010e+02, 2.020e+02, ..., 3.970e+02, 3.980e+02,\n"
              "        3.990e+02],\n"
              "       [4.000e+02, 4.010e+02, 4.020e+02, ..., 5.970e+02, 5.980e+02,\n"
              "        5.990e+02],\n"
              "       ...,\n"
              "       [8.000e+02, 8.010e+02, 8.020e+02, ..., 9.970e+02, 9.980e+02,\n"
              "        9.990e+02],\n"
              "       [1.000e+03, 1.001e+03, 1.002e+03, ..., 1.197e+03, 1.198e+03,\n"
              "        1.199e+03],\n"
              "       [1.200e+03, 1.201e+03, 1.202e+03, ..., 1.397e+03, 1.398e+03,\n"
              "        1.399e+03]], shape=(7, 200), dtype=float32)");
  expect_str(counting(TSR_INT64, {6, 200}),
             "[[   0    1    2 ...  197  198  199]\n"
             " [ 200  201  202 ...  397  398  399]\n"
             " [ 400  401  402 ...  597  598  599]\n"
             " [ 600  601  602 ...  797  798  799]\n"
             " [ 800  801  802 ...  997  998  999]\n"
             " [1000 1001 1002 ... 1197 1198 1199]]");
  expect_repr(counting(TSR_INT64, {600, 1, 2}),
              "array([[[   0,    1]],\n"
              "\n"
              "       [[   2,    3]],\n"
              "\n"
              "       [[   4,    5]],\n"
              "\n"
              "       ...,\n"
              "\n"
              "       [[1194, 1195]],\n"
              "\n"
              "       [[1196, 1197]],\n"
              "\n"
              "       [[1198, 1199]]], shape=(600, 1, 2))");
  expect_str(counting(TSR_COMPLEX128, {2000}),
             "[0.000e+00+0.j 1.000e+00+0.j 2.000e+00+0.j ... 1.997e+03+0.j 1.998e+03+0.j\n"
             " 1.999e+03+0.j]");
}

Test(print, every_float16_reads_back_and_is_as_short_as_numpys) {
  cr_assert_eq(print_each_half<tensor::Float16>(0x7C00), 216580);
}

Test(print, bfloat16_shows_its_own_shortest_digits) {
  expect_repr(row(TSR_BFLOAT16, {0.1, 3.14159, 50.3}),
              "array([ 0.1 ,  3.14, 50.2 ], dtype=bfloat16)");
  expect_str(row(TSR_BFLOAT16, {1000}), "[1.e+03]");
  expect_str(only(row(TSR_BFLOAT16, {3.39e38})), "3.39e+38");
  print_each_half<tensor::BFloat16>(0x7F80);
}

Test(print, any_bool_byte_but_zero_is_true) {
  expect_str(vector_of<tensor::Bool>({{2}, {0}, {255}}), "[ True False  True]");
}

Test(print, hidden_elements_do_not_affect_the_format) {
  const Tensor x = zeros(TSR_FLOAT64, {1001});
  static_cast<double*>(tsr_data(x))[3] = -1e300;
  expect_str(x, "[0. 0. 0. ... 0. 0. 0.]");
}

Test(print, up_to_1000_elements_or_all_on_request_are_shown) {
  const auto shown = [](int64_t size, uint32_t flags) {
    const std::string text = text_of(sevens({size}), flags);
    cr_assert(text.find_first_of(".=") == std::string::npos, "%s", text.c_str());
    return std::count(text.begin(), text.end(), '7');
  };
  cr_assert_eq(shown(1000, TSR_PRINT_REPR), 1000);
  cr_assert_eq(shown(5000, TSR_PRINT_REPR | TSR_PRINT_ALL), 5000);
}

Test(print, hidden_elements_are_never_visited) {
  expect_repr(sevens({1'000'000'000'000'000}),
              "array([7, 7, 7, ..., 7, 7, 7], shape=(1000000000000000,))");
}

Test(print, more_than_ten_million_shown_elements_are_refused) {
  refused(attempt<tsr_string>(tsr_to_string, nullptr, sevens({10'000'001}), TSR_PRINT_ALL),
          TSR_LIMIT_EXCEEDED, "would show 10000001 elements, more than the limit of 10000000");
  refused(attempt<tsr_string>(tsr_to_string, nullptr, sevens(Shape(32, 2)), 0), TSR_LIMIT_EXCEEDED);
}

Test(print, strides_do_not_change_the_text) {
  Samples samples(1);
  for (int round = 0; round < 300; ++round) {
    const Tensor x = samples.awkward_values(samples.pick(all_dtypes()), samples.shape(3000));
    const auto flags = static_cast<uint32_t>(samples.integer(0, 3));
    expect_text(samples.scattered(x), flags, text_of(x, flags).c_str());
  }
}

Test(print, text_comes_from_the_contexts_memory_and_outlives_it) {
  CountingAllocator allocator;
  tsr_string* string = nullptr;
  {
    const Context context = allocator.context();
    const auto call = [&] { return tsr_to_string(context, sevens({20}), 0, &string); };
    cr_assert_geq(allocator.fail_each_allocation(call, [&] { cr_assert_null(string); }), 2);
  }
  cr_assert_str_eq(tsr_string_text(string), "[7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7]");
  tsr_string_release(string);
}

Test(print, null_handles_and_unknown_flags_are_harmless) {
  refused(attempt<tsr_string>(tsr_to_string, nullptr, nullptr, 0), TSR_INVALID_ARGUMENT, "x is");
  refused(attempt<tsr_string>(tsr_to_string, nullptr, sevens({1}), 4), TSR_INVALID_ARGUMENT,
          "flag");
  cr_assert_str_eq(tsr_string_text(nullptr), "");
  tsr_string_release(nullptr);
}
