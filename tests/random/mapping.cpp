// Every fill gives the documented bits, however it is run.

#include <criterion/criterion.h>

#include <string>

#include "random/draws.h"
#include "random/golden.h"
#include "random/indices.h"
#include "random/reference.h"
#include "random/substream.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;
using reference::Place;

namespace {

struct Mapping {
  tsr_dtype dtype;
  Fill fill;
  std::function<void(Place, std::byte*)> write_expected;
};

template <class T, class... Parameters>
Mapping mapping(Fill fill, T (*expected)(Place, Parameters...),
                std::type_identity_t<Parameters>... parameters) {
  return {kDType<T>, std::move(fill), [=](Place at, std::byte* to) {
            const T value = expected(at, parameters...);
            std::memcpy(to, &value, sizeof(value));
          }};
}

template <class T>
void add_floats(std::vector<Mapping>& all) {
  const double most = std::numeric_limits<T>::max();
  all.push_back(mapping(fill_of(tsr_fill_exponential, 0.3), reference::scaled_exponential<T>, 0.3));
  all.push_back(mapping(normal(0.1, 2.3), reference::normal<T>, 0.1, 2.3));
  for (const auto [low, high] : {std::array{-0.7, 0.1}, {-most, most}, {1, 1.000001}}) {
    all.push_back(mapping(uniform(low, high), reference::uniform<T>, low, high));
  }
  for (const auto [low, high] :
       {std::array{0.0, 2.0}, {-0.3, 0.9}, {1, 1.1}, {-kInfinity, -0.2}, {3, 3.2}}) {
    all.push_back(mapping(truncated(0.1, 0.7, low, high), reference::truncated_normal<T>, 0.1, 0.7,
                          low, high));
  }
  for (const auto [shape, scale] : {std::array{0.0, most},
                                    {1e-300, 1},
                                    {0.001, most / 60},
                                    {0.004, 1},
                                    {0.7, 1 / most},
                                    {1, 0.3},
                                    {1.01, 3},
                                    {0x1p40, 0.1}}) {
    all.push_back(
        mapping(fill_of(tsr_fill_gamma, shape, scale), reference::gamma<T>, shape, scale));
  }
  for (const auto [a, b] :
       {std::array{5e-324, 1e-323}, {0.002, 0.01}, {1e9, 0.5}, {1, 1.5}, {2, 5}}) {
    all.push_back(mapping(fill_of(tsr_fill_beta, a, b), reference::beta<T>, a, b));
  }
}

template <class T>
Mapping integers_of(int64_t low, int64_t high) {
  return mapping(integers(low, high, TSR_INCLUSIVE), reference::integer<T>, low, high);
}

template <class T>
Mapping bernoulli_of(double probability) {
  return mapping(fill_of(tsr_fill_bernoulli, probability), reference::bernoulli<T>, probability);
}

template <class T>
Mapping categorical_of(const std::vector<double>& weights) {
  return mapping(fill_of(tsr_fill_categorical, vector_of(weights)), reference::categorical<T>,
                 weights);
}

std::vector<Mapping> mappings() {
  std::vector<Mapping> all{integers_of<tensor::Bool>(0, 1),
                           integers_of<int8_t>(-128, 127),
                           integers_of<uint8_t>(7, 7),
                           integers_of<int16_t>(-300, 20'000),
                           integers_of<uint16_t>(1, 65'535),
                           integers_of<int32_t>(INT32_MIN, INT32_MAX),
                           integers_of<int32_t>(0, 99'999'999),
                           integers_of<uint32_t>(0, 3'000'000'000),
                           integers_of<int64_t>(-5, 5),
                           integers_of<int64_t>(-1, INT64_MAX),
                           integers_of<int64_t>(INT64_MIN, INT64_MAX),
                           integers_of<float>(-(1 << 24), 1 << 24),
                           integers_of<double>(-9, 9),
                           integers_of<double>(-(1LL << 53), 1LL << 53),
                           mapping(integers(5, -1, TSR_UNSIGNED_BOUNDS),
                                   reference::integer<uint64_t>, 5, UINT64_MAX - 1),
                           bernoulli_of<uint8_t>(0.3),
                           bernoulli_of<double>(0.9),
                           categorical_of<int8_t>({0, 1, 0, 0, 0, 1e-3, 0, 2.5, 1, 0}),
                           categorical_of<uint64_t>({1e308, 1.7e308, 3e307})};
  add_floats<float>(all);
  add_floats<double>(all);
  return all;
}

Tensor expected_values(const Mapping& mapping, Place start, const Shape& shape) {
  Tensor expected = zeros(mapping.dtype, shape);
  for (int64_t i = 0; i < tsr_size(expected); ++i) {
    mapping.write_expected({start.seed, start.stream, start.position + i}, address_of(expected, i));
  }
  return expected;
}

void check(const Mapping& mapping, tsr_context* context, Place start, tsr_tensor* result,
           const tsr_tensor* expected) {
  const auto rng = generator(start.seed, start.stream, start.position);
  ok(mapping.fill(context, rng, result));
  expect_same(result, expected, "from position " + std::to_string(start.position));
  cr_assert(tsr_rng_position(rng) == start.position + tsr_size(result));
}

void check_every_isa(const Mapping& mapping, Place start, const Shape& shape, int32_t threads = 1) {
  const Tensor expected = expected_values(mapping, start, shape);
  for (const auto isa : isas()) {
    check(mapping, context_for(isa, threads), start, zeros(mapping.dtype, shape), expected);
  }
}

}  // namespace

Test(mapping, every_start_and_length_in_a_group_matches_the_reference) {
  for (const Mapping& mapping : mappings()) {
    for (int64_t size = 0; size <= 66; ++size) {
      check_every_isa(mapping, {3, 4, 0}, {size});
      check_every_isa(mapping, {3, 4, static_cast<uint64_t>(480 + size)}, {1 + size * 7 % 40});
    }
  }
}

Test(mapping, counters_carry_and_reach_the_last_position) {
  for (const Mapping& mapping : mappings()) {
    for (const uint64_t end : {1ULL << 32, 1ULL << 33, 1ULL << 34, 1ULL << 63}) {
      check_every_isa(mapping, {UINT64_MAX, 1ULL << 40, end - 75}, {150});
    }
    check_every_isa(mapping, {0, UINT64_MAX, UINT64_MAX - 600}, {600});
  }
}

Test(mapping, strides_do_not_change_values) {
  Samples samples(1);
  for (const Mapping& mapping : mappings()) {
    for (int round = 0; round < 8; ++round) {
      const Shape shape = samples.shape(2000);
      const Place start{5, 6, static_cast<uint64_t>(samples.integer(0, 1000))};
      check(mapping, context_for(samples.pick(isas())), start,
            samples.scattered(zeros(mapping.dtype, shape)), expected_values(mapping, start, shape));
    }
  }
}

Test(mapping, threads_do_not_change_values) {
  Samples samples(2);
  const Context threaded = context_for(tensor::best_isa(), 3);
  for (const Mapping& mapping : mappings()) {
    const Shape shape{257, 311};
    const Tensor expected = expected_values(mapping, {7, 8, 9}, shape);
    check(mapping, threaded, {7, 8, 9}, zeros(mapping.dtype, shape), expected);
    check(mapping, threaded, {7, 8, 9}, samples.scattered(zeros(mapping.dtype, shape)), expected);
  }
}

Test(mapping, a_fill_writes_nothing_outside_its_view) {
  for (const Mapping& mapping : mappings()) {
    for (const int64_t size : {1, 32, 33, 1024}) {
      const Tensor whole = zeros(mapping.dtype, {size + 128});
      ok(mapping.fill(nullptr, generator(), make(tsr_slice, whole, 0, 64, 64 + size, 1)));
      expect_same(make(tsr_slice, whole, 0, 0, 64, 1), zeros(mapping.dtype, {64}));
      expect_same(make(tsr_slice, whole, 0, 64 + size, 128 + size, 1), zeros(mapping.dtype, {64}));
    }
  }
}

Test(mapping, a_bernoulli_tie_is_settled_by_the_next_digits) {
  const Place at{1, 2, 700};
  double probability = 0;
  for (uint32_t attempt = 0; attempt < 3; ++attempt) {
    const int exponent = -16 * static_cast<int>(attempt + 1);
    probability += std::ldexp(reference::draw<uint16_t>(at, 6, TSR_UINT8, attempt), exponent);
  }
  // The first three digits of both tie, and the fourth lies on either side of the draw's.
  for (const auto& [tail, outcome] : {std::pair(0.0, 0), std::pair(0x1p-48 - 0x1p-53, 1)}) {
    const Mapping tied = bernoulli_of<uint8_t>(probability + tail);
    cr_assert(draw<uint8_t>(tied.fill, 1, generator(1, 2, 700))[0] == outcome);
    check_every_isa(tied, {1, 2, 600}, {200});
  }
}

Test(mapping, each_lane_of_a_permutation_is_the_documented_shuffle) {
  Samples samples(3);
  const Context threaded = context_for(tensor::best_isa(), 3);
  for (const auto& [dtype, shape] :
       std::vector<std::pair<tsr_dtype, Shape>>{{TSR_INT8, {3, 2, 128}},
                                                {TSR_UINT8, {256}},
                                                {TSR_INT16, {70, 1001}},
                                                {TSR_UINT32, {700, 1}},
                                                {TSR_INT32, {40'000}},
                                                {TSR_INT64, {5, 7, 33}},
                                                {TSR_INT64, {4, 0}},
                                                {TSR_UINT64, {0, 4}}}) {
    const Place start{5, 6, 1001};
    std::vector<int64_t> lanes;
    while (count(lanes) < tsr_size(zeros(dtype, shape))) {
      const auto lane =
          reference::permutation({5, 6, start.position + lanes.size()}, dtype, shape.back());
      lanes.insert(lanes.end(), lane.begin(), lane.end());
    }
    const Tensor expected = make(tsr_cast, nullptr, tensor_of(shape, lanes), dtype);
    const Mapping permutation{dtype, fill_of(tsr_fill_permutation)};
    check(permutation, threaded, start, samples.scattered(zeros(dtype, shape)), expected);
    for (const auto isa : isas())
      check(permutation, context_for(isa), start, zeros(dtype, shape), expected);
  }
}

Test(mapping, a_bounded_index_redraws_the_words_that_would_bias_it) {
  // 2^64 leaves 1 over when divided by 3, so of all words only 0 is rejected.
  const auto zero_until_the_third = [](uint32_t attempt) { return attempt < 3 ? 0 : UINT64_MAX; };
  cr_assert(tensor::uniform_below(3, 0, zero_until_the_third) == 2);
  cr_assert(tensor::uniform_below(3, UINT64_MAX / 3 + 1, zero_until_the_third) == 1);
  cr_assert(tensor::uniform_below(4, 0, zero_until_the_third) == 0);
}

Test(mapping, a_substream_reads_its_attempts_in_order_past_those_drawn_ahead) {
  const auto rng = tensor::Rng::create(tensor::Context::default_context().heap(), 3, 4);
  const tensor::Source<16> source(tensor::best_isa(), *rng, tensor::Distribution::poisson,
                                  tensor::DType::float32);
  const auto eager = std::make_unique<tensor::EagerDraws>();
  for (uint32_t ahead = 0; ahead < tensor::kEagerAttempts; ++ahead) {
    source.draw({64, 32, {0, 32}}, (*eager)[ahead].data(), ahead);
  }
  tensor::Substream words(source, *eager, 64, 5);
  for (uint32_t attempt = 0; attempt < 9; ++attempt) {
    for (const uint64_t word :
         reference::draw<tensor::WordPair>({3, 4, 69}, 11, TSR_FLOAT32, attempt)) {
      cr_assert(words() == word / 2);
    }
  }
}

Test(mapping, boosts_values_depend_on_their_position_alone) {
  Samples samples(4);
  for (const Fill& fill : {fill_of(tsr_fill_poisson, 40), fill_of(tsr_fill_binomial, 300, 0.4),
                           fill_of(tsr_fill_binomial, 1 << 30, 3e-9)}) {
    const std::vector<double> whole = draw<double>(fill, 3000, generator(7, 8));
    const Tensor expected =
        tensor_of<double>({37, 60}, {whole.begin() + 499, whole.begin() + 499 + 2220});
    for (const auto isa : isas()) {
      check({TSR_FLOAT64, fill}, context_for(isa, 3), {7, 8, 499},
            samples.scattered(zeros(TSR_FLOAT64, {37, 60})), expected);
    }
  }
}

Test(mapping, hashes_are_the_golden_ones) {
  for (const auto isa : isas()) {
    for (const golden::Case& known : golden::kCases) {
      const Tensor result = zeros(known.dtype, {golden::kCount});
      ok(known.fill(context_for(isa), generator(golden::kSeed, golden::kStream, golden::kPosition),
                    result));
      const uint64_t hash =
          golden::hash(tsr_data(result), golden::kCount * tsr_dtype_size(known.dtype));
      cr_expect(hash == known.hash, "0x%jX became 0x%016jX", known.hash, hash);
    }
  }
}

Test(mapping, the_first_values_of_seed_42_are_the_golden_ones) {
  cr_expect(draw<float>(normal(), 3, generator(42)) ==
            std::vector<float>({1.4272459F, 1.2722334F, -0.1975698F}));
  cr_expect(draw<double>(normal(), 2, generator(42)) ==
            std::vector<double>({1.1508338127228268, -0.7329690889688716}));
  cr_expect(draw<double>(uniform(), 2, generator(42)) ==
            std::vector<double>({0.19574190336656572, 0.6143809550922923}));
  cr_expect(draw<int32_t>(integers(0, 1000), 4, generator(42)) ==
            std::vector<int32_t>({559, 195, 595, 645}));
}
