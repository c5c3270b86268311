#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/in_place.h"
#include "random/parameters.h"

namespace tensor {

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

}  // namespace tensor
