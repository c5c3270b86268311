// Forward transforms of a few rows. Each takes input q from read(q) and gives output q to
// write(q, value), and reads everything before it writes anything.
#if defined(TENSOR_KERNELS_FFT_BUTTERFLIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_FFT_BUTTERFLIES_INL_H
#undef TENSOR_KERNELS_FFT_BUTTERFLIES_INL_H
#else
#define TENSOR_KERNELS_FFT_BUTTERFLIES_INL_H
#endif

#include <cstdint>
#include <numbers>

#include "kernels/fft/passes.h"
#include "kernels/fft/registers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::fourier {

// Stands for an odd radix that is known only at run time.
inline constexpr int kAnyOdd = 0;

// The rest of butterfly_of_four, given x0 + x2 and x0 - x2.
template <int kFirst, int kStep, class P, class Write>
HWY_INLINE void finish_four(P even_sum, P even_difference, P x1, P x3, const Write& write) {
  const P odd_sum = x1 + x3;
  const P odd_difference = x1 - x3;
  write(kFirst, even_sum + odd_sum);
  write(kFirst + 2 * kStep, even_sum - odd_sum);
  write(kFirst + kStep, minus_i(even_difference, odd_difference));
  write(kFirst + 3 * kStep, plus_i(even_difference, odd_difference));
}

// Outputs kFirst, kFirst + kStep and so on, from four inputs.
template <int kFirst, int kStep, class P, class Write>
HWY_INLINE void butterfly_of_four(P x0, P x1, P x2, P x3, const Write& write) {
  finish_four<kFirst, kStep>(x0 + x2, x0 - x2, x1, x3, write);
}

// Outputs kUnit times 1, 3, 5 and 7 of eight inputs, from the differences of opposite ones. The
// eighth roots of unity are (1 - i) and -(1 + i), over the root of 2.
template <class T, int kUnit, class P, class Write>
HWY_INLINE void odd_eighths(P x0, P x1, P x2, P x3, const Write& write) {
  const auto up = hn::Set(RowTag<T>(), std::numbers::sqrt2_v<T> / 2);
  const auto down = hn::Set(RowTag<T>(), -std::numbers::sqrt2_v<T> / 2);
  const P first = minus_i(x1, x3);
  const P first_base = minus_i(x0, x2);
  write(kUnit, add_scaled(first_base, minus_i(first, first), up));
  write(5 * kUnit, add_scaled(first_base, minus_i(first, first), down));
  const P third = plus_i(x1, x3);
  const P third_base = plus_i(x0, x2);
  write(3 * kUnit, add_scaled(third_base, plus_i(third, third), down));
  write(7 * kUnit, add_scaled(third_base, plus_i(third, third), up));
}

template <class T, class Read, class Write>
HWY_INLINE void butterfly_of_eight(const Read& read, const Write& write) {
  using P = Row<T>;
  P sums[4];
  P differences[4];
#pragma GCC unroll 4
  for (int q = 0; q < 4; ++q) {
    const P low = read(q);
    const P high = read(q + 4);
    sums[q] = low + high;
    differences[q] = low - high;
  }
  butterfly_of_four<0, 2>(sums[0], sums[1], sums[2], sums[3], write);
  odd_eighths<T, 1>(differences[0], differences[1], differences[2], differences[3], write);
}

template <class P>
struct Keep {
  P* rows;

  HWY_INLINE void operator()(int64_t q, P value) const { rows[q] = value; }
};

// Four by four. Between the two, x[4 q + k] is due a factor of exp(-2 pi i q k / 16).
template <class T, class Read, class Write>
HWY_INLINE void butterfly_of_sixteen(const Read& read, const Write& write) {
  using P = Row<T>;
  P x[16];
#pragma GCC unroll 4
  for (int q = 0; q < 4; ++q)
    butterfly_of_four<0, 1>(read(q), read(q + 4), read(q + 8), read(q + 12), Keep<P>{x + 4 * q});
  butterfly_of_four<0, 4>(x[0], x[4], x[8], x[12], write);
  odd_eighths<T, 2>(x[2], x[6], x[10], x[14], write);

  const RowTag<T> d;
  const auto up = hn::Set(d, std::numbers::sqrt2_v<T> / 2);
  const auto down = hn::Set(d, -std::numbers::sqrt2_v<T> / 2);
  using Factor = Complex<hn::Vec<RowTag<T>>>;
  constexpr auto kCosine = static_cast<T>(0.92387953251128675613);  // of a sixteenth of a turn
  constexpr auto kSine = static_cast<T>(0.38268343236508977173);
  const Factor once{hn::Set(d, kCosine), hn::Set(d, -kSine)};
  const Factor thrice{hn::Set(d, kSine), hn::Set(d, -kCosine)};
  const Factor nine_times{hn::Set(d, -kCosine), hn::Set(d, kSine)};
  finish_four<1, 4>(add_scaled(x[1], minus_i(x[9], x[9]), up),
                    add_scaled(x[1], minus_i(x[9], x[9]), down), x[5] * once, x[13] * thrice,
                    write);
  finish_four<3, 4>(add_scaled(x[3], plus_i(x[11], x[11]), down),
                    add_scaled(x[3], plus_i(x[11], x[11]), up), x[7] * thrice, x[15] * nine_times,
                    write);
}

// Outputs q and radix - q share their products: cosines meet the sums of mirrored inputs, and sines
// their differences.
template <class T, int kRadix, class Read, class Write>
HWY_INLINE void odd_butterfly(const fft::Pass& pass, const Read& read, const Write& write) {
  using P = Row<T>;
  constexpr int kMostPairs = (kRadix == kAnyOdd ? fft::kLargestRadix : kRadix) / 2;
  const int64_t radix = kRadix == kAnyOdd ? pass.radix : kRadix;
  const int64_t pairs = radix / 2;
  P sums[kMostPairs];
  P differences[kMostPairs];
  const P first = read(0);
  P total = first;
  for (int64_t j = 0; j < pairs; ++j) {
    const P low = read(j + 1);
    const P high = read(radix - 1 - j);
    sums[j] = low + high;
    differences[j] = low - high;
    total = total + sums[j];
  }
  write(0, total);
  for (int64_t q = 1; q <= pairs; ++q) {
    auto root = entry(RowTag<T>(), pass.roots, q);
    P even = add_scaled(first, sums[0], root.re);
    P odd = scaled(differences[0], root.im);
    int64_t power = q;
    for (int64_t j = 1; j < pairs; ++j) {
      power += power + q < radix ? q : q - radix;
      root = entry(RowTag<T>(), pass.roots, power);
      even = add_scaled(even, sums[j], root.re);
      odd = add_scaled(odd, differences[j], root.im);
    }
    write(q, plus_i(even, odd));
    write(radix - q, minus_i(even, odd));
  }
}

template <class T, int kRadix, class Read, class Write>
HWY_INLINE void butterfly(const fft::Pass& pass, const Read& read, const Write& write) {
  if constexpr (kRadix == 2) {
    const Row<T> low = read(0);
    const Row<T> high = read(1);
    write(0, low + high);
    write(1, low - high);
  } else if constexpr (kRadix == 4) {
    butterfly_of_four<0, 1>(read(0), read(1), read(2), read(3), write);
  } else if constexpr (kRadix == 8) {
    butterfly_of_eight<T>(read, write);
  } else if constexpr (kRadix == 16) {
    butterfly_of_sixteen<T>(read, write);
  } else {
    odd_butterfly<T, kRadix>(pass, read, write);
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE::fourier
HWY_AFTER_NAMESPACE();

#endif
