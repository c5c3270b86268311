// The uniform, normal and exponential distributions, which need no rejection.

#include <cmath>
#include <cstddef>
#include <limits>

#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {
namespace {

// A distribution that never rejects: words are drawn where the values go, and a kernel turns them.
template <class T, class Plan>
class InPlaceSampler final : public Sampler {
 public:
  using Kernel = void (*)(const Plan& plan, T* values, size_t count);

  InPlaceSampler(Isa isa, const Rng& rng, Distribution distribution, Kernel kernel,
                 const Plan& plan)
      : Sampler(kNanosecondsPerByte * sizeof(T)),
        source_(isa, rng, distribution, dtype_of<T>()),
        kernel_(kernel),
        plan_(plan) {}

  void sample(const Positions& positions, void* values, void* /*workspace*/) const override {
    source_.draw(positions, values);
    kernel_(plan_, static_cast<T*>(values), positions.count);
  }

 private:
  static constexpr double kNanosecondsPerByte = 0.25;

  Source<sizeof(T)> source_;
  Kernel kernel_;
  Plan plan_;
};

template <class T>
kernels::UniformPlan<T> plan_uniform(double low, double high) {
  if (std::max(-low, high) > std::numeric_limits<T>::max()) {
    fail(TSR_OUT_OF_RANGE, "the range [", low, ", ", high, ") does not fit ", dtype_of<T>());
  }
  const T first = rounded_up<T>(low);
  const T end = rounded_up<T>(high);
  if (first == end) {
    fail(TSR_INVALID_ARGUMENT, "the range [", low, ", ", high, ") holds no ", dtype_of<T>(),
         " value");
  }
  const T factor = std::isfinite(end - first) ? 1 : 2;
  return {{first / factor, end / factor - first / factor}, factor, next_below(end)};
}

}  // namespace

void fill_normal(Context& context, Rng& rng, double mean, double stddev, Tensor& result) {
  require_normal_parameters(mean, stddev);
  with_float_type(result.dtype, [&]<class T>(T) {
    const kernels::Affine<T> map{static_cast<T>(mean), static_cast<T>(stddev)};
    constexpr T kReach = kernels::kNormalReach<T>;
    if (!stays_finite(map, -kReach, kReach)) {
      fail(TSR_OUT_OF_RANGE, "mean ", mean, " and stddev ", stddev, " would overflow ",
           result.dtype, ", where values reach ", kReach, " standard deviations");
    }
    const Isa isa = context.isa();
    const InPlaceSampler sampler(isa, rng, Distribution::normal,
                                 kernels::float_kernels<T>(isa).normal, map);
    fill_tiles(context, rng, sampler, result);
  });
}

void fill_uniform(Context& context, Rng& rng, double low, double high, Tensor& result) {
  require_finite("low", low);
  require_finite("high", high);
  if (low >= high) fail(TSR_INVALID_ARGUMENT, "the range [", low, ", ", high, ") is empty");
  with_float_type(result.dtype, [&]<class T>(T) {
    const Isa isa = context.isa();
    const InPlaceSampler sampler(isa, rng, Distribution::uniform,
                                 kernels::float_kernels<T>(isa).uniform,
                                 plan_uniform<T>(low, high));
    fill_tiles(context, rng, sampler, result);
  });
}

void fill_exponential(Context& context, Rng& rng, double scale, Tensor& result) {
  require_not_negative("scale", scale);
  with_float_type(result.dtype, [&]<class T>(T) {
    const kernels::Affine<T> map{0, static_cast<T>(scale)};
    constexpr T kReach = kernels::kExponentialReach<T>;
    if (!stays_finite(map, T{0}, kReach)) {
      fail(TSR_OUT_OF_RANGE, "scale ", scale, " would overflow ", result.dtype,
           ", where values reach ", kReach, " times the scale");
    }
    const Isa isa = context.isa();
    const InPlaceSampler sampler(isa, rng, Distribution::exponential,
                                 kernels::float_kernels<T>(isa).exponential, map);
    fill_tiles(context, rng, sampler, result);
  });
}

}  // namespace tensor
