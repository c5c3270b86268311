#include "support/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace test::reference {
namespace {

using tensor::DType;

struct HalfFormat {
  int fraction_bits;
  int bias;

  int infinity() const { return (2 * bias + 1) << fraction_bits; }

  long double decode(uint16_t bits) const {
    const int magnitude = bits & 0x7FFF;
    const int exponent = std::max(magnitude >> fraction_bits, 1);
    long double value = std::ldexp(magnitude - ((exponent - 1) << fraction_bits) + 0.0L,
                                   exponent - bias - fraction_bits);
    if (magnitude >= infinity()) value = magnitude == infinity() ? INFINITY : NAN;
    return bits == magnitude ? value : -value;
  }

  uint16_t encode(long double value) const {
    if (std::isnan(value)) return 0x7FFF;
    const int exponent = std::clamp(std::ilogb(value), 1 - bias, bias);
    const long double steps = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
    const long double magnitude =
        std::min<long double>(steps + ((exponent + bias - 1) << fraction_bits), infinity());
    return static_cast<int>(magnitude) | (std::signbit(value) ? 0x8000 : 0);
  }
};

template <class T>
constexpr HalfFormat kFormat =
    std::is_same_v<T, tensor::Float16> ? HalfFormat{10, 15} : HalfFormat{7, 127};

uint64_t bits_of(Number integer) {
  return integer.real() < 0 ? static_cast<int64_t>(integer.real())
                            : static_cast<uint64_t>(integer.real());
}

void store(tsr_tensor* x, int64_t position, Number value, bool integers_wrap) {
  tensor::visit(static_cast<DType>(tsr_dtype_of(x)), [&]<class T>(T stored) {
    if constexpr (std::is_same_v<T, tensor::Bool>) {
      stored.byte = value != Number(0);
    } else if constexpr (tensor::kIsHalf<T>) {
      stored.bits = kFormat<T>.encode(value.real());
    } else if constexpr (tensor::kIsComplex<T>) {
      stored = T(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      stored = static_cast<T>(value.real());
    } else if (integers_wrap) {
      stored = static_cast<T>(bits_of(value));
    } else if (!std::isnan(value.real())) {
      using Limits = std::numeric_limits<T>;
      stored = static_cast<T>(std::clamp<long double>(value.real(), Limits::min(), Limits::max()));
    }
    std::memcpy(address_of(x, position), &stored, sizeof(stored));
  });
}

template <class Compute>
Tensor tabulate(tsr_dtype dtype, const tsr_tensor* like, bool integers_wrap,
                const Compute& compute) {
  Tensor result = zeros(dtype, shape_of(like));
  for (int64_t i = 0, size = tsr_size(like); i < size; ++i)
    store(result, i, compute(i), integers_wrap);
  return result;
}

bool has_nan(Number z) { return std::isnan(z.real()) || std::isnan(z.imag()); }

Number extreme(bool larger, Number a, Number b, bool complex) {
  if (has_nan(a) || has_nan(b)) return has_nan(a) ? a : b;
  // NumPy settles a tie, which shows in the sign of zero, one way for reals and the other for
  // complex.
  if (a == b) return complex ? a : b;
  return (std::pair(a.real(), a.imag()) > std::pair(b.real(), b.imag())) == larger ? a : b;
}

// The usual formula, with exponents that have no bounds until the end, and C's infinities.
template <class Real>
Number complex_product(Number left, Number right) {
  const auto rounded = [](long double x, long double y) {
    if (!std::isnormal(x * y) || std::abs(x * y) < 1)
      return static_cast<long double>(Real(x) * Real(y));
    const int binade = std::ilogb(x);
    const int other = std::ilogb(y);
    const Real product = Real(std::ldexp(x, -binade)) * Real(std::ldexp(y, -other));
    return std::ldexp(static_cast<long double>(product), binade + other);
  };
  const auto sum = [](long double x, long double y) {
    const bool large = std::max(std::abs(x), std::abs(y)) > std::numeric_limits<Real>::max();
    if (!large || !std::isfinite(x + y)) return Real(x) + Real(y);
    const int binade = std::ilogb(std::max(std::abs(x), std::abs(y)));
    return std::ldexp(Real(std::ldexp(x, -binade)) + Real(std::ldexp(y, -binade)), binade);
  };
  const Number product(sum(rounded(left.real(), right.real()), -rounded(left.imag(), right.imag())),
                       sum(rounded(left.real(), right.imag()), rounded(left.imag(), right.real())));
  const bool is_infinite = std::isinf(std::abs(left)) || std::isinf(std::abs(right));
  const bool is_lost = std::isnan(product.real()) && std::isnan(product.imag());
  return is_infinite && is_lost ? left * right : product;
}

// libc++ goes by way of an angle and so leaves no part exactly zero, and musl works in double. So
// C's own gives only the special values.
Number complex_root(Number z) {
  const long double length = std::sqrt(z.real() * z.real() + z.imag() * z.imag());
  if (length > 0 && std::isfinite(length)) {
    const long double larger = std::sqrt((length + std::abs(z.real())) / 2);
    const long double smaller = std::abs(z.imag()) / (2 * larger);
    return z.real() >= 0 ? Number(larger, std::copysign(smaller, z.imag()))
                         : Number(smaller, std::copysign(larger, z.imag()));
  }
  __extension__ using Plain = _Complex long double;
  return std::bit_cast<Number>(__builtin_csqrtl(std::bit_cast<Plain>(z)));
}

template <class Real>
Number arithmetic(tsr_binary_op op, Number left, Number right, bool complex) {
  const auto a = static_cast<Real>(left.real());
  const auto b = static_cast<Real>(left.imag());
  const auto c = static_cast<Real>(right.real());
  const auto d = static_cast<Real>(right.imag());
  if (op == TSR_ADD) return Number(a + c, b + d);
  if (op == TSR_SUBTRACT) return Number(a - c, b - d);
  if (op == TSR_MULTIPLY) return complex ? complex_product<Real>(left, right) : Number(a * c);
  return complex ? left / right : Number(a / c);
}

Number integer_arithmetic(tsr_binary_op op, Number a, Number b) {
  if (op == TSR_ADD) return bits_of(a) + bits_of(b);
  return op == TSR_SUBTRACT ? bits_of(a) - bits_of(b) : bits_of(a) * bits_of(b);
}

bool is_double(tsr_dtype dtype) { return dtype == TSR_FLOAT64 || dtype == TSR_COMPLEX128; }

}  // namespace

bool is_inexact(tsr_dtype dtype) { return dtype >= TSR_FLOAT16; }
bool is_complex(tsr_dtype dtype) { return dtype >= TSR_COMPLEX64; }

long double unit_roundoff(tsr_dtype dtype) {
  if (!is_inexact(dtype)) return 0;
  if (dtype == TSR_FLOAT16) return 0x1p-11L;
  if (dtype == TSR_BFLOAT16) return 0x1p-8L;
  return is_double(dtype) ? 0x1p-53L : 0x1p-24L;
}

Number element(const tsr_tensor* x, int64_t position) {
  return tensor::visit(static_cast<DType>(tsr_dtype_of(x)), [&]<class T>(T value) -> Number {
    std::memcpy(&value, address_of(x, position), sizeof(value));
    if constexpr (std::is_same_v<T, tensor::Bool>) {
      return value.byte != 0 ? 1 : 0;
    } else if constexpr (tensor::kIsHalf<T>) {
      return kFormat<T>.decode(value.bits);
    } else {
      return Number(value);
    }
  });
}

Tensor cast(const tsr_tensor* x, tsr_dtype dtype) {
  const std::vector<std::byte> bytes = bytes_of(x);
  if (dtype == tsr_dtype_of(x)) {
    return make(tsr_from_buffer, nullptr, dtype, tsr_rank(x), tsr_shape(x), bytes.data(),
                bytes.size());
  }
  return tabulate(dtype, x, !is_inexact(tsr_dtype_of(x)), [&](int64_t i) { return element(x, i); });
}

Tensor unary(tsr_unary_op op, const tsr_tensor* x) {
  const tsr_dtype dtype = tsr_dtype_of(x);
  const auto real = static_cast<tsr_dtype>(component_of(static_cast<DType>(dtype)));
  return tabulate(op == TSR_ABS ? real : dtype, x, true, [&](int64_t i) -> Number {
    const Number z = element(x, i);
    if (op == TSR_NEGATIVE) return is_inexact(dtype) ? -z : Number(0 - bits_of(z));
    if (op == TSR_ABS) return std::abs(z);
    if (op == TSR_CONJ) return std::conj(z);
    return is_complex(dtype) ? complex_root(z) : Number(std::sqrt(static_cast<double>(z.real())));
  });
}

Tensor binary(tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b) {
  const tsr_dtype dtype = tsr_dtype_of(a);
  return tabulate(dtype, a, true, [&](int64_t i) {
    const Number x = element(a, i);
    const Number y = element(b, i);
    if (op == TSR_MAXIMUM || op == TSR_MINIMUM)
      return extreme(op == TSR_MAXIMUM, x, y, is_complex(dtype));
    if (!is_inexact(dtype)) return integer_arithmetic(op, x, y);
    return (is_double(dtype) ? arithmetic<double> : arithmetic<float>)(op, x, y, is_complex(dtype));
  });
}

}  // namespace test::reference
