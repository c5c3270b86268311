#include <cmath>
#include <limits>
#include <vector>

#include "kernels/scalar/arithmetic.h"
#include "kernels/scalar/complex.h"
#include "kernels/scalar/real.h"
#include "kernels/ulps.h"

using namespace test;
namespace scalar = tensor::scalar;

namespace {

constexpr double kLeast = std::numeric_limits<double>::denorm_min();
constexpr double kMost = std::numeric_limits<double>::max();

bool is_same(double got, double expected) { return ulp_error(got, expected) == 0; }

}  // namespace

Test(scalar, fma_rounds_once) {
  cr_expect_eq(scalar::fma(0.1, 10, -1), 0x1p-54);
  // The product is a tie, which an addend of any size breaks.
  cr_expect_eq(scalar::fma(1 + 0x1p-26, 1 + 0x1p-27, kLeast), 1 + 0x3p-27 + 0x1p-52);
  cr_expect_eq(scalar::fma(1 + 0x1p-26, 1 + 0x1p-27, -kLeast), 1 + 0x3p-27);
  cr_expect_eq(scalar::fma(kMost, 2, -kMost), kMost);
  cr_expect_eq(scalar::fma(kMost, kMost, -HUGE_VAL), -HUGE_VAL);
  cr_expect_eq(scalar::fma(kLeast, 0.5, kLeast), 2 * kLeast);
  cr_expect(is_same(scalar::fma(-3, 2, 6), 0.0));
  cr_expect(is_same(scalar::fma(kLeast, 0.75, -kLeast), -0.0));
  cr_expect(is_same(scalar::fma(-kLeast, kLeast, 0), -0.0));
}

Test(scalar, ldexp_rounds_a_denormal_once) {
  cr_expect_eq(scalar::ldexp(0.75, -1074), kLeast);
  cr_expect_eq(scalar::ldexp(1 + 0x1p-52, -1075), kLeast);
  cr_expect_eq(scalar::ldexp(1.5 - 0x1p-52, -1074), kLeast);
  cr_expect_eq(scalar::ldexp(kLeast, 2097), 0x1p1023);
  cr_expect_eq(scalar::ldexp(kLeast, INT64_MAX), HUGE_VAL);
  cr_expect(is_same(scalar::ldexp(-kMost, INT64_MIN), -0.0));
}

Test(scalar, fmod_is_exact_across_the_whole_range) {
  // Even powers of 2 leave 1, and odd ones 2.
  cr_expect_eq(scalar::fmod(0x1p1023, 3 * kLeast), 2 * kLeast);
  cr_expect_eq(scalar::fmod(-0x1p1022, 3), -1);
  cr_expect(is_same(scalar::fmod(-6, 3), -0.0));
  cr_expect_eq(scalar::fmod(5, -HUGE_VAL), 5);
  cr_expect(std::isnan(scalar::fmod(5, 0)) && std::isnan(scalar::fmod(HUGE_VAL, 5)));
}

Test(scalar, eighths_of_a_turn_are_all_but_correctly_rounded) {
  Samples samples(8);
  for (int64_t i = 0; i < ulp_samples(); ++i) {
    const int64_t whole = samples.integer(1, int64_t{1} << samples.integer(0, 50));
    const int64_t part = samples.integer(0, whole);
    const Exact angle = kExactPi / 4 * part / whole;
    const auto [cosine, sine] = scalar::eighths_of_turn(part, whole);
    cr_assert(std::max(ulp_error(cosine, std::cos(angle)), ulp_error(sine, std::sin(angle))) < 0.55,
              "%jd of %jd", part, whole);
  }
}

Test(scalar, exponentials_in_place_have_the_bits_of_those_taken_singly) {
  Samples samples(10);
  constexpr int64_t kCount = 4001;
  const auto any = [&] { return argument<double>(samples, samples.integer(0, kCount), kCount); };
  std::vector<scalar::Complex> z{{1, -0.0}, {708, 1}, {-HUGE_VAL, NAN}};
  while (count(z) < kCount) {
    const double real = any();
    z.emplace_back(real, any());
  }
  std::vector<scalar::Complex> powers = z;
  scalar::exp(powers.data(), powers.data(), kCount);
  for (int64_t i = 0; i < kCount; ++i) {
    const scalar::Complex single = scalar::exp(z[i]);
    cr_assert(is_same(powers[i].real(), single.real()) && is_same(powers[i].imag(), single.imag()),
              "of (%a, %a)", z[i].real(), z[i].imag());
  }
}

// Not every C library has these right.
#ifdef __GLIBC__
Test(scalar, exact_operations_agree_with_the_c_library) {
  Samples samples(9);
  const int64_t total = 4 * ulp_samples();
  const auto any = [&] { return argument<double>(samples, samples.integer(0, total), total); };
  for (int64_t i = 0; i < total; ++i) {
    const double a = any();
    const double b = any();
    const double c = samples.one_in(2) ? any() : -a * b * (1 + std::exp2(samples.real(-70, 0)));
    const int exponent = static_cast<int>(samples.integer(-2200, 2200));
    cr_assert(is_same(scalar::fma(a, b, c), std::fma(a, b, c)), "%a * %a + %a", a, b, c);
    cr_assert(is_same(scalar::fmod(a, b), std::fmod(a, b)), "%a modulo %a", a, b);
    cr_assert(is_same(scalar::ldexp(a, exponent), std::ldexp(a, exponent)), "%a, %d", a, exponent);
  }
}
#endif
