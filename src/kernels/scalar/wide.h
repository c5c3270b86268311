#pragma once

// Sums and products with their rounding errors, from no instruction that a CPU could lack.

#include <array>
#include <cstddef>

namespace tensor::scalar {

// A number held as an unevaluated sum, for about twice the digits.
struct Wide {
  double head;
  double tail;
};

// Exact, if `larger` is a multiple of the last place of `smaller`.
inline Wide ordered_sum(double larger, double smaller) {
  const double sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

inline Wide wide_sum(double a, double b) {
  const double sum = a + b;
  const double taken = sum - a;
  return {sum, (a - (sum - taken)) + (b - taken)};
}

// Dekker's. It is exact away from the ends of the range.
inline Wide wide_product(double a, double b) {
  const auto halves = [](double x) {
    const double spread = x * (0x1p27 + 1);
    const double high = spread - (spread - x);
    return Wide{high, x - high};
  };
  const Wide p = halves(a);
  const Wide q = halves(b);
  const double product = a * b;
  return {product,
          ((p.head * q.head - product) + p.head * q.tail + p.tail * q.head) + p.tail * q.tail};
}

inline Wide wide_product(Wide a, Wide b) {
  const auto [head, tail] = wide_product(a.head, b.head);
  return ordered_sum(head, tail + (a.head * b.tail + a.tail * b.head));
}

inline Wide wide_quotient(double a, Wide b) {
  const double ratio = a / b.head;
  const auto [head, tail] = wide_product(ratio, b.head);
  return {ratio, (((a - head) - tail) - ratio * b.tail) / b.head};
}

inline constexpr Wide kRightAngle{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// Horner's rule on every other coefficient from kFirst on.
template <size_t kFirst, size_t kTerms>
[[gnu::always_inline]] inline double every_other(double x,
                                                 const std::array<double, kTerms>& coefficients) {
  if constexpr (kFirst + 2 < kTerms) {
    return every_other<kFirst + 2>(x, coefficients) * x + coefficients[kFirst];
  }
  return coefficients[kFirst];
}

// Of the coefficients from kFirst on, lowest power first, in two chains that run side by side.
template <size_t kFirst = 0, size_t kTerms>
[[gnu::always_inline]] inline double polynomial(double x,
                                                const std::array<double, kTerms>& coefficients) {
  return every_other<kFirst + 1>(x * x, coefficients) * x +
         every_other<kFirst>(x * x, coefficients);
}

}  // namespace tensor::scalar
