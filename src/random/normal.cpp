#include "kernels/random/distributions.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {
namespace {

template <class T>
class NormalSampler final : public Sampler {
 public:
  NormalSampler(Isa isa, const Rng& rng, kernels::Affine<T> map)
      : Sampler(kNanosecondsPerByte * sizeof(T)),
        source_(isa, rng, Distribution::normal, dtype_of<T>()),
        kernels_(kernels::float_kernels<T>(isa)),
        map_(map) {}

  void sample(const Positions& positions, void* values, void* /*workspace*/) const override {
    source_.draw(positions, values);
    kernels_.normal(map_, static_cast<T*>(values), positions.count);
  }

 private:
  static constexpr double kNanosecondsPerByte = 0.25;

  Source<sizeof(T)> source_;
  kernels::FloatKernels<T> kernels_;
  kernels::Affine<T> map_;
};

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
    fill_tiles(context, rng, NormalSampler<T>(context.isa(), rng, map), result);
  });
}

}  // namespace tensor
