#include <cmath>
#include <complex>
#include <limits>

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
      cr_assert(std::abs(ours) >= Limits::max() / 2, "element %ld should overflow", i);
    } else {
      const long double allowed =
          roundings * (std::abs(expected) * Limits::epsilon() / 2 + Limits::denorm_min());
      cr_assert(std::abs(ours - expected) <= allowed, "element %ld is %Lg%+Lgi, expected %Lg%+Lgi",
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
