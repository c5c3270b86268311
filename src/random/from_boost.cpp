// Poisson and binomial counts from Boost.Random, computed in float64. Around it lies what keeps it
// from asserting, looping for ever or losing precision.

// Boost includes <iostream> and does not use it. Before GCC 13 that would set up the standard
// streams whenever this library is loaded, and flush the host's when it is unloaded.
#define _GLIBCXX_IOSTREAM 1  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
#include <istream>

#include <algorithm>
#include <array>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/substream.h"

namespace tensor {
namespace {

using Binomial = boost::random::binomial_distribution<int64_t, double>;

// Boost inverts a binomial with a small mean from (1 - p)^trials, which multiplies the rounding
// error of 1 - p by the trials. That starts to matter here.
constexpr int64_t kMostPlainTrials = int64_t{1} << 16;
constexpr double kLargestInvertedMean = 16;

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
void fill_with(Context& context, Rng& rng, Distribution distribution, double most, Tensor& result,
               const Variate& variate) {
  const SubstreamSampler sampler(context.isa(), rng, distribution, result.dtype, most, variate);
  fill_tiles(context, rng, sampler, result);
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

void fill_poisson(Context& context, Rng& rng, double mean, Tensor& result) {
  require_not_negative("mean", mean);
  require_within_limit("mean", mean);
  const double most = largest_count(mean);
  require_holds_counts(result.dtype, most);
  // Boost refuses a mean of 0. Any other will do, since the counts are cut off at 0.
  const boost::random::poisson_distribution<int64_t, double> poisson(mean > 0 ? mean : 1);
  fill_with(context, rng, Distribution::poisson, most, result, [poisson](Substream& words) {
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
  // Setting up takes longer than a draw, so the usual counts share theirs.
  std::array<std::optional<Binomial>, 2 * static_cast<size_t>(kLargestInvertedMean)> thinners;
  const int64_t prepared =
      coarse != probability ? std::min<int64_t>(std::ssize(thinners), result.size()) : 0;
  for (int64_t count = 0; count < prepared; ++count)
    thinners[count].emplace(count, probability / coarse);
  fill_with(context, rng, Distribution::binomial, most, result, [&](Substream& words) {
    int64_t count = binomial(words);
    if (coarse != probability) {
      const bool is_prepared = count >= 0 && count < prepared;
      count = is_prepared ? thinners[count].value()(words)
                          : Binomial(count, probability / coarse)(words);
    }
    // Rounding can take an inversion one step past the last count.
    return static_cast<double>(std::max<int64_t>(count, 0));
  });
}

}  // namespace tensor
