// Rejection from a normal, uniform or exponential proposal, after Robert, "Simulation of truncated
// normal variables". The one chosen is always accepted at least 49 times in 100.

#include <algorithm>
#include <cmath>
#include <new>

#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/rejection.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {
namespace {

using kernels::Proposal;
using kernels::TruncatedPlan;

// Both limits are part of the stored format. Around the mean, a normal proposal is accepted more
// often than a uniform one from a width of sqrt(2 pi) standard deviations on.
constexpr double kWidestUniformAtMean = 2.5;
// In a tail the exponential proposal overtakes it at about this many of its own mean lengths.
constexpr double kWidestUniformInTail = 1.25;

// Beyond this the exponential's rate equals the distance to rounding, whose square may overflow.
constexpr double kFarTail = 0x1p32;

// (to - from) / stddev, also where the difference overflows.
double deviations(double from, double to, double stddev) {
  const double difference = to - from;
  return std::isfinite(difference) ? difference / stddev : (to / 2 - from / 2) / stddev * 2;
}

// Values are measured from the bound nearest the mean, so a far tail keeps its precision.
TruncatedPlan<double> plan_tail(double mean, double stddev, double near, double far) {
  const double distance = std::abs(deviations(mean, near, stddev));
  const double width = std::abs(deviations(near, far, stddev));
  const double rate =
      distance < kFarTail ? (distance + std::sqrt(distance * distance + 4)) / 2 : distance;
  if (width * rate < kWidestUniformInTail) {
    return {Proposal::uniform, 0, 1, 0, distance * width, width * width / 2, {near, far - near}};
  }
  const double curvature = 1 / (rate * rate);
  return {Proposal::exponential,
          0,
          width * rate,
          curvature / 2,
          -curvature,
          curvature / 2,
          {near, std::copysign(stddev / rate, far - near)}};
}

TruncatedPlan<double> plan_proposal(double mean, double stddev, double low, double high) {
  if (stddev == 0 || low == high) {
    return {Proposal::uniform, 0, 1, 0, 0, 0, {std::clamp(mean, low, high), 0}};
  }
  if (low >= mean) return plan_tail(mean, stddev, low, high);
  if (high <= mean) return plan_tail(mean, stddev, high, low);
  const double start = deviations(mean, low, stddev);
  const double width = deviations(low, high, stddev);
  if (width < kWidestUniformAtMean) {
    return {Proposal::uniform, 0, 1, start * start / 2, start * width, width * width / 2,
            {low, high - low}};
  }
  return {Proposal::normal, start, deviations(mean, high, stddev), 0, 0, 0, {mean, stddev}};
}

template <class T>
TruncatedPlan<T> plan_truncated(double mean, double stddev, double low, double high) {
  const TruncatedPlan<double> exact = plan_proposal(mean, stddev, low, high);
  const auto round = [](double value) { return static_cast<T>(value); };
  const TruncatedPlan<T> plan{exact.proposal,
                              round(exact.least),
                              round(exact.most),
                              round(exact.constant),
                              round(exact.linear),
                              round(exact.quadratic),
                              {round(exact.map.origin), round(exact.map.scale)},
                              rounded_up<T>(low),
                              rounded_down<T>(high)};
  if (plan.first > plan.last) {
    fail(TSR_INVALID_ARGUMENT, "the range [", low, ", ", high, "] holds no finite ", dtype_of<T>(),
         " value");
  }
  const T widest =
      plan.proposal == Proposal::normal ? kernels::kNormalReach<T> : kernels::kExponentialReach<T>;
  if (!stays_finite(plan.map, std::max(plan.least, -widest), std::min(plan.most, widest))) {
    fail(TSR_OUT_OF_RANGE, "mean ", mean, " and stddev ", stddev, " in [", low, ", ", high,
         "] would overflow ", dtype_of<T>());
  }
  return plan;
}

template <class T>
class TruncatedSampler final : public Sampler {
 public:
  TruncatedSampler(Isa isa, const Rng& rng, const TruncatedPlan<T>& plan)
      : Sampler(kNanosecondsPerByte * sizeof(T), sizeof(Workspace)),
        source_(isa, rng, Distribution::truncated_normal, dtype_of<T>()),
        kernels_(kernels::float_kernels<T>(isa)),
        plan_(plan) {}

  void sample(const Positions& positions, void* values, void* workspace) const override {
    const auto attempt = [&](auto... arguments) { kernels_.truncated(plan_, arguments...); };
    (new (workspace) Workspace)->sample(source_, positions, attempt, static_cast<T*>(values));
  }

 private:
  using Workspace = Rejection<kernels::WordOf<T>, T>;
  static constexpr double kNanosecondsPerByte = 0.7;

  Source<2 * sizeof(T)> source_;
  kernels::FloatKernels<T> kernels_;
  TruncatedPlan<T> plan_;
};

}  // namespace

void fill_truncated_normal(Context& context, Rng& rng, double mean, double stddev, double low,
                           double high, Tensor& result) {
  require_normal_parameters(mean, stddev);
  if (!(low <= high)) fail(TSR_INVALID_ARGUMENT, "the range [", low, ", ", high, "] is empty");
  if (stddev == 0 && (mean < low || mean > high)) {
    fail(TSR_INVALID_ARGUMENT, "stddev is 0 and mean ", mean, " lies outside [", low, ", ", high,
         "]");
  }
  with_float_type(result.dtype, [&]<class T>(T) {
    const TruncatedSampler<T> sampler(context.isa(), rng,
                                      plan_truncated<T>(mean, stddev, low, high));
    fill_tiles(context, rng, sampler, result);
  });
}

}  // namespace tensor
