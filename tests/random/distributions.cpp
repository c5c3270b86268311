// Statistics of seeded samples. Each limit is one that a right sample passes all but about once in
// a million, so that none rests on a lucky seed.

#include <criterion/criterion.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "random/draws.h"

using namespace test;

namespace {

constexpr double kMostDeviations = 5;
constexpr double kMostKolmogorov = 2.7;

template <class T>
std::vector<double> sample(const Fill& fill, int64_t size, tsr_rng* rng = generator()) {
  const std::vector<T> values = draw<T>(fill, size, rng);
  return {values.begin(), values.end()};
}

std::array<std::vector<double>, 2> both_types(const Fill& fill, int64_t size) {
  return {sample<float>(fill, size), sample<double>(fill, size)};
}

long double upper_tail(long double z) {
  return std::erfc(z / std::numbers::sqrt2_v<long double>) / 2;
}

void expect_distribution(std::vector<double> values, const std::function<double(double)>& below) {
  std::sort(values.begin(), values.end());
  const auto n = static_cast<double>(values.size());
  double gap = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double distance = std::abs(below(values[i]) - (i + 0.5) / n);
    if (!(distance <= gap)) gap = distance;
  }
  cr_assert(gap * std::sqrt(n) < kMostKolmogorov, "Kolmogorov's statistic is %g in [%g, %g]",
            gap * std::sqrt(n), values.front(), values.back());
}

void expect_share(int64_t hits, size_t trials, double chance) {
  const double expected = chance * trials;
  cr_assert(std::abs(hits - expected) < kMostDeviations * std::sqrt(expected * (1 - chance)),
            "%jd hits where %g were expected", hits, expected);
}

template <class T>
void expect_equal_shares(const std::vector<T>& values, T first, T last, size_t choices) {
  std::map<T, int64_t> counts;
  for (const T value : values) ++counts[value];
  cr_assert(counts.size() == choices && counts.begin()->first == first &&
            counts.rbegin()->first == last);
  for (const auto& entry : counts) expect_share(entry.second, values.size(), 1.0 / choices);
}

// Compares distances from the mean too, which is where shared bits would show in a normal.
void expect_uncorrelated(std::vector<double> a, std::vector<double> b) {
  const auto n = static_cast<double>(a.size());
  for (int pass = 0; pass < 2; ++pass) {
    double mean_a = 0, mean_b = 0, aa = 0, ab = 0, bb = 0;
    for (size_t i = 0; i < a.size(); ++i) mean_a += a[i] / n, mean_b += b[i] / n;
    for (size_t i = 0; i < a.size(); ++i) {
      const double x = a[i] - mean_a;
      const double y = b[i] - mean_b;
      aa += x * x, ab += x * y, bb += y * y;
      a[i] = std::abs(x), b[i] = std::abs(y);
    }
    const double deviations = ab / std::sqrt(aa * bb / n);
    cr_assert(std::abs(deviations) < kMostDeviations, "correlated by %g deviations", deviations);
  }
}

void expect_truncated(double low, double high) {
  // Mirrored into the upper tail, where the distribution function keeps its precision.
  const double side = high <= 0 ? -1 : 1;
  const long double from = upper_tail(side * low);
  const long double to = upper_tail(side * high);
  for (const auto& values : both_types(truncated(0, 1, low, high), 30'000)) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    cr_assert(*least >= low && *most <= high && std::isfinite(*most - *least));
    expect_distribution(values,
                        [&](double x) { return (from - upper_tail(side * x)) / (from - to); });
  }
}

}  // namespace

Test(distributions, normals_follow_their_distribution_function) {
  for (const auto& values : both_types(normal(3, 0.5), 300'000)) {
    expect_distribution(values, [](double x) { return upper_tail((3 - x) / 0.5); });
  }
}

Test(distributions, normals_have_the_right_moments_and_tails) {
  for (const auto& values : both_types(normal(), 1 << 22)) {
    const auto n = static_cast<double>(values.size());
    std::array<double, 4> sums{};
    for (const double z : values) {
      sums = {sums[0] + z, sums[1] + z * z - 1, sums[2] + z * z * z, sums[3] + z * z * z * z - 3};
    }
    const std::array variances{1, 2, 15, 96};
    for (size_t i = 0; i < sums.size(); ++i) {
      cr_assert(std::abs(sums[i]) < kMostDeviations * std::sqrt(variances[i] * n));
    }
    for (const double limit : {-4.0, -3.0, 2.0, 3.0, 4.0}) {
      const auto beyond =
          std::count_if(values.begin(), values.end(), [&](double z) { return z / limit > 1; });
      expect_share(beyond, values.size(), upper_tail(std::abs(limit)));
    }
  }
}

Test(distributions, truncated_normals_follow_their_distribution_function) {
  for (const auto [low, high] : {std::array{-kInfinity, kInfinity},
                                 {-2, 2},
                                 {-0.01, 2.5},
                                 {-0.01, 2.48},
                                 {-1, 0.5},
                                 {0, kInfinity},
                                 {0, 1.2},
                                 {0, 1.3},
                                 {0.5, 3},
                                 {1, 1.001},
                                 {-1e-9, 1e-9},
                                 {8, 9},
                                 {8, 8.1},
                                 {-8.1, -8},
                                 {-9, -8},
                                 {30, kInfinity},
                                 {-kInfinity, -30}}) {
    expect_truncated(low, high);
  }
}

Test(distributions, a_tail_far_from_the_mean_keeps_its_precision) {
  for (const double distance : {1e6, 1e12, 1e30}) {
    for (const auto& values : both_types(truncated(-distance, 2, 0, kInfinity), 30'000)) {
      expect_distribution(values, [&](double x) { return -std::expm1(-x * distance / 4); });
    }
  }
}

Test(distributions, truncation_copes_with_extreme_parameters) {
  const auto all_are = [](double value) { return std::vector<double>(100, value); };
  cr_assert(sample<double>(truncated(0, 1e-320, 1, 2), 100) == all_are(1));
  cr_assert(sample<double>(truncated(1.7e308, 1, -kInfinity, -1.7e308), 100) == all_are(-1.7e308));
  cr_assert(sample<float>(truncated(0, 1, 5, 5), 100) == all_are(5));
  cr_assert(sample<float>(truncated(2, 0, 1, kInfinity), 100) == all_are(2));
  cr_assert(sample<float>(truncated(0, 1, 1 + 1e-9, 1 + 2e-7), 100) == all_are(1 + 0x1p-23));
  expect_distribution(sample<float>(truncated(1e100, 1e300, 0, 1), 30'000),
                      [](double x) { return x; });
  // The bounds are 2 and 2.5 deviations from the mean, though the distances overflow.
  expect_distribution(
      sample<double>(truncated(-1e308, 1e308, 1e308, 1.5e308), 30'000), [](double x) {
        return (upper_tail(2) - upper_tail(x / 1e308 + 1)) / (upper_tail(2) - upper_tail(2.5));
      });
}

Test(distributions, uniform_values_are_uniform_even_where_the_width_overflows) {
  for (const auto& values : both_types(uniform(-0.3, 10), 100'000)) {
    expect_distribution(values, [](double x) { return (x + 0.3) / 10.3; });
  }
  expect_distribution(sample<float>(uniform(-3e38, 3e38), 100'000),
                      [](double x) { return x / 6e38 + 0.5; });
  const double most = std::numeric_limits<double>::max();
  expect_distribution(sample<double>(uniform(-most, most), 100'000),
                      [&](double x) { return x / most / 2 + 0.5; });
}

Test(distributions, each_value_of_a_narrow_uniform_range_gets_an_equal_share) {
  const int64_t size = 50'000;
  expect_equal_shares<float>(draw<float>(uniform(8388608, 8388610), size), 8388608, 8388609, 2);
  expect_equal_shares<float>(draw<float>(uniform(-8388613, -8388610), size), -8388613, -8388611, 3);
  expect_equal_shares<float>(draw<float>(uniform(8388608.25, 8388611.25), size), 8388609, 8388611,
                             3);
  expect_equal_shares<double>(draw<double>(uniform(0x1p52, 0x1p52 + 5), size), 0x1p52, 0x1p52 + 4,
                              5);
  cr_assert(draw<float>(uniform(-1e-60, 1e-60), 99) == std::vector<float>(99, 0));
}

Test(distributions, each_integer_gets_an_equal_share) {
  const int64_t size = 100'000;
  expect_equal_shares<int8_t>(draw<int8_t>(integers(-128, 128), size), -128, 127, 256);
  expect_equal_shares<float>(draw<float>(integers(1, 6, TSR_INCLUSIVE), size), 1, 6, 6);
  expect_equal_shares<int64_t>(
      draw<int64_t>(integers(INT64_MAX - 2, INT64_MAX, TSR_INCLUSIVE), size), INT64_MAX - 2,
      INT64_MAX, 3);
}

// With 3/4 as many choices as words, a remainder favours the lowest third, and a product without
// rejection favours multiples of three.
Test(distributions, integers_of_awkward_ranges_have_no_bias) {
  for (const uint64_t third : {1ULL << 30, 1ULL << 62}) {
    const auto values = draw<uint64_t>(integers(0, 3 * third, TSR_UNSIGNED_BOUNDS), 100'000);
    std::vector<uint64_t> cells(values.size());
    for (size_t i = 0; i < values.size(); ++i) cells[i] = values[i] / third * 3 + values[i] % 3;
    expect_equal_shares<uint64_t>(cells, 0, 8, 9);
  }
}

Test(distributions, fills_of_different_kinds_are_uncorrelated) {
  const int64_t size = 20'000;
  for (const bool rewinds : {false, true}) {
    const auto rng = generator();
    const auto next = [&]() -> tsr_rng* {
      if (rewinds) ok(tsr_rng_seek(rng, 0));
      return rng;
    };
    std::vector<std::vector<double>> samples;
    for (const Fill& fill : {normal(), truncated(0, 1, -1, 1), uniform(), integers(0, 1000)}) {
      samples.push_back(sample<float>(fill, size, next()));
      samples.push_back(sample<double>(fill, size, next()));
    }
    samples.push_back(sample<double>(integers(0, 1LL << 40), size, next()));
    for (size_t i = 0; i < samples.size(); ++i) {
      for (size_t j = 0; j < i; ++j) expect_uncorrelated(samples[i], samples[j]);
    }
  }
}

Test(distributions, nearby_seeds_streams_and_positions_are_uncorrelated) {
  const auto normals = [](tsr_rng* rng) { return sample<float>(normal(), 50'000, rng); };
  const auto base = normals(generator(1, 0, 0));
  for (const uint64_t step : {1ULL, 2ULL, 16ULL, 32ULL, 1ULL << 32, 1ULL << 63}) {
    expect_uncorrelated(base, normals(generator(1 + step, 0, 0)));
    expect_uncorrelated(base, normals(generator(1, step, 0)));
    expect_uncorrelated(base, normals(generator(1, 0, step)));
  }
}
