// Gamma, beta, Poisson and binomial values from Boost.Random, always computed in float64. Around it
// lies what keeps it from asserting, looping for ever or losing precision.

// Boost includes <iostream> and does not use it. Before GCC 13 that would set up the standard
// streams whenever this library is loaded, and flush the host's when it is unloaded.
#define _GLIBCXX_IOSTREAM 1  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
#include <istream>

#include <algorithm>
#include <boost/random/beta_distribution.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <limits>

#include "base/error.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/substream.h"

namespace tensor {
namespace {

using Gamma = boost::random::gamma_distribution<double>;
using Binomial = boost::random::binomial_distribution<int64_t, double>;

// Boost's rejection tests multiply a logarithm's rounding error by the shape, mean or trials. Up to
// here that changes the chance of accepting a value by about one part in 10^4 at most.
constexpr int64_t kLargestParameter = int64_t{1} << 40;

// Values are cut off where the chance of a larger one is below e^-50, so that a dtype can be
// checked before anything is written.
constexpr double kTailExponent = 50;

// From this shape down, gamma values underflow often enough to spoil a ratio of two.
constexpr double kSmallestPlainBetaShape = 0.125;

// Boost inverts a binomial with a small mean from (1 - p)^trials, which multiplies the rounding
// error of 1 - p by the trials. That starts to matter here.
constexpr int64_t kMostPlainTrials = int64_t{1} << 16;
constexpr double kLargestInvertedMean = 16;

constexpr Appetite kGammaAppetite{4, 80};
constexpr Appetite kBetaAppetite{kMostEagerAttempts, 160};
constexpr Appetite kCountAppetite{2, 30};

template <class Number>
void require_within_limit(const char* name, Number value) {
  if (value > kLargestParameter) {
    fail(TSR_LIMIT_EXCEEDED, name, " is ", value, "; the most is ", kLargestParameter);
  }
}

// Bernstein's bound for a variance of at most `mean`. `tail_scale` is 1 for a gamma and 1/3 for
// counts.
double reach(double mean, double tail_scale) {
  return mean + std::sqrt(2 * kTailExponent * mean) + kTailExponent * tail_scale;
}

double largest_count(double mean) { return mean > 0 ? std::floor(reach(mean, 1.0 / 3)) : 0; }

void require_holds_counts(DType dtype, double most) {
  if (!is_integer(dtype) && dtype != DType::float32 && dtype != DType::float64) {
    fail(TSR_UNSUPPORTED_DTYPE, "result is ", dtype,
         "; it must be an integer dtype, float32 or float64");
  }
  const auto count = static_cast<uint64_t>(most);
  if (count > limits_of(dtype).most) {
    fail(TSR_OUT_OF_RANGE, "counts may reach ", count, ", but ", dtype,
         " holds every integer only up to ", limits_of(dtype).most);
  }
}

template <class Variate>
void fill_with(Context& context, Rng& rng, Distribution distribution, Appetite appetite,
               double most, Tensor& result, const Variate& variate) {
  const SubstreamSampler sampler(context.isa(), rng, distribution, result.dtype, appetite, most,
                                 variate);
  fill_tiles(context, rng, sampler, result);
}

// A gamma value of shape s is one of shape s + 1 times exp(-E / s), for an exponential E. Only the
// logarithm of the two values' ratio is formed, in a way that cannot meet infinity twice.
double beta_of_small_shapes(double a, double b, Substream& words) {
  const auto log_gamma = [&](double shape) {
    return std::log(std::max(Gamma(shape + 1)(words), std::numeric_limits<double>::min()));
  };
  const double least = std::min(a, b);
  boost::random::exponential_distribution<double> exponential;
  const double log_a = log_gamma(a);
  const double log_b = log_gamma(b);
  const double drop_a = exponential(words) * (least / a);
  const double drop_b = exponential(words) * (least / b);
  const double log_odds = (log_a - log_b) + (drop_b - drop_a) / least;
  const double lesser = std::exp(-std::abs(log_odds));
  return (log_odds < 0 ? lesser : 1) / (1 + lesser);
}

// Boost's inversion of a Poisson never ends if the uniform value exceeds the rounded sum of all the
// probabilities, which is within 2^-47 of 1.
class WordsShortOfOne {
 public:
  using result_type = Substream::result_type;
  static constexpr uint64_t min() { return Substream::min(); }
  static constexpr uint64_t max() { return Substream::max(); }

  explicit WordsShortOfOne(Substream& words) : words_(words) {}
  uint64_t operator()() { return std::min(words_(), max() - (max() >> 46)); }

 private:
  Substream& words_;
};

}  // namespace

void fill_gamma(Context& context, Rng& rng, double shape, double scale, Tensor& result) {
  require_not_negative("shape", shape);
  require_not_negative("scale", scale);
  require_within_limit("shape", shape);
  const double most = shape > 0 && scale > 0 ? reach(shape, 1) * scale : 0;
  with_float_type(result.dtype, [&]<class T>(T) {
    if (most > std::numeric_limits<T>::max()) {
      fail(TSR_OUT_OF_RANGE, "shape ", shape, " and scale ", scale, " would overflow ",
           result.dtype, ", where values reach ", reach(shape, 1), " times the scale");
    }
  });
  // Boost refuses parameters of 0. Any others will do, since the values are cut off at 0.
  fill_with(context, rng, Distribution::gamma, kGammaAppetite, most, result,
            most > 0 ? Gamma(shape, scale) : Gamma());
}

void fill_beta(Context& context, Rng& rng, double a, double b, Tensor& result) {
  for (const auto& [name, shape] : {std::pair("a", a), std::pair("b", b)}) {
    require_finite(name, shape);
    if (shape <= 0) fail(TSR_INVALID_ARGUMENT, name, " is ", shape, "; it must be positive");
    require_within_limit(name, shape);
  }
  with_float_type(result.dtype, [](auto) {});
  fill_with(context, rng, Distribution::beta, kBetaAppetite, 1, result, [=](Substream& words) {
    if (std::min(a, b) < kSmallestPlainBetaShape) return beta_of_small_shapes(a, b, words);
    return boost::random::beta_distribution<double>(a, b)(words);
  });
}

void fill_poisson(Context& context, Rng& rng, double mean, Tensor& result) {
  require_not_negative("mean", mean);
  require_within_limit("mean", mean);
  const double most = largest_count(mean);
  require_holds_counts(result.dtype, most);
  // As for a gamma, a mean of 0 is left to the cut-off.
  const boost::random::poisson_distribution<int64_t, double> poisson(mean > 0 ? mean : 1);
  fill_with(context, rng, Distribution::poisson, kCountAppetite, most, result,
            [poisson](Substream& words) {
              WordsShortOfOne safe_words(words);
              return static_cast<double>(poisson(safe_words));
            });
}

void fill_binomial(Context& context, Rng& rng, int64_t trials, double probability, Tensor& result) {
  if (trials < 0) fail(TSR_INVALID_ARGUMENT, "trials is ", trials, "; it must not be negative");
  require_within_limit("trials", trials);
  require_probability(probability);
  const double mean = static_cast<double>(trials) * probability;
  const double most = std::min(static_cast<double>(trials), largest_count(mean));
  require_holds_counts(result.dtype, most);

  // Trials succeed with the next probability whose complement is exact, and each success is then
  // kept with the ratio of the two.
  const bool thins = trials > kMostPlainTrials && mean < kLargestInvertedMean;
  const double coarse = thins ? std::ceil(probability * 0x1p53) / 0x1p53 : probability;
  const Binomial binomial(trials, coarse);
  fill_with(context, rng, Distribution::binomial, kCountAppetite, most, result,
            [=](Substream& words) {
              int64_t count = binomial(words);
              if (coarse != probability) count = Binomial(count, probability / coarse)(words);
              // Rounding can take an inversion one step past the last count.
              return static_cast<double>(std::max<int64_t>(count, 0));
            });
}

}  // namespace tensor
