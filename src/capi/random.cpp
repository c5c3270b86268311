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
