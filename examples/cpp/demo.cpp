// The five workloads of libtensor, from C++. Each is checked by a plain loop.
#include <algorithm>
#include <array>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <tensor.hpp>

namespace {

constexpr int kRows = 1000;
constexpr int kColumns = 1000;
constexpr int kSize = kRows * kColumns;

class Stopwatch {
 public:
  double microseconds() const {
    return std::chrono::duration<double, std::micro>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Ends a job's line, whose result is already printed.
bool verdict(bool passed, double time) {
  std::printf("\n    check: %s, time: %.1f us\n", passed ? "ok" : "FAILED", time);
  return passed;
}

tsr::Tensor normals(tsr::DType dtype, const tsr::Shape& shape, int stream) {
  return tsr::Rng(42, stream).normal(dtype, shape);
}

bool create_and_draw(const tsr::Tensor& x) {
  const auto values = x.span<const double>();
  const Stopwatch watch;
  const tsr::Tensor copy = tsr::array(values, x.shape());
  const tsr::Tensor noise = normals(tsr::float64, x.shape(), 1);
  const double time = watch.microseconds();

  double squares = 0;
  for (const double value : noise.span<double>()) squares += value * value;
  const double variance = squares / kSize;
  std::printf("1. creation and random numbers: a copy, and %d normals of variance %.4f", kSize,
              variance);
  const bool copied = std::ranges::equal(copy.span<double>(), values);
  return verdict(copied && std::abs(variance - 1) <= 6 * std::sqrt(2.0 / kSize), time);
}

bool centre_columns(const tsr::Tensor& x) {
  const Stopwatch watch;
  const tsr::Tensor means = tsr::mean(x, 0);
  const tsr::Tensor centred = x - means;
  const double time = watch.microseconds();

  const auto values = x.span<const double>();
  const auto mean = means.span<const double>();
  const auto result = centred.span<const double>();
  bool passed = true;
  for (int column = 0; column < kColumns; ++column) {
    double sum = 0;
    double magnitude = 0;
    for (int i = column; i < kSize; i += kColumns) {
      sum += values[i];
      magnitude += std::abs(values[i]);
      passed &= result[i] == values[i] - mean[column];
    }
    passed &= std::abs(mean[column] - sum / kRows) <= magnitude * DBL_EPSILON;
  }
  std::printf("2. broadcasting and reducing: each column less its mean, the first being %.6g",
              mean[0]);
  return verdict(passed, time);
}

// The filter 4 y[i] - 2 y[i-1] + y[i-2] = x[i], run down every column, is a banded solve.
bool filter_columns(const tsr::Tensor& x) {
  const std::array<double, 3> taps = {4, -2, 1};
  const tsr::Tensor bands = tsr::wrap(taps, {3, 1}).broadcast_to({3, kRows});
  const Stopwatch watch;
  const tsr::Tensor solution = tsr::banded_triangular_solve(bands, tsr::Align::bands_by_row, x);
  const double time = watch.microseconds();

  const auto values = x.span<const double>();
  const auto y = solution.span<const double>();
  bool passed = true;
  for (int i = 0; i < kSize; ++i) {
    const double above = i >= kColumns ? taps[1] * y[i - kColumns] : 0;
    const double further = i >= 2 * kColumns ? taps[2] * y[i - 2 * kColumns] : 0;
    const double tolerance = 1e-14 * (std::abs(values[i]) + std::abs(above) + std::abs(further));
    passed &= std::abs(y[i] - (values[i] - above - further) / taps[0]) <= tolerance;
  }
  std::printf("3. banded solve: 3 bands, %d right-hand sides, last value %.6g", kColumns, y.back());
  return verdict(passed, time);
}

// One stored entry in each row, of weight 2.
bool weigh_entries(const tsr::Tensor& x) {
  const tsr::Tensor rows = tsr::arange(tsr::int64, 0, kRows);
  const tsr::Tensor indices = tsr::stack({rows, rows * 7 % kColumns}, 1);
  const tsr::Sparse weights = tsr::Sparse::from_coo(indices, 2.0, x.shape());
  const Stopwatch watch;
  const tsr::Sparse product = weights * x;
  const double time = watch.microseconds();

  const std::vector<double> weighed = product.values().to_vector<double>();
  bool passed = true;
  for (int row = 0; row < kRows; ++row) {
    passed &= weighed[row] == 2 * x.at<double>({row, row * 7 % kColumns});
  }
  std::printf("4. sparse times dense: %d stored entries, the first being %.6g", kRows, weighed[0]);
  return verdict(passed, time);
}

bool pair_up_elements(const tsr::Tensor& x) {
  constexpr int kCount = kSize / 2;
  const Stopwatch watch;
  const tsr::Tensor even = x.reshape({-1}, tsr::no_copy)[tsr::Slice{0, 2 * kCount}];
  const tsr::Tensor numbers = even.reshape({kCount, 2}, tsr::no_copy).view_as_complex();
  const tsr::Tensor imaginary = numbers.imag();
  const double time = watch.microseconds();

  std::printf("5. views: five of them give %d complex numbers, from %s", kCount,
              tsr::to_string(numbers[tsr::Slice{0, 2}]).c_str());
  const bool shared = imaginary.data<double>() == x.data<double>() + 1;
  return verdict(shared && imaginary.size() == kCount, time);
}

// FNV-1a over a seeded fill, a broadcast add and a sum. It is the same on every machine.
std::uint64_t checksum() {
  const tsr::Tensor x = normals(tsr::float32, {512, 1000}, 0);
  const tsr::Tensor shifted = x + normals(tsr::float32, {1, 1000}, 1);
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const tsr::Tensor& step : {x, shifted, tsr::sum(shifted, 1)}) {
    for (const std::byte byte : std::as_bytes(step.span<float>())) {
      hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
    }
  }
  return hash;
}

}  // namespace

int main() try {
  const Stopwatch watch;
  normals(tsr::float32, {1, 1000}, 0);
  const double time = watch.microseconds();
  std::printf("libtensor %s on %s; the first 1000 normals took %.1f us\n", tsr::version(),
              tsr::instruction_set(), time);

  const tsr::Tensor x = normals(tsr::float64, {kRows, kColumns}, 0);
  std::printf("working on seeded normals, as %d x %d float64\n", kRows, kColumns);
  bool passed = true;
  for (const auto job :
       {create_and_draw, centre_columns, filter_columns, weigh_entries, pair_up_elements}) {
    passed &= job(x);
  }
  std::printf("checksum: %016" PRIx64 "\n", checksum());
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return EXIT_FAILURE;
}
