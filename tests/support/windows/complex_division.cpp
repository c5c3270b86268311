// The compiler calls these to divide complex numbers. Those of zig's support library give NaN for
// some finite quotients, and parts that should be zero are not. The library itself calls none.

#include <cmath>

namespace {

// The parts come from doubles, so that no square leaves a long double's range. Zeros and infinities
// follow C's Annex G.
template <class Complex>
Complex quotient(long double a, long double b, long double c, long double d) {
  const auto direction = [](long double x) {
    return std::copysign(std::isinf(x) ? 1.0L : 0.0L, x);
  };
  long double real = (a * c + b * d) / (c * c + d * d);
  long double imag = (b * c - a * d) / (c * c + d * d);
  if (std::isnan(real) && std::isnan(imag)) {
    if (c == 0 && d == 0) {
      real = a / c;
      imag = b / c;
    } else if ((std::isinf(a) || std::isinf(b)) && std::isfinite(c) && std::isfinite(d)) {
      real = HUGE_VALL * (direction(a) * c + direction(b) * d);
      imag = HUGE_VALL * (direction(b) * c - direction(a) * d);
    } else if ((std::isinf(c) || std::isinf(d)) && std::isfinite(a) && std::isfinite(b)) {
      real = 0 * (a * direction(c) + b * direction(d));
      imag = 0 * (b * direction(c) - a * direction(d));
    }
  }
  Complex answer;
  __real__ answer = real;
  __imag__ answer = imag;
  return answer;
}

}  // namespace

#define DIVISION(name, Real)                                                    \
  __extension__ extern "C" _Complex Real name(Real a, Real b, Real c, Real d) { \
    return quotient<_Complex Real>(a, b, c, d);                                 \
  }

DIVISION(__divsc3, float)
DIVISION(__divdc3, double)
DIVISION(__divxc3, long double)
