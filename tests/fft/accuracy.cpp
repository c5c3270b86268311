#include <cfloat>
#include <cmath>

#include "fft/support.h"
#include "fft/table_writer.h"
#include "support/exact.h"
#include "support/isas.h"

using namespace test;

namespace {

using Precise = std::complex<long double>;
using Number = std::complex<double>;

Precise precise_root(int64_t k, int64_t n) {
  return std::polar(1.0L, -2 * kExactPi * (2 * k > n ? k - n : k) / n);
}

std::vector<Number> numbers_of(const tsr_tensor* x) {
  const Tensor wide = make(tsr_cast, nullptr, x, TSR_COMPLEX128);
  const auto* first = static_cast<const Number*>(tsr_data(wide));
  return {first, first + tsr_size(wide)};
}

// The definition of a transform, summed in long double.
class Definition {
 public:
  explicit Definition(int64_t n) : n_(n) {
    // Products of two short tables are as good here, and much quicker for large n.
    const auto side = static_cast<int64_t>(std::sqrt(n));
    for (int64_t k = 0; k < n; ++k) {
      roots_.push_back(k < side || k % side == 0 ? precise_root(k, n)
                                                 : roots_[k % side] * roots_[k - k % side]);
    }
  }

  Precise at(tsr_fft_kind kind, const Number* x, int64_t step, int64_t k) const {
    const bool inverse = kind == TSR_IFFT || kind == TSR_IRFFT;
    if (inverse) k = (n_ - k) % n_;
    long double re = 0;
    long double im = 0;
    for (int64_t j = 0, power = 0; j < n_; ++j, power += power + k < n_ ? k : k - n_) {
      const Number value =
          kind == TSR_IRFFT && 2 * j > n_ ? std::conj(x[(n_ - j) * step]) : x[j * step];
      re += value.real() * roots_[power].real() - value.imag() * roots_[power].imag();
      im += value.real() * roots_[power].imag() + value.imag() * roots_[power].real();
    }
    return Precise(re, kind == TSR_IRFFT ? 0 : im) / (inverse ? n_ : 1.0L);
  }

 private:
  int64_t n_;
  std::vector<Precise> roots_;
};

// What docs/guide/fft.md states.
double allowed_epsilons(int64_t n) {
  int64_t rest = n;
  for (const int64_t prime : {2, 3, 5, 7}) {
    while (rest % prime == 0) rest /= prime;
  }
  return 1 + std::log2(n) / (rest == 1 ? 16 : 4);
}

struct Case {
  tsr_fft_kind kind;
  tsr_dtype precision;
  int64_t count;
  int32_t axis;
};

// Checks the root mean square error of up to `most` outputs, on every instruction set.
void expect_accurate(Samples& samples, const Definition& definition, int64_t n, const Case& test,
                     int64_t most) {
  const Tensor x = input_for(samples, test.kind, test.precision, n, test.count, test.axis);
  const std::vector<Number> input = numbers_of(x);
  const int64_t inputs = count(input) / test.count;
  const int64_t outputs = test.kind == TSR_RFFT ? n / 2 + 1 : n;
  const int64_t total = outputs * test.count;
  std::vector<std::pair<int64_t, Precise>> expected;
  for (int64_t index = 0; index < std::min(total, most); ++index) {
    const int64_t at = total <= most ? index : samples.integer(0, total - 1);
    expected.emplace_back(
        at, test.axis == 1
                ? definition.at(test.kind, &input[at / outputs * inputs], 1, at % outputs)
                : definition.at(test.kind, &input[at % test.count], test.count, at / test.count));
  }
  for (const auto isa : isas()) {
    const std::vector<Number> got = numbers_of(fft(context_for(isa), test.kind, x, n, test.axis));
    long double error = 0;
    double power = 0;
    for (const auto& [at, value] : expected) error += std::norm(Precise(got[at]) - value);
    for (const Number value : got) power += std::norm(value);
    const double epsilons = std::sqrt(error / count(expected) / (power / total)) /
                            (test.precision == TSR_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
    cr_assert(epsilons <= allowed_epsilons(n),
              "kind %d of %s along axis %d to length %jd is off by %g epsilon on %s", test.kind,
              describe(x).c_str(), test.axis, n, epsilons, tensor::isa_name(isa));
  }
}

}  // namespace

Test(accuracy, every_short_length_matches_the_definition_in_rows_and_columns) {
  Samples samples(1);
  for (int64_t n = 1; n <= 150; ++n) {
    const Definition definition(n);
    for (const tsr_fft_kind kind : kKinds) {
      for (const tsr_dtype precision : {TSR_FLOAT32, TSR_FLOAT64}) {
        const int64_t signals = samples.one_in(3) ? 1 : samples.integer(2, 17);
        expect_accurate(samples, definition, n, {kind, precision, signals, samples.one_in(2)}, 100);
      }
    }
  }
}

Test(accuracy, the_error_of_long_signals_grows_no_faster_than_the_logarithm) {
  Samples samples(2);
  for (const int64_t n : {1000, 2048, 3375, 97 * 97, 10007, 16 * 1009, 2 * 10007, 1 << 16}) {
    const Definition definition(n);
    for (const tsr_fft_kind kind : kKinds) {
      for (const tsr_dtype precision : {TSR_FLOAT32, TSR_FLOAT64}) {
        expect_accurate(samples, definition, n, {kind, precision, 1, 1}, 24);
      }
    }
  }
}

// The lengths have each even radix as their first, middle and last pass, and matrices whose sides
// end in a whole strip, in an overlapping one, or within the first.
Test(accuracy, every_shape_of_matrix_is_as_accurate) {
  Samples samples(5);
  for (const int64_t n :
       {256, 500, 512, 729, 1024, 1300, 4096, 4725, 1 << 14, 1 << 15, 3 * 11677, 44100}) {
    const Definition definition(n);
    for (const tsr_fft_kind kind : kKinds) {
      for (const tsr_dtype precision : {TSR_FLOAT32, TSR_FLOAT64}) {
        expect_accurate(samples, definition, n, {kind, precision, 1, 1}, n <= 1300 ? 500 : 48);
        if (n <= 1024) expect_accurate(samples, definition, n, {kind, precision, 9, 0}, 100);
      }
    }
  }
}

Test(accuracy, signals_beyond_the_caches_are_as_accurate) {
  Samples samples(3);
  expect_accurate(samples, Definition(1 << 20), 1 << 20, {TSR_FFT, TSR_FLOAT32, 1, 1}, 12);
  expect_accurate(samples, Definition(262147), 262147, {TSR_IFFT, TSR_FLOAT64, 1, 1}, 12);
}

Test(accuracy, roots_and_chirps_are_within_a_rounding_at_any_length) {
  Samples samples(4);
  for (const int64_t n : Shape{1, 7, 360, 10007, 1000003, (int64_t{1} << 40) - 87}) {
    for (int round = 0; round < 500; ++round) {
      const int64_t k = samples.integer(0, n - 1);
      __extension__ const auto square =
          static_cast<int64_t>(static_cast<__int128>(k) * k % (2 * n));
      for (const Precise error :
           {Precise(tensor::fft::root_of_unity(k, n)) - precise_root(k, n),
            Precise(tensor::fft::chirp_at(k, n)) - precise_root(square, 2 * n)}) {
        cr_assert(std::max(std::abs(error.real()), std::abs(error.imag())) <= 0.52 * DBL_EPSILON,
                  "%jd of %jd", k, n);
      }
    }
  }
  cr_expect(tensor::fft::root_of_unity(250, 1000) == Number(0, -1));
  cr_expect(tensor::fft::root_of_unity(500, 1000) == Number(-1, 0));
}
