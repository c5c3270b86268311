// What the fills refuse, and what they leave alone.

#include <criterion/criterion.h>

#include <cfenv>
#include <cmath>

#include "random/draws.h"
#include "support/counting_allocator.h"

using namespace test;

namespace {

std::vector<Fill> every_fill() {
  return {normal(0.1, 0.3),
          truncated(0, 1, -1, 2),
          uniform(0.1, 0.7),
          integers(0, 10),
          fill_of(tsr_fill_exponential, 0.3),
          fill_of(tsr_fill_gamma, 2.5, 0.3),
          fill_of(tsr_fill_beta, 0.1, 3),
          fill_of(tsr_fill_poisson, 30),
          fill_of(tsr_fill_binomial, 90, 0.3)};
}

void expect_refusal(const Fill& fill, tsr_dtype dtype, tsr_status status, std::string_view words,
                    uint64_t position = 7, int line = __builtin_LINE()) {
  const auto rng = generator(1, 0, position);
  const Tensor result = zeros(dtype, {40});
  refused(fill(nullptr, rng, result), status, words, __FILE__, line);
  expect_same(result, zeros(dtype, {40}));
  cr_assert(tsr_rng_position(rng) == position);
}

}  // namespace

Test(arguments, normals_refuse_bad_parameters) {
  expect_refusal(normal(NAN, 1), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "mean is nan");
  expect_refusal(normal(0, kInfinity), TSR_FLOAT64, TSR_INVALID_ARGUMENT, "stddev is inf");
  expect_refusal(normal(0, -1), TSR_FLOAT64, TSR_INVALID_ARGUMENT, "stddev is -1");
  expect_refusal(normal(1e39, 1), TSR_FLOAT32, TSR_OUT_OF_RANGE, "overflow float32");
  expect_refusal(normal(0, 6e37), TSR_FLOAT32, TSR_OUT_OF_RANGE, "overflow float32");
  expect_refusal(normal(-1e308, 1e307), TSR_FLOAT64, TSR_OUT_OF_RANGE, "overflow float64");
  cr_assert(std::isfinite(draw<float>(normal(0, 5e37), 1)[0]));
  cr_assert(draw<double>(normal(2.5, 0), 50) == std::vector<double>(50, 2.5));
}

Test(arguments, truncated_normals_refuse_bad_parameters) {
  expect_refusal(truncated(0, -1, 0, 1), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "stddev is -1");
  expect_refusal(truncated(0, 1, 2, 1), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "[2, 1] is empty");
  expect_refusal(truncated(0, 1, NAN, 1), TSR_FLOAT64, TSR_INVALID_ARGUMENT, "[nan, 1]");
  expect_refusal(truncated(0, 0, 1, 2), TSR_FLOAT64, TSR_INVALID_ARGUMENT, "lies outside [1, 2]");
  expect_refusal(truncated(0, 1, 0.1, 0.1), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "no finite float32");
  expect_refusal(truncated(0, 1, 1e39, kInfinity), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "no finite");
  expect_refusal(truncated(0, 1, kInfinity, kInfinity), TSR_FLOAT64, TSR_INVALID_ARGUMENT,
                 "no finite");
  expect_refusal(truncated(0, 1e38, 0, kInfinity), TSR_FLOAT32, TSR_OUT_OF_RANGE, "overflow");
}

Test(arguments, uniform_refuses_bad_ranges) {
  expect_refusal(uniform(1, 1), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "[1, 1) is empty");
  expect_refusal(uniform(NAN, 1), TSR_FLOAT32, TSR_INVALID_ARGUMENT, "low is nan");
  expect_refusal(uniform(0, kInfinity), TSR_FLOAT64, TSR_INVALID_ARGUMENT, "high is inf");
  expect_refusal(uniform(1 + 1e-9, 1 + 2e-9), TSR_FLOAT32, TSR_INVALID_ARGUMENT,
                 "no float32 value");
  expect_refusal(uniform(-1e39, 0), TSR_FLOAT32, TSR_OUT_OF_RANGE, "does not fit float32");
}

Test(arguments, integers_refuse_bad_ranges) {
  expect_refusal(integers(3, 3), TSR_INT32, TSR_INVALID_ARGUMENT, "[3, 3) is empty");
  expect_refusal(integers(4, 3, TSR_INCLUSIVE), TSR_INT32, TSR_INVALID_ARGUMENT, "[4, 3] is empty");
  expect_refusal(integers(0, INT64_MIN), TSR_INT64, TSR_INVALID_ARGUMENT, "is empty");
  expect_refusal(integers(-1, 0, TSR_UNSIGNED_BOUNDS), TSR_UINT64, TSR_INVALID_ARGUMENT,
                 "is empty");
  expect_refusal(integers(0, 1, 4), TSR_INT32, TSR_INVALID_ARGUMENT, "flag");
  expect_refusal(integers(0, 3), TSR_BOOL, TSR_OUT_OF_RANGE, "[0, 1]");
  expect_refusal(integers(0, 128, TSR_INCLUSIVE), TSR_INT8, TSR_OUT_OF_RANGE, "[-128, 127]");
  expect_refusal(integers(-1, 5), TSR_UINT64, TSR_OUT_OF_RANGE, "does not fit uint64");
  expect_refusal(integers(0, -1, TSR_UNSIGNED_BOUNDS), TSR_INT64, TSR_OUT_OF_RANGE,
                 "18446744073709551615");
  expect_refusal(integers(0, (1 << 24) + 2), TSR_FLOAT32, TSR_OUT_OF_RANGE, "16777216]");
  expect_refusal(integers(-(1LL << 53) - 1, 0), TSR_FLOAT64, TSR_OUT_OF_RANGE, "float64");
}

Test(arguments, other_dtypes_are_refused) {
  expect_refusal(normal(), TSR_INT32, TSR_UNSUPPORTED_DTYPE, "result is int32");
  for (const Fill& fill : every_fill()) {
    expect_refusal(fill, TSR_FLOAT16, TSR_UNSUPPORTED_DTYPE, "result is float16");
    expect_refusal(fill, TSR_COMPLEX64, TSR_UNSUPPORTED_DTYPE, "result is complex64");
  }
}

Test(arguments, the_position_never_wraps) {
  for (const Fill& fill : every_fill()) {
    expect_refusal(fill, TSR_FLOAT32, TSR_LIMIT_EXCEEDED, "past 2^64 - 1", UINT64_MAX - 39);
  }
}

Test(arguments, null_handles_and_broadcast_results_are_refused) {
  const Tensor one = zeros(TSR_FLOAT32, {1});
  const Shape shape{5};
  for (const Fill& fill : every_fill()) {
    refused(fill(nullptr, nullptr, one), TSR_INVALID_ARGUMENT, "rng is NULL");
    refused(fill(nullptr, generator(), nullptr), TSR_INVALID_ARGUMENT, "result is NULL");
    refused(fill(nullptr, generator(), make(tsr_broadcast_to, one, 1, shape.data())),
            TSR_NOT_WRITABLE);
  }
  refused(tsr_rng_seek(nullptr, 0), TSR_INVALID_ARGUMENT, "rng is NULL");
  refused(tsr_rng_create(nullptr, 0, 0, nullptr), TSR_INVALID_ARGUMENT, "out is NULL");
  cr_assert(tsr_rng_position(nullptr) == 0);
  tsr_rng_release(nullptr);
}

Test(arguments, running_out_of_memory_changes_nothing_and_warm_fills_allocate_nothing) {
  int64_t failures = 0;
  for (const Fill& fill : every_fill()) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    const auto rng = make<tsr_rng>(tsr_rng_create, context, 1, 0);
    const Tensor result = zeros(TSR_FLOAT64, {3000});
    failures += allocator.fail_each_allocation([&] { return fill(context, rng, result); },
                                               [&] {
                                                 cr_assert(tsr_rng_position(rng) == 0);
                                                 expect_same(result, zeros(TSR_FLOAT64, {3000}));
                                               });
    cr_assert(allocator.allocations_in([&] { ok(fill(context, rng, result)); }) == 0);
  }
  cr_assert(failures > 0);
}

Test(arguments, fills_of_integers_change_nothing_without_memory_or_positions) {
  const Tensor weights = vector_of(std::vector<float>(5000, 1));
  for (const Fill& fill : {fill_of(tsr_fill_bernoulli, 0.5), fill_of(tsr_fill_categorical, weights),
                           fill_of(tsr_fill_permutation)}) {
    expect_refusal(fill, TSR_INT32, TSR_LIMIT_EXCEEDED, "past 2^64 - 1", UINT64_MAX - 39);
    CountingAllocator allocator;
    const Context context = allocator.context();
    const auto rng = generator();
    const Tensor result = zeros(TSR_INT32, {3000});
    const auto unchanged = [&] {
      cr_assert(tsr_rng_position(rng) == 0);
      expect_same(result, zeros(TSR_INT32, {3000}));
    };
    cr_assert(
        allocator.fail_each_allocation([&] { return fill(context, rng, result); }, unchanged) > 0);
    cr_assert(allocator.allocations_in([&] { ok(fill(context, rng, result)); }) == 0);
  }
}

Test(arguments, a_generator_outlives_its_context) {
  CountingAllocator allocator;
  const auto rng = make<tsr_rng>(tsr_rng_create, allocator.context(), 1, 0);
  cr_assert(draw<float>(normal(), 9, rng) == draw<float>(normal(), 9));
}

Test(arguments, the_hosts_rounding_mode_does_not_change_values) {
  for (const Fill& fill : every_fill()) {
    const std::vector<float> expected = draw<float>(fill, 100);
    std::fesetround(FE_UPWARD);
    const std::vector<float> got = draw<float>(fill, 100);
    std::fesetround(FE_TONEAREST);
    cr_assert(got == expected);
  }
}
