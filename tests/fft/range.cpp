#include <cmath>
#include <complex>
#include <limits>

#include "fft/support.h"
#include "support/isas.h"
#include "support/operations.h"

using namespace test;

namespace {

// Strips and single signals, each by passes and by convolution, and of even and odd length. Rows of
// 512 share a watch.
constexpr std::array<std::pair<int64_t, int64_t>, 13> kLengthsAndCounts{{{1, 2},
                                                                         {12, 1},
                                                                         {128, 1},
                                                                         {512, 11},
                                                                         {4725, 1},
                                                                         {12, 3},
                                                                         {45, 19},
                                                                         {101, 16},
                                                                         {202, 8},
                                                                         {3375, 3},
                                                                         {4096, 3},
                                                                         {2039, 3},
                                                                         {2 * 2039, 3}}};

// Multiplies the parts of signal i of a matrix by 2^exponents[i], going round the exponents.
template <class Real>
Tensor scaled(const tsr_tensor* x, int32_t axis, const std::vector<int>& exponents) {
  Tensor copy = make(tsr_copy, nullptr, x);
  const int64_t parts = tsr_dtype_size(tsr_dtype_of(x)) / sizeof(Real);
  const int64_t width = shape_of(x)[1];
  auto* values = static_cast<Real*>(tsr_data(copy));
  for (int64_t i = 0; i < tsr_size(x) * parts; ++i) {
    const int64_t signal = axis == 1 ? i / parts / width : i / parts % width;
    values[i] = std::ldexp(values[i], exponents[signal % exponents.size()]);
  }
  return copy;
}

// Powers of two change no bit of a transform but its exponents, even for the signals beside them.
template <class Real>
void expect_scaling(tsr_context* context, tsr_fft_kind kind, int64_t n, int64_t count,
                    int32_t axis) {
  using Limits = std::numeric_limits<Real>;
  const std::vector<int> exponents{Limits::max_exponent - 3, 0, Limits::min_exponent - 8};
  Samples samples(n);
  // Few enough digits to be exact as denormals.
  const Tensor x =
      make(tsr_unary, nullptr, TSR_ROUND, input_for(samples, kind, kDType<Real>, n, count, axis));
  const Tensor extreme = scaled<Real>(x, axis, exponents);
  for (const uint32_t flags : {0, int{TSR_FFT_SCALE_ORTHO}, int{TSR_FFT_SCALE_FORWARD}}) {
    const Tensor expected =
        scaled<Real>(make(tsr_fft, context, kind, x, n, axis, flags), axis, exponents);
    const Tensor got = make(tsr_fft, context, kind, extreme, n, axis, flags);
    // What is barely past the largest float may be taken for it.
    const auto capped = [](const Tensor& y) {
      const Tensor parts = tsr_dtype_of(y) == kDType<Real> ? y : make(tsr_view_as_real, y);
      return make(tsr_clip, nullptr, parts, number(-Limits::max()), number(Limits::max()));
    };
    const std::string label = describe(x) + ", kind " + std::to_string(kind);
    expect_same(capped(got), capped(expected), label);
    if (kind != TSR_FFT && kind != TSR_IFFT) continue;
    const Tensor in_place = make(tsr_copy, nullptr, extreme);
    ok(tsr_fft_into(context, kind, in_place, n, axis, flags, in_place));
    expect_same(in_place, got, label);
  }
}

}  // namespace

Test(fft, outputs_leave_the_range_only_when_their_values_do) {
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (const tsr_fft_kind kind : kKinds) {
      for (const auto& [n, count] : kLengthsAndCounts) {
        for (const int32_t axis : {0, 1}) {
          expect_scaling<float>(context, kind, n, count, axis);
          expect_scaling<double>(context, kind, n, count, axis);
        }
      }
    }
  }
}

Test(fft, overflow_is_noticed_in_shared_signals_and_far_columns) {
  const Context context = context_with({.threads = 3});
  for (const tsr_fft_kind kind : kKinds) expect_scaling<float>(context, kind, 1 << 16, 1, 1);
  expect_scaling<double>(context, TSR_IFFT, 512, 512, 0);
}

Test(fft, the_inverse_of_the_largest_float_is_finite) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  for (const int64_t n : {3, 4, 7, 101, 1000, 2039}) {
    const Tensor x = broadcast(vector_of<float>({kLargest}), {n});
    const auto got = values_of<std::complex<float>>(fft(nullptr, TSR_IFFT, x));
    for (int64_t i = 0; i < n; ++i)
      cr_assert_lt(std::abs(got[i] / kLargest - (i == 0 ? 1.0F : 0)), 1e-6);
  }
}

Test(fft, a_padded_signal_overflows_only_when_its_transform_does) {
  const Tensor x = broadcast(vector_of<float>({0x1p127F}), {9, 4});
  for (const int64_t n : {16, 4096}) {
    cr_assert_eq(values_of<std::complex<float>>(fft(nullptr, TSR_IFFT, x, n))[8 * n],
                 0x1p127F / n * 4);
  }
}
