// The kernels, on words that no seed is known to give.

#include <criterion/criterion.h>

#include <random>

#include "kernels/random/distributions.h"
#include "kernels/random/gamma.h"
#include "kernels/random/philox.h"
#include "random/reference.h"
#include "support/exact.h"
#include "support/isas.h"

using namespace tensor::kernels;

namespace {

struct KnownAnswer {
  PhiloxKey key;
  PhiloxBlock counter;
  PhiloxBlock block;
};

// As published with Random123.
constexpr std::array<KnownAnswer, 3> kKnownAnswers{{
    {{0, 0}, {0, 0, 0, 0}, {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}},
    {{~0U, ~0U}, {~0U, ~0U, ~0U, ~0U}, {0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD}},
    {{0xA4093822, 0x299F31D0},
     {0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344},
     {0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1}},
}};

// The two normals that a kernel makes of a pair of words.
template <class T>
std::array<T, 2> normals_of(tensor::Isa isa, WordOf<T> v, WordOf<T> w) {
  std::array<T, kRandomGroup> group{};
  std::memcpy(&group[3], &v, sizeof(v));
  std::memcpy(&group[19], &w, sizeof(w));
  float_kernels<T>(isa).normal({0, 1}, group.data(), group.size());
  return {group[3], group[19]};
}

template <class T>
std::array<long double, 2> exact_normals(WordOf<T> v, WordOf<T> w) {
  const long double step = std::ldexp(1.0L, -reference::kBits<T>);
  const long double u = (v + 0.5L) * step;
  const long double logarithm = u < 0.5L ? std::log(u) : std::log1p(-(~v + 0.5L) * step);
  const long double radius = std::sqrt(-2 * logarithm) * (w % 2 == 1 ? -1 : 1);
  const auto centred = static_cast<std::make_signed_t<WordOf<T>>>(w / 4 * 4 + 2);
  const long double angle = centred * step * test::kExactPi / 2;
  const std::array point{radius * std::cos(angle), radius * std::sin(angle)};
  return w % 4 >= 2 ? std::array{point[1], point[0]} : point;
}

// Half of the words have a long run of leading zeros or ones.
template <class Word>
Word awkward_word(std::mt19937_64& engine) {
  const auto word = static_cast<Word>(engine());
  if (engine() % 2 == 0) return word;
  const Word small = word >> (engine() % (8 * sizeof(Word)));
  return engine() % 2 == 0 ? small : ~small;
}

template <class T>
void check_accuracy() {
  std::mt19937_64 engine(1);
  long double worst = 0;
  int64_t differences = 0;
  for (int round = 0; round < 100'000; ++round) {
    const auto v = awkward_word<WordOf<T>>(engine);
    const auto w = awkward_word<WordOf<T>>(engine);
    const auto [x, y] = reference::pair<T>(v, w);
    for (const auto isa : test::isas()) differences += normals_of<T>(isa, v, w) != std::array{x, y};
    const auto exact = exact_normals<T>(v, w);
    for (const auto& [got, wanted] : {std::pair(x, exact[0]), std::pair(y, exact[1])}) {
      const int ulp_exponent = std::ilogb(wanted) + 1 - std::numeric_limits<T>::digits;
      worst = std::max(worst, std::ldexp(std::abs(got - wanted), -ulp_exponent));
    }
  }
  cr_assert(differences == 0);
  cr_assert(worst < 5, "off by %Lg ulp", worst);
}

template <class T>
void check_reach(T at_least) {
  for (const auto isa : test::isas()) {
    const T furthest = normals_of<T>(isa, 0, 0)[0];
    cr_assert(furthest > at_least && furthest < kNormalReach<T>);
  }
  cr_assert(reference::exponential<T>(0) < kExponentialReach<T>);
}

// The largest error of x * 2^-h in units of the last place, but for subnormal results.
template <class T>
long double worst_shrinking() {
  std::mt19937_64 engine(2);
  constexpr T kRate = 5;
  long double worst = 0;
  for (int round = 0; round < 1000; ++round) {
    std::array<WordOf<T>, kRandomGroup> words;
    std::array<T, kRandomGroup> ones;
    std::array<T, kRandomGroup> values;
    for (auto& word : words) word = awkward_word<WordOf<T>>(engine);
    ones.fill(1);
    for (const auto isa : test::isas()) {
      gamma_kernels<T>(isa).gamma({1, 0, kRate, 1}, ones.data(), words.data(), kRandomGroup,
                                  values.data());
      for (size_t i = 0; i < kRandomGroup; ++i) {
        const long double exact = std::exp2l(-kRate * reference::exponential<T>(words[i]));
        const int ulp_exponent = std::ilogb(exact) + 1 - std::numeric_limits<T>::digits;
        worst = std::max(worst, std::ldexp(std::abs(values[i] - exact), -ulp_exponent));
      }
    }
  }
  return worst;
}

// Each proposal meets a word just either side of its exact chance, wherever that is clear of 0
// and 1.
template <class T>
void check_acceptance(long double d, long double margin) {
  const CubePlan<T> plan{static_cast<T>(1 / std::sqrt(9 * d)), static_cast<T>(1 / (108 * d)),
                         static_cast<T>(3 * d)};
  for (int eighths = -54; eighths <= 54; ++eighths) {
    const T z = static_cast<T>(eighths) / 8;
    const long double v = std::pow(1 + z / std::sqrt(9 * d), 3);
    const long double chance = v > 0 ? std::exp(z * z / 2 + d * (1 - v + std::log(v))) : 0;
    for (const long double u : {chance * (1 - margin), std::max(chance * (1 + margin), 1e-4L)}) {
      if (u < 1e-4L || u >= 1) continue;
      const std::array<T, kRandomGroup> normals{z};
      const std::array<WordOf<T>, kRandomGroup> words{
          static_cast<WordOf<T>>(std::ldexp(u, reference::kBits<T>))};
      for (const auto isa : test::isas()) {
        std::array<T, kRandomGroup> cubes;
        uint64_t rejected = 0;
        gamma_kernels<T>(isa).test(plan, normals.data(), words.data(), 1, cubes.data(), &rejected);
        cr_assert((rejected % 2 == 1) == (u > chance), "d = %Lg, z = %g", d, double{z});
      }
    }
  }
}

}  // namespace

Test(kernels, philox_matches_its_published_answers) {
  for (const KnownAnswer& known : kKnownAnswers) {
    cr_assert(philox(known.key, known.counter) == known.block);
    for (const auto isa : test::isas()) {
      std::array<PhiloxBlock, 2> blocks{};
      philox_kernels(isa).consecutive(known.key, known.counter, 1, blocks.data());
      cr_assert(blocks[0] == known.block && blocks[1] == PhiloxBlock{});
      const std::array<uint32_t, kPhiloxBatch> offsets{1, 0};
      philox_kernels(isa).listed(known.key, known.counter, offsets.data(), 2, blocks.data());
      cr_assert(blocks[1] == known.block);
    }
  }
}

Test(kernels, normals_are_within_five_ulp_of_the_exact_transform) {
  check_accuracy<float>();
  check_accuracy<double>();
}

Test(kernels, the_furthest_normal_is_finite_and_beyond_six_deviations) {
  check_reach<float>(6.76F);
  check_reach<double>(9.49);
}

Test(kernels, gamma_values_shrink_to_within_two_ulp) {
  cr_assert(worst_shrinking<float>() < 2);
  cr_assert(worst_shrinking<double>() < 2);
}

Test(kernels, gamma_proposals_are_accepted_with_their_exact_chance) {
  for (const long double d : {2.0L / 3, 2.2L, 40.0L, 5000.0L}) {
    check_acceptance<float>(d, 2e-4);
    check_acceptance<double>(d, 1e-12);
  }
}

Test(kernels, integers_reject_exactly_the_words_left_over) {
  // With three choices one word is left over, and that word is 0.
  for (const auto isa : test::isas()) {
    const std::array<uint32_t, kRandomGroup> words{1, 0, 0x55555555, 0x55555556, 0xAAAAAAAB, ~0U};
    std::array<uint32_t, kRandomGroup> offsets{};
    uint64_t rejected = 0;
    integer_kernels<uint32_t>(isa, tensor::DType::int32)
        .offsets({2, 1}, words.data(), 6, offsets.data(), &rejected);
    cr_assert((rejected & 0x3F) == 2);
    cr_assert((offsets == std::array<uint32_t, kRandomGroup>{0, 0, 0, 1, 2, 2}));
  }
}
