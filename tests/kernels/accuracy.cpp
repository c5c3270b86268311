// The real functions against the C library's most precise. Set TENSOR_ULP_SAMPLES for a denser
// sweep, and pass --verbose to see the largest errors.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/map.h"
#include "kernels/ulps.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;

namespace {

constexpr double kMostUlp = 4;
constexpr int64_t kBatch = 4096;

struct Function {
  int32_t op;
  const char* name;
  Trusted (*exact)(Trusted x, Trusted y);
};

// No exponential may overflow where the answer is a denormal.
Trusted sigmoid(Trusted x) {
  return x < 0 ? std::exp(x) / (1 + std::exp(x)) : 1 / (1 + std::exp(-x));
}

// Wine's log2 of -0 has the wrong sign.
Trusted binary_log(Trusted x) { return std::log2(x == 0 ? 0 : x); }

// musl's acosh gives a number for some negative ones.
Trusted area_cosine(Trusted x) { return x < 1 ? NAN : std::acosh(x); }

#define OF_ONE(op, expression)                                   \
  {                                                              \
    op, #op, [](Trusted x, Trusted /*y*/) { return expression; } \
  }
#define OF_TWO(op, expression)                               \
  {                                                          \
    op, #op, [](Trusted x, Trusted y) { return expression; } \
  }
constexpr Function kFunctions[] = {
    OF_ONE(TSR_EXP, std::exp(x)),        OF_ONE(TSR_EXPM1, std::expm1(x)),
    OF_ONE(TSR_SINH, std::sinh(x)),      OF_ONE(TSR_COSH, std::cosh(x)),
    OF_ONE(TSR_TANH, std::tanh(x)),      OF_ONE(TSR_SIGMOID, sigmoid(x)),
    OF_ONE(TSR_ERF, std::erf(x)),        OF_ONE(TSR_LOG, std::log(x)),
    OF_ONE(TSR_LOG2, binary_log(x)),     OF_ONE(TSR_LOG10, std::log10(x)),
    OF_ONE(TSR_LOG1P, std::log1p(x)),    OF_ONE(TSR_ASINH, std::asinh(x)),
    OF_ONE(TSR_ACOSH, area_cosine(x)),   OF_ONE(TSR_ATANH, std::atanh(x)),
    OF_ONE(TSR_SIN, std::sin(x)),        OF_ONE(TSR_COS, std::cos(x)),
    OF_ONE(TSR_TAN, std::tan(x)),        OF_ONE(TSR_ASIN, std::asin(x)),
    OF_ONE(TSR_ACOS, std::acos(x)),      OF_ONE(TSR_ATAN, std::atan(x)),
    OF_TWO(TSR_ATAN2, std::atan2(x, y)), OF_TWO(TSR_HYPOT, std::hypot(x, y)),
    OF_TWO(TSR_POW, std::pow(x, y)),     OF_ONE(TSR_ERFC, std::erfc(x))};

class Worst {
 public:
  explicit Worst(const Function& function) : function_(function) {}

  template <class T>
  void check(const std::vector<T>& x, const std::vector<T>& y) {
    std::vector<Exact> exact(x.size());
    for (size_t i = 0; i < x.size(); ++i) exact[i] = function_.exact(x[i], y[i]);
    for (const tensor::Isa isa : isas()) {
      const std::vector<T> got = evaluate(isa, function_.op, x, y);
      double& worst = errors_[static_cast<size_t>(isa)];
      for (size_t i = 0; i < x.size(); ++i) {
        const double error = ulp_error(got[i], exact[i]);
        if (error <= worst) continue;
        worst = error;
        cr_expect(error <= kMostUlp, "%s(%a, %a) on %s in %zu bytes is %a, not %La: %g ulp",
                  function_.name, x[i], y[i], isa_name(isa), sizeof(T), got[i], exact[i], error);
      }
    }
  }

  double on(tensor::Isa isa) const { return errors_[static_cast<size_t>(isa)]; }

 private:
  const Function& function_;
  std::array<double, 3> errors_{};
};

// One that keeps the answer in play: powers span the whole range, and legs are of similar size.
template <class T>
T partner(Samples& samples, int32_t op, T x) {
  if (op != TSR_POW) return static_cast<T>(x * samples.real(-3, 3));
  const double reach = 1.2 * std::numeric_limits<T>::max_exponent;
  const double exponent = samples.real(-reach, reach) / std::log2(std::abs(x));
  return static_cast<T>(x < 0 ? std::round(exponent) : exponent);
}

template <class T>
void sweep() {
  const int64_t total = ulp_samples();
  for (const Function& function : kFunctions) {
    Samples samples(function.op);
    Worst worst(function);
    std::vector<T> x(kBatch);
    std::vector<T> y(kBatch);
    for (int64_t done = 0; done < total; done += kBatch) {
      for (int64_t i = 0; i < kBatch; ++i) {
        x[i] = argument<T>(samples, done + i, total);
        if (function.op < TSR_ADD) continue;
        y[i] = samples.one_in(4) ? argument<T>(samples, samples.integer(0, total), total)
                                 : partner(samples, function.op, x[i]);
      }
      worst.check(x, y);
    }
    cr_log_info("%-12s float%zu: %.2f ulp, portable %.2f", function.name, 8 * sizeof(T),
                worst.on(tensor::best_isa()), worst.on(tensor::Isa::baseline));
  }
}

template <class T>
void check_edges() {
  using Limits = std::numeric_limits<T>;
  const T overflow = std::log(Limits::max());
  std::vector<T> edges{Limits::quiet_NaN(), Limits::signaling_NaN()};
  for (const T size : std::initializer_list<T>{0,
                                               Limits::denorm_min(),
                                               Limits::min(),
                                               Limits::epsilon(),
                                               0.5,
                                               1,
                                               2,
                                               3,
                                               4,
                                               6,
                                               87,
                                               708,
                                               overflow,
                                               overflow + std::numbers::ln2_v<T>,
                                               -std::log(Limits::denorm_min()),
                                               1 / Limits::epsilon(),
                                               0x1p20,
                                               0x1p46,
                                               Limits::max(),
                                               Limits::infinity()}) {
    for (const T near : {std::nextafter(size, T{0}), size, std::nextafter(size, 2 * size)}) {
      edges.insert(edges.end(), {near, -near});
    }
  }
  for (const Function& function : kFunctions) {
    Worst worst(function);
    for (const T y : function.op < TSR_ADD ? std::vector<T>{0} : edges) {
      worst.check(edges, std::vector<T>(edges.size(), y));
    }
  }
}

template <class T>
void check_exact_answers() {
  constexpr T kPi = std::numbers::pi_v<T>;
  std::vector<T> bases;
  std::vector<T> exponents;
  std::vector<T> powers;
  for (int base = 2; base < 300; ++base) {
    Exact power = base;
    for (int exponent = 1; static_cast<T>(power) == power && power < 1e18L; ++exponent) {
      bases.push_back(base);
      exponents.push_back(exponent);
      powers.push_back(static_cast<T>(std::exchange(power, power * base)));
    }
  }
  for (const tensor::Isa isa : isas()) {
    const auto at = [&](int32_t op, T x, T y = 0) { return evaluate<T>(isa, op, {x}, {y})[0]; };
    cr_expect(evaluate(isa, TSR_POW, bases, exponents) == powers);
    for (size_t i = 0; i < bases.size(); ++i) {
      if (bases[i] != 2 && bases[i] != 10) continue;
      cr_expect_eq(at(bases[i] == 2 ? TSR_LOG2 : TSR_LOG10, powers[i]), exponents[i]);
    }
    cr_expect(at(TSR_EXP, 0) == 1 && at(TSR_COS, 0) == 1 && at(TSR_COSH, 0) == 1);
    cr_expect(at(TSR_SIN, kPi / 2) == 1 && at(TSR_COS, kPi) == -1);
    cr_expect(at(TSR_ATAN, 1) == kPi / 4 && at(TSR_ASIN, 1) == kPi / 2 && at(TSR_ACOS, -1) == kPi);
    cr_expect(at(TSR_TANH, 25) == 1 && at(TSR_ERF, 7) == 1 && at(TSR_SIGMOID, 0) == 0.5);
    cr_expect_eq(at(TSR_HYPOT, 3, 4), 5);
  }
}

// Bases whose powers span the whole range and more, so that both ways to them are taken.
template <class T>
void check_small_powers(double exponent) {
  using Limits = std::numeric_limits<T>;
  Samples samples(7);
  std::vector<T> x{0, -T{0}, 1, -1, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  const double reach = 1.2 * Limits::max_exponent / std::max(std::abs(exponent), 1.0);
  while (count(x) < kBatch / 4) {
    const double binade = samples.real(-reach, reach) / (count(x) < kBatch / 8 ? 1 : 3);
    x.push_back(static_cast<T>(std::exp2(binade) * (samples.one_in(4) ? -1 : 1)));
  }
  const std::vector<T> y(x.size(), static_cast<T>(exponent));
  const std::array inputs{reinterpret_cast<const std::byte*>(x.data()),
                          reinterpret_cast<const std::byte*>(y.data())};
  for (const tensor::Isa isa : isas()) {
    const std::vector<T> each = evaluate(isa, TSR_POW, x, y);
    std::vector<T> single(x.size());
    tensor::kernels::binary_kernels(isa, TSR_POW, tensor::dtype_of<T>())[0b10](
        inputs.data(), reinterpret_cast<std::byte*>(single.data()), count(x));
    for (size_t i = 0; i < x.size(); ++i) {
      const Exact exact = std::pow(Trusted{x[i]}, Trusted{exponent});
      // A reference of the same type is itself rounded, perhaps the other way.
      const bool is_close = !std::is_same_v<T, Trusted> && isa != tensor::Isa::baseline &&
                            std::abs(exponent) <= 15 &&
                            std::abs(std::log2(std::abs(exact))) < Limits::max_exponent * 0.5;
      if (ulp_error(each[i], exact) > (is_close ? 0.502 : 1) || ulp_error(single[i], each[i]) > 0) {
        cr_assert_fail("%a to the %g on %s is %a, or alone %a, not %La", x[i], exponent,
                       isa_name(isa), each[i], single[i], exact);
      }
    }
  }
}

}  // namespace

Test(accuracy, small_whole_and_half_powers_are_all_but_correctly_rounded) {
  for (int halves = -32; halves <= 32; ++halves) {
    check_small_powers<float>(halves / 2.0);
    check_small_powers<double>(halves / 2.0);
  }
}

Test(accuracy, float32_is_within_four_ulp_over_its_whole_range) { sweep<float>(); }

Test(accuracy, float64_is_within_four_ulp_over_its_whole_range) { sweep<double>(); }

Test(accuracy, zeros_denormals_thresholds_infinities_and_nan_are_right) {
  check_edges<float>();
  check_edges<double>();
}

Test(accuracy, whole_powers_and_familiar_values_are_exact) {
  check_exact_answers<float>();
  check_exact_answers<double>();
}
