#pragma once

// Follows docs/formats/random-streams.md, one value at a time. It shares only the polynomials and
// the Philox function, which has known answers of its own, with the library.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "kernels/random/philox.h"
#include "kernels/random/polynomials.h"
#include "support/calls.h"

namespace reference {

using tensor::kernels::Polynomials;

struct Place {
  uint64_t seed;
  uint64_t stream;
  uint64_t position;
};

template <class T>
using Word = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
template <class T>
inline constexpr int kBits = 8 * sizeof(T);
template <class T>
inline constexpr T kInfinity = std::numeric_limits<T>::infinity();

template <class Draw>
Draw draw(Place at, uint32_t distribution, tsr_dtype dtype, uint32_t attempt = 0) {
  using tensor::kernels::high_half, tensor::kernels::low_half, tensor::kernels::philox;
  const auto key = philox({low_half(at.seed), high_half(at.seed)},
                          {distribution, static_cast<uint32_t>(dtype), sizeof(Draw), attempt});
  const uint64_t n = 16 / sizeof(Draw);
  const uint64_t index = at.position / n;
  const auto block = philox({key[0], key[1]}, {low_half(index), high_half(index),
                                               low_half(at.stream), high_half(at.stream)});
  Draw result;
  const auto* bytes = reinterpret_cast<const std::byte*>(block.data());
  std::memcpy(&result, bytes + at.position % n * sizeof(Draw), sizeof(Draw));
  return result;
}

template <class T, size_t Terms>
T horner(const std::array<T, Terms>& coefficients, T x) {
  T sum = 0;
  for (size_t power = Terms; power-- > 0;) sum = sum * x + coefficients[power];
  return sum;
}

template <class T>
T unit(Word<T> w) {
  constexpr int kPrecision = std::numeric_limits<T>::digits;
  return std::ldexp(static_cast<T>(w >> (kBits<T> - kPrecision)), -kPrecision);
}

template <class T>
T minus_log(T high, T low) {
  int k = -8;
  while (std::ldexp(high + low, k) < std::sqrt(T{0.5})) ++k;
  const T f = (std::ldexp(high, k) - 1) + std::ldexp(low, k);
  const T s = f / (f + 2);
  return static_cast<T>(k) * std::numbers::ln2_v<T> - s * horner(Polynomials<T>::kLogarithm, s * s);
}

template <class T>
T exponential(Word<T> w) {
  constexpr int kHalf = kBits<T> / 2;
  const T high = std::ldexp(static_cast<T>(w >> kHalf), -kHalf);
  const T low = std::ldexp(static_cast<T>(w % (Word<T>{1} << kHalf)) + T{0.5}, -kBits<T>);
  return minus_log(high, low);
}

template <class T>
std::pair<T, T> pair(Word<T> v, Word<T> w) {
  const T radius = std::sqrt(2 * exponential<T>(v)) * (w % 2 == 1 ? -1 : 1);
  const auto centred = static_cast<std::make_signed_t<Word<T>>>(w / 4 * 4 + 2);
  const T t = std::ldexp(static_cast<T>(centred), 1 - kBits<T>);
  const T x = radius * horner(Polynomials<T>::kCosine, t * t);
  const T y = radius * (t * horner(Polynomials<T>::kSine, t * t));
  return w % 4 >= 2 ? std::pair(y, x) : std::pair(x, y);
}

template <class T>
T standard_normal(Place at, uint32_t distribution, uint32_t attempt) {
  const bool second = at.position % 32 >= 16;
  const auto word = [&](uint64_t position) {
    return draw<Word<T>>({at.seed, at.stream, position}, distribution, test::kDType<T>, attempt);
  };
  const uint64_t p = at.position - (second ? 16 : 0);
  const auto z = pair<T>(word(p), word(p + 16));
  return second ? z.second : z.first;
}

template <class T>
T normal(Place at, double mean, double stddev) {
  return static_cast<T>(mean) + static_cast<T>(stddev) * standard_normal<T>(at, 1, 0);
}

template <class T>
T round_up(double bound) {
  const auto nearest = static_cast<T>(bound);
  return nearest < bound ? std::nextafter(nearest, kInfinity<T>) : nearest;
}

template <class T>
T uniform(Place at, double low, double high) {
  const T first = round_up<T>(low);
  const T end = round_up<T>(high);
  const T factor = std::isinf(end - first) ? 2 : 1;
  const T origin = first / factor;
  const T offset = (end / factor - origin) * unit<T>(draw<Word<T>>(at, 3, test::kDType<T>));
  T sum = origin + offset;
  if (sum - origin > offset) sum = std::nextafter(sum, -kInfinity<T>);
  return std::min(sum * factor, std::nextafter(end, -kInfinity<T>));
}

// Both bounds are included.
template <class T>
T integer(Place at, __int128_t low, __int128_t high) {
  const __uint128_t n = high - low + 1;
  const bool narrow = n <= (1ULL << 32) && (1ULL << 32) % n < (1U << 27);
  const __uint128_t words = __uint128_t{1} << (narrow ? 32 : 64);
  for (uint32_t attempt = 0;; ++attempt) {
    const uint64_t w = narrow ? draw<uint32_t>(at, 4, test::kDType<T>, attempt)
                              : draw<uint64_t>(at, 4, test::kDType<T>, attempt);
    if (w * n % words < words % n) continue;
    const __int128_t value = low + static_cast<__int128_t>(w * n / words);
    if constexpr (std::is_same_v<T, tensor::Bool>) {
      return {static_cast<uint8_t>(value)};
    } else {
      return static_cast<T>(value);
    }
  }
}

template <class T>
T scaled_exponential(Place at, double scale) {
  return static_cast<T>(scale) * exponential<T>(draw<Word<T>>(at, 5, test::kDType<T>));
}

template <class T>
T bernoulli(Place at, double probability) {
  for (uint32_t attempt = 0;; ++attempt) {
    const double digit = std::min(std::floor(probability * 65536), 65535.0);
    const auto w = draw<uint16_t>(at, 6, test::kDType<T>, attempt);
    if (w != digit) return w < digit ? T(1) : T(0);
    probability = probability * 65536 - digit;
  }
}

template <class T>
T categorical(Place at, const std::vector<double>& weights) {
  const double largest = *std::max_element(weights.begin(), weights.end());
  double sum = 0;
  for (const double weight : weights) sum += weight / largest;
  const auto share = [&](double weight) {
    return static_cast<uint64_t>(weight / largest * (0x1p63 / sum));
  };
  __uint128_t total = 0;
  for (const double weight : weights) total += share(weight);
  __uint128_t rest = draw<uint64_t>(at, 7, test::kDType<T>) * total >> 64;
  T index = 0;
  while (rest >= share(weights[index])) rest -= share(weights[index++]);
  return index;
}

// One lane. A rejection would take about 2^64 / length^2 lanes to meet, and is left out.
inline std::vector<int64_t> permutation(Place at, tsr_dtype dtype, int64_t length) {
  std::vector<int64_t> lane(length);
  for (int64_t i = 0; i < length; ++i, ++at.position) {
    const auto j = static_cast<size_t>(draw<uint64_t>(at, 8, dtype) * __uint128_t(i + 1) >> 64);
    lane[i] = lane[j];
    lane[j] = i;
  }
  return lane;
}

struct Proposal {
  enum : uint8_t { normal, uniform, exponential } kind;
  double origin, scale, c0, c1, c2, least, most;
};

// For parameters whose differences do not overflow.
inline Proposal proposal(double mean, double stddev, double low, double high) {
  const double w = (high - low) / stddev;
  if (low < mean && mean < high) {
    const double a = (low - mean) / stddev;
    if (w < 2.5) return {Proposal::uniform, low, high - low, a * a / 2, a * w, w * w / 2};
    return {Proposal::normal, mean, stddev, 0, 0, 0, a, (high - mean) / stddev};
  }
  const double near = mean <= low ? low : high;
  const double far = mean <= low ? high : low;
  const double a = std::abs((near - mean) / stddev);
  const double r = a >= 0x1p32 ? a : (a + std::sqrt(a * a + 4)) / 2;
  if (w * r < 1.25) return {Proposal::uniform, near, far - near, 0, a * w, w * w / 2};
  const double c1 = -1 / (r * r);
  return {Proposal::exponential,
          near,
          std::copysign(stddev / r, far - near),
          -c1 / 2,
          c1,
          -c1 / 2,
          0,
          w * r};
}

template <class T>
T truncated_normal(Place at, double mean, double stddev, double low, double high) {
  const Proposal p = proposal(mean, stddev, low, high);
  const auto round = [](double constant) { return static_cast<T>(constant); };
  for (uint32_t attempt = 0;; ++attempt) {
    const auto [v, w] = draw<std::array<Word<T>, 2>>(at, 2, test::kDType<T>, attempt);
    const T x = p.kind == Proposal::normal    ? pair<T>(v, w).first
                : p.kind == Proposal::uniform ? unit<T>(v)
                                              : exponential<T>(v);
    if (p.kind != Proposal::uniform && (x < round(p.least) || x > round(p.most))) continue;
    const T cost = round(p.c0) + x * (round(p.c1) + round(p.c2) * x);
    if (p.kind != Proposal::normal && cost > exponential<T>(w)) continue;
    return std::clamp(round(p.origin) + round(p.scale) * x, round_up<T>(low), -round_up<T>(-high));
  }
}

inline double gamma_factor(double s) { return s == 1 ? 1 : s - 1.0 / 3; }

template <class T>
T cube(Place at, uint32_t distribution, double s, uint32_t first) {
  const tsr_dtype dtype = test::kDType<T>;
  if (s == 1) return exponential<T>(draw<Word<T>>(at, distribution, dtype, first));
  const double d = gamma_factor(s);
  for (uint32_t attempt = first;; attempt += 4) {
    const auto two = draw<std::array<Word<T>, 2>>(at, distribution, dtype, attempt);
    const T z = attempt == first ? standard_normal<T>(at, distribution, attempt)
                                 : pair<T>(two[0], two[1]).first;
    const auto w = draw<Word<T>>(at, distribution, dtype, attempt + 1);
    const T t = static_cast<T>(1 / std::sqrt(9 * d)) * z;
    if (t <= -1) continue;
    const T bound = static_cast<T>(1 / (108 * d)) * ((z * z) * (z * z));
    const T series = t * (1 + t * (t * (T{1} / 3) - T{0.5}));
    const T cost = static_cast<T>(3 * d) * (series + minus_log<T>(1, t));
    if (bound < unit<T>(~w) * std::min<T>(1, 1 + t) || cost <= exponential<T>(w)) {
      return t < -0.25 ? (1 + t) * (1 + t) * (1 + t) : 1 + t * (3 + t * (3 + t));
    }
  }
}

template <class T>
T shrink(T x, int e, double s, Word<T> w) {
  const auto rate = static_cast<T>(std::min(std::numbers::log2e / s, 0x1p100));
  const T h = std::min<T>(rate * exponential<T>(w), 4096);
  const T k = std::nearbyint(h);
  return std::ldexp(x * horner(Polynomials<T>::kPowerOfTwo, k - h), e - static_cast<int>(k));
}

template <class T>
T gamma(Place at, double shape, double scale) {
  if (shape == 0 || scale == 0) return 0;
  const auto most = static_cast<T>((shape + std::sqrt(100 * shape) + 50) * scale);
  const double s = shape < 1 ? shape + 1 : shape;
  const T v = cube<T>(at, 9, s, 1);
  if (shape >= 1) return std::min(static_cast<T>(gamma_factor(s) * scale) * v, most);
  int e = 0;
  const auto m = static_cast<T>(std::frexp(gamma_factor(s) * scale, &e));
  return std::min(shrink<T>(m * v, e, shape, draw<Word<T>>(at, 9, test::kDType<T>)), most);
}

template <class T>
T beta(Place at, double a, double b) {
  const double raise = a < 1 || b < 1 ? 1 : 0;
  T x = static_cast<T>(gamma_factor(a + raise)) * cube<T>(at, 10, a + raise, 1);
  T y = static_cast<T>(gamma_factor(b + raise)) * cube<T>(at, 10, b + raise, 3);
  if (raise == 1) {
    const auto [v, w] = draw<std::array<Word<T>, 2>>(at, 10, test::kDType<T>);
    if (w / 2 < static_cast<Word<T>>(std::round(std::ldexp(b / (a + b), kBits<T> - 1)))) {
      x = shrink<T>(x, 0, a, v);
    } else {
      y = shrink<T>(y, 0, b, v);
    }
  }
  return x > y ? 1 - y / (x + y) : x / (x + y);
}

}  // namespace reference
