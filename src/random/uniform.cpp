#include <cmath>
#include <limits>

#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/in_place.h"
#include "random/parameters.h"

namespace tensor {
namespace {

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

}  // namespace tensor
