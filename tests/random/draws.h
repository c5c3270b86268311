#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "support/calls.h"

namespace test {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A fill with its parameters bound.
using Fill = std::function<tsr_error*(tsr_context*, tsr_rng*, tsr_tensor*)>;

inline Fill normal(double mean = 0, double stddev = 1) {
  return [=](tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
    return tsr_fill_normal(context, rng, mean, stddev, result);
  };
}

inline Fill truncated(double mean, double stddev, double low, double high) {
  return [=](tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
    return tsr_fill_truncated_normal(context, rng, mean, stddev, low, high, result);
  };
}

inline Fill uniform(double low = 0, double high = 1) {
  return [=](tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
    return tsr_fill_uniform(context, rng, low, high, result);
  };
}

inline Fill integers(int64_t low, int64_t high, uint32_t flags = 0) {
  return [=](tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
    return tsr_fill_integers(context, rng, low, high, flags, result);
  };
}

template <class Function, class... Parameters>
Fill fill_of(Function function, const Parameters&... parameters) {
  return [=](tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
    return function(context, rng, parameters..., result);
  };
}

inline Owned<tsr_rng> generator(uint64_t seed = 1, uint64_t stream = 0, uint64_t position = 0) {
  Owned<tsr_rng> rng = make<tsr_rng>(tsr_rng_create, nullptr, seed, stream);
  ok(tsr_rng_seek(rng, position));
  return rng;
}

template <class T>
std::vector<T> draw(const Fill& fill, int64_t size, tsr_rng* rng = generator()) {
  const Tensor result = zeros(kDType<T>, {size});
  ok(fill(nullptr, rng, result));
  const T* values = static_cast<const T*>(tsr_data(result));
  return {values, values + size};
}

}  // namespace test
