// A position's draws are the digits of a uniform number, which is compared with the probability
// digit by digit. The first nearly always decides, so the result is exact and costs 16 bits.

#include <algorithm>
#include <array>
#include <new>

#include "kernels/map.h"
#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/rejection.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {
namespace {

// Removes the leading digit of a fraction in base 2^16. That of 1 is always the highest.
uint16_t take_digit(double& fraction) {
  constexpr double kBase = 0x1p16;
  const auto digit = static_cast<uint16_t>(std::min(fraction * kBase, kBase - 1));
  fraction = fraction * kBase - digit;
  return digit;
}

class BernoulliSampler final : public Sampler {
 public:
  BernoulliSampler(Isa isa, const Rng& rng, DType dtype, double probability)
      : Sampler(kNanosecondsPerValue, sizeof(Workspace)),
        source_(isa, rng, Distribution::bernoulli, dtype),
        compare_(kernels::bernoulli_kernel(isa)),
        cast_(kernels::cast_kernel(isa, DType::uint8, dtype)),
        probability_(probability) {}

  void sample(const Positions& positions, void* values, void* workspace) const override {
    auto* work = new (workspace) Workspace;
    double rest = probability_;
    const auto attempt = [&](auto... arguments) { compare_(take_digit(rest), arguments...); };
    work->rejection.sample(source_, positions, attempt, work->outcomes.data());
    const auto* outcomes = reinterpret_cast<const std::byte*>(work->outcomes.data());
    cast_(&outcomes, static_cast<std::byte*>(values), static_cast<int64_t>(positions.count));
  }

 private:
  struct Workspace {
    Rejection<uint16_t, uint8_t> rejection;
    std::array<uint8_t, kRandomTile> outcomes;
  };
  static constexpr double kNanosecondsPerValue = 0.3;

  Source<sizeof(uint16_t)> source_;
  kernels::BernoulliKernel compare_;
  kernels::MapKernel cast_;
  double probability_;
};

}  // namespace

void fill_bernoulli(Context& context, Rng& rng, double probability, Tensor& result) {
  require_probability(probability);
  fill_tiles(context, rng, BernoulliSampler(context.isa(), rng, result.dtype, probability), result);
}

}  // namespace tensor
