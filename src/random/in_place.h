#pragma once

#include <cstddef>

#include "random/source.h"
#include "random/tiles.h"

namespace tensor {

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

}  // namespace tensor
