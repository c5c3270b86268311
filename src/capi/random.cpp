#include "capi/boundary.h"
#include "random/fills.h"
#include "random/rng.h"

using namespace tensor;
using namespace tensor::capi;

tsr_error* tsr_rng_create(tsr_context* context, uint64_t seed, uint64_t stream, tsr_rng** out) {
  return produce_handle(out, [&] { return Rng::create(unwrap(context).heap(), seed, stream); });
}

tsr_error* tsr_rng_seek(tsr_rng* rng, uint64_t position) {
  return guard([&] { unwrap(rng, "rng").seek(position); });
}

uint64_t tsr_rng_position(const tsr_rng* rng) {
  return rng != nullptr ? object_of(rng)->position() : 0;
}

void tsr_rng_release(tsr_rng* rng) { release(rng); }

tsr_error* tsr_fill_normal(tsr_context* context, tsr_rng* rng, double mean, double stddev,
                           tsr_tensor* result) {
  return perform([&] {
    fill_normal(unwrap(context), unwrap(rng, "rng"), mean, stddev, unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_multivariate_normal(tsr_context* context, tsr_rng* rng, const tsr_tensor* mean,
                                        const tsr_tensor* covariance, tsr_tensor* result) {
  return perform([&] {
    fill_multivariate_normal(unwrap(context), unwrap(rng, "rng"), unwrap(mean, "mean"),
                             unwrap(covariance, "covariance"), unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_truncated_normal(tsr_context* context, tsr_rng* rng, double mean, double stddev,
                                     double low, double high, tsr_tensor* result) {
  return perform([&] {
    fill_truncated_normal(unwrap(context), unwrap(rng, "rng"), mean, stddev, low, high,
                          unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_uniform(tsr_context* context, tsr_rng* rng, double low, double high,
                            tsr_tensor* result) {
  return perform([&] {
    fill_uniform(unwrap(context), unwrap(rng, "rng"), low, high, unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_integers(tsr_context* context, tsr_rng* rng, int64_t low, int64_t high,
                             uint32_t flags, tsr_tensor* result) {
  return perform([&] {
    fill_integers(unwrap(context), unwrap(rng, "rng"), low, high, flags, unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_exponential(tsr_context* context, tsr_rng* rng, double scale,
                                tsr_tensor* result) {
  return perform([&] {
    fill_exponential(unwrap(context), unwrap(rng, "rng"), scale, unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_bernoulli(tsr_context* context, tsr_rng* rng, double probability,
                              tsr_tensor* result) {
  return perform([&] {
    fill_bernoulli(unwrap(context), unwrap(rng, "rng"), probability, unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_categorical(tsr_context* context, tsr_rng* rng, const tsr_tensor* weights,
                                tsr_tensor* result) {
  return perform([&] {
    fill_categorical(unwrap(context), unwrap(rng, "rng"), unwrap(weights, "weights"),
                     unwrap(result, "result"));
  });
}

tsr_error* tsr_fill_permutation(tsr_context* context, tsr_rng* rng, tsr_tensor* result) {
  return perform(
      [&] { fill_permutation(unwrap(context), unwrap(rng, "rng"), unwrap(result, "result")); });
}

tsr_error* tsr_fill_gamma(tsr_context* context, tsr_rng* rng, double k, double scale,
                          tsr_tensor* result) {
  return perform(
      [&] { fill_gamma(unwrap(context), unwrap(rng, "rng"), k, scale, unwrap(result, "result")); });
}

tsr_error* tsr_fill_beta(tsr_context* context, tsr_rng* rng, double a, double b,
                         tsr_tensor* result) {
  return perform(
      [&] { fill_beta(unwrap(context), unwrap(rng, "rng"), a, b, unwrap(result, "result")); });
}

tsr_error* tsr_fill_poisson(tsr_context* context, tsr_rng* rng, double mean, tsr_tensor* result) {
  return perform(
      [&] { fill_poisson(unwrap(context), unwrap(rng, "rng"), mean, unwrap(result, "result")); });
}

tsr_error* tsr_fill_binomial(tsr_context* context, tsr_rng* rng, int64_t trials, double probability,
                             tsr_tensor* result) {
  return perform([&] {
    fill_binomial(unwrap(context), unwrap(rng, "rng"), trials, probability,
                  unwrap(result, "result"));
  });
}
