#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/in_place.h"
#include "random/parameters.h"

namespace tensor {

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
