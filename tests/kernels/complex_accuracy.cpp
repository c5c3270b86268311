// The complex functions against mpmath's values and, where it is good enough, against the C
// library. tests/bits holds other systems to the same results.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <complex>
#include <limits>

#include "kernels/ulps.h"
#include "support/isas.h"

using namespace test;

namespace {

using Z = std::complex<double>;
using Precise = std::complex<Exact>;

constexpr double kMostUlp = 6;

struct Known {
  int32_t op;
  Z argument;
  Z value;
};

constexpr Known kKnown[] = {
#include "kernels/complex_values.inc"
};

template <class Real>
std::complex<Real> value_of(int32_t op, std::complex<Real> z, std::complex<Real> w = {}) {
  return evaluate<std::complex<Real>>(tensor::best_isa(), op, {z}, {w})[0];
}

// Of each part, against its own size.
template <class Real>
double error_of(int32_t op, std::complex<Real> got, Precise exact) {
  // These two have real parts that cancel, which are measured against the larger part.
  const bool cancels = (op == TSR_EXPM1 || op == TSR_SIGMOID) &&
                       std::abs(exact.real()) < std::abs(exact.imag()) &&
                       std::abs(exact.imag()) < std::numeric_limits<Real>::max();
  const double real =
      cancels ? static_cast<double>(std::abs((got.real() - exact.real()) / exact.imag()) /
                                    std::numeric_limits<Real>::epsilon())
              : ulp_error(got.real(), exact.real());
  return std::isnan(real) ? HUGE_VAL : std::max(real, ulp_error(got.imag(), exact.imag()));
}

template <class Real>
double checked_error(int32_t op, std::complex<Real> z, Precise exact, double most) {
  const std::complex<Real> got = value_of(op, z);
  const double error = error_of(op, got, exact);
  cr_assert(error <= most, "operation %d of (%a, %a) is (%a, %a), not (%a, %a): %g ulp", op,
            z.real(), z.imag(), got.real(), got.imag(), static_cast<double>(exact.real()),
            static_cast<double>(exact.imag()), error);
  return error;
}

}  // namespace

Test(complex_accuracy, each_part_is_right_at_cuts_poles_and_the_ends_of_the_range) {
  for (const Known& known : kKnown) checked_error(known.op, known.argument, known.value, kMostUlp);
}

Test(complex_accuracy, complex64_is_complex128_rounded) {
  for (const Known& known : kKnown) {
    const std::complex<float> z(known.argument);
    const std::complex<float> rounded(value_of(known.op, Z(z)));
    checked_error(known.op, z, rounded, 0);
  }
}

Test(complex_accuracy, powers_are_exponentials_of_logarithms) {
  // From mpmath.
  const Z power = value_of(TSR_POW, Z(-1.5, 0.25), Z(2.5, -0.75));
  cr_expect_lt(std::abs(power / Z(17.67227236670216, 19.857187441920523) - 1.0), 16 * DBL_EPSILON);
  cr_expect_lt(std::abs(value_of(TSR_POW, Z(-8, 0.0), Z(1.0 / 3)) - Z(1, std::sqrt(3))), 1e-15);
  cr_expect_lt(std::abs(value_of(TSR_POW, Z(-8, -0.0), Z(1.0 / 3)) - Z(1, -std::sqrt(3))), 1e-15);
}

// Older and other C libraries lose digits in long double too.
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 28

namespace {

struct Function {
  int32_t op;
  const char* name;
  Precise (*exact)(const Precise& z);
};

constexpr Function kFunctions[] = {
    {TSR_EXP, "exp", std::exp},       {TSR_SINH, "sinh", std::sinh},
    {TSR_COSH, "cosh", std::cosh},    {TSR_TANH, "tanh", std::tanh},
    {TSR_SIN, "sin", std::sin},       {TSR_COS, "cos", std::cos},
    {TSR_TAN, "tan", std::tan},       {TSR_LOG, "log", std::log},
    {TSR_LOG10, "log10", std::log10}, {TSR_ASIN, "asin", std::asin},
    {TSR_ACOS, "acos", std::acos},    {TSR_ATAN, "atan", std::atan},
    {TSR_ASINH, "asinh", std::asinh}, {TSR_ACOSH, "acosh", std::acosh},
    {TSR_ATANH, "atanh", std::atanh}};

}  // namespace

Test(complex_accuracy, each_part_is_within_six_ulp_over_the_whole_range) {
  const int64_t total = ulp_samples();
  for (const Function& function : kFunctions) {
    Samples samples(function.op);
    double worst = 0;
    for (int64_t i = 0; i < total; ++i) {
      Z z(argument<double>(samples, i, total),
          argument<double>(samples, samples.integer(0, total), total));
      if (samples.one_in(8)) z = std::polar(1.0, samples.real(-4, 4));
      if (std::isnan(z.real()) || std::isnan(z.imag())) continue;
      worst = std::max(worst, checked_error(function.op, z, function.exact(z), kMostUlp));
    }
    cr_log_info("%-6s complex128: %.2f ulp", function.name, worst);
  }
}

Test(complex_accuracy, zeros_infinities_and_nan_are_those_of_annex_g) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> parts{Limits::quiet_NaN()};
  for (const double size : {0.0, Limits::denorm_min(), 0.5, 1.0, 2.0, Limits::max(), HUGE_VAL})
    parts.insert(parts.end(), {size, -size});
  for (const Function& function : kFunctions) {
    for (const double x : parts) {
      for (const double y : parts)
        checked_error(function.op, Z(x, y), function.exact({x, y}), kMostUlp);
    }
  }
}

#endif
