#pragma once

#include <cstdint>

#include "core/tensor.h"
#include "random/rng.h"
#include "runtime/context.h"

namespace tensor {

// Each advances `rng` by the size of `result`, or throws and changes neither.
void fill_normal(Context& context, Rng& rng, double mean, double stddev, Tensor& result);
void fill_truncated_normal(Context& context, Rng& rng, double mean, double stddev, double low,
                           double high, Tensor& result);
void fill_multivariate_normal(Context& context, Rng& rng, const View& mean, const View& covariance,
                              Tensor& result);
void fill_uniform(Context& context, Rng& rng, double low, double high, Tensor& result);
void fill_integers(Context& context, Rng& rng, int64_t low, int64_t high, uint32_t flags,
                   Tensor& result);
void fill_exponential(Context& context, Rng& rng, double scale, Tensor& result);
void fill_bernoulli(Context& context, Rng& rng, double probability, Tensor& result);
void fill_categorical(Context& context, Rng& rng, const View& weights, Tensor& result);
void fill_permutation(Context& context, Rng& rng, Tensor& result);
void fill_gamma(Context& context, Rng& rng, double shape, double scale, Tensor& result);
void fill_beta(Context& context, Rng& rng, double a, double b, Tensor& result);
void fill_poisson(Context& context, Rng& rng, double mean, Tensor& result);
void fill_binomial(Context& context, Rng& rng, int64_t trials, double probability, Tensor& result);

}  // namespace tensor
