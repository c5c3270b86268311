#include <cfenv>
#include <cmath>
#include <complex>
#include <limits>

#include "support/isas.h"
#include "support/operations.h"

using namespace test;

namespace {

// Checks the product of `factors` along rows and down columns, narrow and wide.
template <class T>
void expect_product(const std::vector<T>& factors, T expected) {
  for (const int64_t copies : {1, 3, 37}) {
    const Tensor rows =
        make(tsr_copy, nullptr, broadcast(vector_of(factors), {copies, count(factors)}));
    const Tensor columns = make(tsr_copy, nullptr, transposed(rows));
    for (const tensor::Isa isa : isas()) {
      const Context context = context_for(isa, 3);
      for (const Tensor& got :
           {reduced(context, TSR_PROD, rows, {1}), reduced(context, TSR_PROD, columns, {0})}) {
        for (const T value : values_of<T>(got)) {
          cr_assert(value == expected, "%s gives %g, not %g", describe(rows).c_str(),
                    std::abs(value), std::abs(expected));
        }
      }
    }
  }
}

template <class T>
std::vector<T> cycled(const std::vector<T>& pattern, int times) {
  std::vector<T> factors;
  for (; times > 0; --times) factors.insert(factors.end(), pattern.begin(), pattern.end());
  return factors;
}

template <class T>
void expect_no_needless_overflow() {
  using Limits = std::numeric_limits<tensor::ComponentOf<T>>;
  expect_product<T>(cycled<T>({2, 0.5}, 4500), 1);
  expect_product<T>(cycled<T>({1 / Limits::min(), -Limits::min()}, 41), -1);

  std::vector<T> factors(3000, 4);
  factors.resize(6000, 0.25);
  expect_product<T>(factors, 1);
  factors.push_back(Limits::denorm_min());
  expect_product<T>(factors, Limits::denorm_min());
  factors.back() = Limits::max();
  expect_product<T>(factors, Limits::max());

  for (int i = 0; i < 400; ++i) factors[i] = i;
  factors.resize(400);
  expect_product<T>(factors, 0);
}

}  // namespace

Test(products, overflow_and_underflow_only_when_the_answer_does) {
  expect_no_needless_overflow<float>();
  expect_no_needless_overflow<double>();
  expect_no_needless_overflow<std::complex<float>>();
  expect_no_needless_overflow<std::complex<double>>();
  expect_product(cycled<std::complex<float>>({{0, 2}, {0, 0.5}}, 3001), std::complex(-1.0F));
}

Test(products, beyond_the_range_keep_their_sign) {
  expect_product<float>(cycled<float>({-1e30F}, 101), -INFINITY);
  expect_product<float>(cycled<float>({INFINITY, 1e-30F, 1e-30F}, 50), INFINITY);
  const Tensor tiny = vector_of(cycled<double>({-1e-300}, 101));
  cr_assert(std::signbit(values_of<double>(reduced(nullptr, TSR_PROD, tiny, {0}))[0]));
  const Tensor undefined = vector_of<float>({1e30F, 1e30F, 0, INFINITY});
  cr_assert(std::isnan(values_of<float>(reduced(nullptr, TSR_PROD, undefined, {0}))[0]));
}

Test(products, lose_no_digits_on_the_way_through_the_denormals) {
  constexpr float kOdd = 1 + 0x1p-23F;
  for (const int spacing : {1, 32}) {
    std::vector<float> factors(4 * spacing, 1);
    factors[0] = kOdd * 0x1p-70F;
    factors[spacing] = 0x1p-70F;
    factors[2 * spacing] = factors[3 * spacing] = 0x1p60F;
    expect_product(factors, kOdd * 0x1p-20F);
  }
  expect_product<float>(cycled<float>({0x1p-149F}, 9), 0);
}

Test(products, leave_the_hosts_exception_flags_raised) {
  volatile float large = 1e30F;
  large = large * large;
  expect_product<float>({2, 3}, 6);
  cr_assert(std::fetestexcept(FE_OVERFLOW) != 0);
}

Test(wider_results, are_accumulated_in) {
  const auto into = [](tsr_reduce_op op, const Tensor& x, tsr_dtype dtype) {
    Tensor result = zeros(dtype, {});
    ok(tsr_reduce_into(nullptr, op, x, TSR_ALL_AXES, nullptr, 0, result));
    return result;
  };
  const Tensor x = vector_of<float>({0x1p100F, 0x1p70F});
  cr_assert_eq(values_of<double>(into(TSR_SUM, x, TSR_FLOAT64))[0], 0x1p100 + 0x1p70);
  cr_assert_eq(values_of<double>(into(TSR_MEAN, x, TSR_FLOAT64))[0], 0x1p99 + 0x1p69);
  cr_assert(values_of<std::complex<double>>(into(TSR_PROD, x, TSR_COMPLEX128))[0] == 0x1p170);

  const Tensor halves = make(tsr_cast, nullptr, vector_of<float>({60'000, 60'000, 1}), TSR_FLOAT16);
  cr_assert_eq(values_of<float>(into(TSR_SUM, halves, TSR_FLOAT32))[0], 120'001);
  const Tensor large = vector_of<int64_t>({int64_t{1} << 62, int64_t{1} << 62});
  cr_assert_eq(values_of<double>(into(TSR_SUM, large, TSR_FLOAT64))[0], 0x1p63);
  const Tensor odd = vector_of<uint64_t>({uint64_t{1} << 62, 1});
  cr_assert_eq(values_of<int64_t>(into(TSR_SUM, odd, TSR_INT64))[0], (int64_t{1} << 62) + 1);
}

Test(wider_results, are_accumulated_in_when_they_overlap_the_input) {
  const Tensor result = zeros(TSR_FLOAT64, {});
  const int64_t length = 2;
  const Tensor x = make(tsr_wrap, nullptr, TSR_FLOAT32, 1, &length, nullptr, tsr_data(result),
                        sizeof(double), 0U, 0U, nullptr, nullptr);
  ok(tsr_copy_into(nullptr, vector_of<float>({0x1p30F, 1}), x));
  ok(tsr_reduce_into(nullptr, TSR_SUM, x, TSR_ALL_AXES, nullptr, 0, result));
  cr_assert_eq(values_of<double>(result)[0], 0x1p30 + 1);
}
