#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;

namespace {

// Parts of every magnitude, denormals included, with both ends of the range well represented.
template <class Real>
Tensor spread_numbers(Samples& samples) {
  using Limits = std::numeric_limits<Real>;
  constexpr int kLowest = Limits::min_exponent - Limits::digits + 1;
  constexpr int kHighest = Limits::max_exponent;
  std::vector<std::complex<Real>> numbers(20'000);
  for (auto& number : numbers) {
    const int64_t exponent = samples.pick<int64_t>(
        {samples.integer(kLowest, kHighest), samples.integer(kLowest, kLowest + 60), kHighest});
    const auto part = [&](int64_t power) {
      return static_cast<Real>(std::ldexp(samples.real(0.5, 0.999) * samples.pick<int>({-1, 1}),
                                          static_cast<int>(power)));
    };
    number = {part(exponent), part(exponent - samples.pick<int64_t>({0, 0, 1, 10, 100}))};
    if (samples.one_in(2)) number = {number.imag(), number.real()};
  }
  return vector_of(numbers);
}

template <class Real>
void expect_close(const tsr_tensor* got, const tsr_tensor* exact, long double roundings) {
  using Limits = std::numeric_limits<Real>;
  for (int64_t i = 0; i < tsr_size(got); ++i) {
    const reference::Number expected = reference::element(exact, i);
    const reference::Number ours = reference::element(got, i);
    if (std::isinf(std::abs(expected))) {
      cr_assert(std::abs(ours) >= Limits::max() / 2, "element %jd should overflow", i);
    } else {
      const long double allowed =
          roundings * (std::abs(expected) * Limits::epsilon() / 2 + Limits::denorm_min());
      cr_assert(std::abs(ours - expected) <= allowed, "element %jd is %Lg%+Lgi, expected %Lg%+Lgi",
                i, ours.real(), ours.imag(), expected.real(), expected.imag());
    }
  }
}

template <class Real>
void check_whole_range() {
  Samples samples(sizeof(Real));
  const Tensor a = spread_numbers<Real>(samples);
  const Tensor b = spread_numbers<Real>(samples);
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    expect_close<Real>(make(tsr_binary, context, TSR_DIVIDE, a, b),
                       reference::binary(TSR_DIVIDE, a, b), 5);
    expect_close<Real>(make(tsr_unary, context, TSR_ABS, a), reference::unary(TSR_ABS, a), 3);
    expect_close<Real>(make(tsr_unary, context, TSR_SQRT, a), reference::unary(TSR_SQRT, a), 4);
  }
}

}  // namespace

Test(complex_kernels, are_accurate_over_the_whole_range) {
  check_whole_range<float>();
  check_whole_range<double>();
}

Test(complex_kernels, division_neither_underflows_nor_overflows_early) {
  using Z = std::complex<float>;
  const Tensor a = vector_of<Z>({2e-30F, {3e38F, 3e38F}, 0x1p-148F, {1, -1}, {1, 1}});
  const Tensor b = vector_of<Z>({1e-30F, {3e38F, 3e38F}, 0x1p-149F, 0, INFINITY});
  const std::vector<Z> expected{2, 1, 2, {INFINITY, -INFINITY}, 0};
  cr_assert(values_of<Z>(make(tsr_binary, nullptr, TSR_DIVIDE, a, b)) == expected);
}

Test(complex_kernels, roots_and_magnitudes_follow_c_at_zeros_and_infinities) {
  const std::vector<double> parts{0.0, -0.0, INFINITY, -INFINITY, NAN};
  std::vector<std::complex<double>> numbers;
  for (const double special : parts) {
    for (const double other : parts) numbers.emplace_back(special, other);
    numbers.insert(numbers.end(), {{special, 8}, {special, -8}, {4, special}, {-4, special}});
  }
  const Tensor z = vector_of(numbers);
  for (const tensor::Isa isa : isas()) {
    for (const tsr_unary_op op : {TSR_SQRT, TSR_ABS}) {
      expect_same(make(tsr_unary, context_for(isa), op, z), reference::unary(op, z), isa_name(isa));
    }
  }
}

namespace {

using Z = std::complex<double>;

bool is_infinite(Z z) { return std::isinf(z.real()) || std::isinf(z.imag()); }

// As Annex G sorts them.
const char* kind_of(Z z) {
  if (is_infinite(z)) return "infinite";
  if (std::isnan(z.real()) || std::isnan(z.imag())) return "NaN";
  return z == 0.0 ? "zero" : "finite";
}

Tensor powers(const Tensor& bases, double exponent) {
  return make(tsr_binary, nullptr, TSR_POW, bases, number(exponent));
}

template <class Real>
void check_whole_powers() {
  Samples samples(7);
  using Limits = std::numeric_limits<Real>;
  for (const int exponent : {-99, -17, -4, -3, -2, 2, 3, 4, 17, 99}) {
    // Bases whose powers lie on both sides of either end of the range.
    std::vector<std::complex<Real>> bases(2000);
    for (auto& base : bases) {
      const double end = samples.pick<int>({-1, 1}) * Limits::max_exponent;
      const double binade = end + samples.pick<double>({1, Limits::digits}) * samples.real(-2, 2);
      // Wine's exp2 overflows early.
      base = std::polar(std::exp(binade / exponent * std::numbers::ln2), samples.real(-3, 3));
    }
    const auto got = values_of<std::complex<Real>>(powers(vector_of(bases), exponent));
    for (size_t i = 0; i < bases.size(); ++i) {
      reference::Number exact = 1;
      for (int k = 0; k < std::abs(exponent); ++k) exact *= reference::Number(bases[i]);
      if (exponent < 0) exact = std::conj(exact) / std::norm(exact);
      const long double allowed =
          2 * std::abs(exponent) * std::abs(exact) * Limits::epsilon() + 2 * Limits::denorm_min();
      for (const auto& [ours, part] :
           {std::pair(got[i].real(), exact.real()), std::pair(got[i].imag(), exact.imag())}) {
        cr_assert(std::isinf(ours) ? (ours > 0 ? part : -part) + allowed > Limits::max()
                                   : std::abs(ours - part) <= allowed,
                  "a power %d has the part %g, not %Lg", exponent, ours, part);
      }
    }
  }
}

}  // namespace

Test(complex_kernels, products_and_quotients_have_the_infinities_and_zeros_of_c) {
  const std::vector<double> parts{0.0, -0.0, 2, -3, INFINITY, -INFINITY, NAN};
  std::vector<Z> numbers;
  for (const double re : parts) {
    for (const double im : parts) numbers.emplace_back(re, im);
  }
  const Tensor row = vector_of(numbers);
  const Tensor column = make(tsr_unsqueeze, row, 1);
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    const auto products = values_of<Z>(make(tsr_binary, context, TSR_MULTIPLY, column, row));
    const auto quotients = values_of<Z>(make(tsr_binary, context, TSR_DIVIDE, column, row));
    const auto reciprocals = values_of<Z>(make(tsr_unary, context, TSR_RECIPROCAL, row));
    for (size_t i = 0; i < products.size(); ++i) {
      const Z a = numbers[i / numbers.size()];
      const Z b = numbers[i % numbers.size()];
      cr_assert_str_eq(kind_of(products[i]), kind_of(a * b), "product %zu", i);
      cr_assert_str_eq(kind_of(quotients[i]), kind_of(a / b), "quotient %zu", i);
      cr_assert_str_eq(kind_of(reciprocals[i % numbers.size()]), kind_of(Z(1) / b));
    }
  }
}

Test(complex_kernels, each_part_of_a_product_overflows_only_when_its_value_does) {
  Samples samples(5);
  for (const auto spread : {spread_numbers<float>, spread_numbers<double>}) {
    const Tensor a = spread(samples);
    const Tensor b = spread(samples);
    const Tensor products = reference::binary(TSR_MULTIPLY, a, b);
    const Tensor squares = reference::binary(TSR_MULTIPLY, a, a);
    expect_same(powers(a, 2), squares);
    for (const tensor::Isa isa : isas()) {
      expect_same(make(tsr_binary, context_for(isa), TSR_MULTIPLY, a, b), products, isa_name(isa));
      expect_same(make(tsr_unary, context_for(isa), TSR_SQUARE, a), squares, isa_name(isa));
    }
  }
  const Tensor z = vector_of<Z>({{0x1.02p512, 0x1p510}, {1e200, 1e200}});
  const std::vector<Z> expected{{0x1.e808p1023, 0x1.02p1023}, {0, INFINITY}};
  cr_assert(values_of<Z>(make(tsr_unary, nullptr, TSR_SQUARE, z)) == expected);
}

Test(complex_kernels, whole_powers_leave_the_range_only_when_their_values_do) {
  check_whole_powers<float>();
  check_whole_powers<double>();
}

Test(complex_kernels, negative_powers_of_the_huge_are_zero_and_of_zero_infinite) {
  for (const double exponent : {-2.0, -2.5, -3.0, -200.0}) {
    const auto got = values_of<Z>(
        powers(vector_of<Z>({{1e200, 1e200}, INFINITY, 0, {1e-200, 1e-200}}), exponent));
    cr_assert(got[0] == 0.0 && got[1] == 0.0, "to the power %g", exponent);
    cr_assert(is_infinite(got[2]) && is_infinite(got[3]), "to the power %g", exponent);
  }
}
