// Gamma and beta values, after Marsaglia and Tsang, "A simple method for generating gamma
// variables". A gamma variate of shape s < 1 is one of shape s + 1 times exp(-E / s), for an
// exponential E.

#include "kernels/random/gamma.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <numbers>

#include "kernels/scalar/arithmetic.h"
#include "random/fills.h"
#include "random/parameters.h"
#include "random/rejection.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {
namespace {

using kernels::WordOf;

// Part of the stored format. It takes any value to 0, and no exponential variate to infinity.
constexpr double kSteepestRate = 0x1p100;

// The draws that shrink values have attempt 0. Each round of proposals then has four attempts: for
// the normals and the tests of a first variate, and for those of a beta value's second.
constexpr uint32_t kFirstVariate = 1;
constexpr uint32_t kSecondVariate = 3;
constexpr uint32_t kAttemptsPerRound = 4;

constexpr double kNanosecondsPerVariateByte = 0.3;

// A standard gamma variate of a shape from 1 up is `factor` times a cube or, for a shape of just 1,
// an exponential variate.
template <class T>
struct Shape {
  explicit Shape(double shape)
      : is_exponential(shape == 1),
        factor(is_exponential ? 1 : shape - 1.0 / 3),
        plan{static_cast<T>(1 / std::sqrt(9 * factor)), static_cast<T>(1 / (108 * factor)),
             static_cast<T>(3 * factor)} {}

  bool is_exponential;
  double factor;
  kernels::CubePlan<T> plan;
};

// How often a variate is halved for each unit of E.
template <class T>
T rate_of(double shape) {
  return static_cast<T>(std::min(std::numbers::log2e / shape, kSteepestRate));
}

// Memory for one tile, which needs no initialising.
template <class T>
struct alignas(kCacheLine) Workspace {
  using Tile = std::array<T, kRandomTile>;
  Tile normals;
  std::array<Tile, 2> cubes;
  Tile retried;
  std::array<WordOf<T>, kRandomTile * sizeof(kernels::PhiloxBlock) / sizeof(T)> words;
  std::array<uint32_t, kRandomTile> offsets;
  Pending pending;
};

// What gamma and beta values are made of.
template <class T>
class CubeSampler : public Sampler {
 protected:
  CubeSampler(Isa isa, const Rng& rng, Distribution distribution, int variates)
      : Sampler(kNanosecondsPerVariateByte * variates * sizeof(T), sizeof(Workspace<T>)),
        singles_(isa, rng, distribution, dtype_of<T>()),
        pairs_(isa, rng, distribution, dtype_of<T>()),
        floats_(kernels::float_kernels<T>(isa)),
        kernels_(kernels::gamma_kernels<T>(isa)) {}
  ~CubeSampler() = default;

  // Nearly all proposals pass the squeeze. The others are packed together for the logarithms of
  // the whole test, and stay so for their retries.
  void draw_cubes(const Shape<T>& shape, uint32_t attempt, const Positions& positions,
                  Workspace<T>& work, T* cubes) const {
    if (shape.is_exponential) {
      singles_.draw(positions, cubes, attempt);
      return floats_.exponential({0, 1}, cubes, positions.count);
    }
    T* normals = work.normals.data();
    WordOf<T>* words = work.words.data();
    Pending& pending = work.pending;
    singles_.draw(positions, normals, attempt);
    singles_.draw(positions, words, attempt + 1);
    floats_.normal({0, 1}, normals, positions.count);
    kernels_.squeeze(shape.plan, normals, words, positions.count, cubes, pending.cleared_marks());
    Pending::Slots slots = pending.list_marked(positions.wanted);
    for (size_t i = 0; i < slots.size(); ++i) {
      normals[i] = normals[slots[i]];
      words[i] = words[slots[i]];
    }
    while (!slots.empty()) {
      kernels_.test(shape.plan, normals, words, slots.size(), work.retried.data(),
                    pending.cleared_marks());
      for (size_t i = 0; i < slots.size(); ++i) cubes[slots[i]] = work.retried[i];
      slots = pending.keep_marked();
      if (slots.empty()) break;
      attempt += kAttemptsPerRound;
      pairs_.redraw(attempt, positions, slots, work.offsets.data(), words);
      kernels_.lone_normals(words, slots.size(), normals);
      singles_.redraw(attempt + 1, positions, slots, work.offsets.data(), words);
    }
  }

  const Source<sizeof(T)>& singles() const { return singles_; }
  const Source<2 * sizeof(T)>& pairs() const { return pairs_; }
  const kernels::GammaKernels<T>& steps() const { return kernels_; }

 private:
  Source<sizeof(T)> singles_;
  Source<2 * sizeof(T)> pairs_;
  kernels::FloatKernels<T> floats_;
  kernels::GammaKernels<T> kernels_;
};

template <class T>
class GammaSampler final : public CubeSampler<T> {
 public:
  GammaSampler(Isa isa, const Rng& rng, double shape, double scale, double most)
      : CubeSampler<T>(isa, rng, Distribution::gamma, 1),
        shrinks_(shape < 1),
        shape_(shrinks_ ? shape + 1 : shape) {
    // A large scale brings back values that would have underflowed, so its exponent comes last.
    int exponent = 0;
    const double factor = shape_.factor * scale;
    plan_.factor = static_cast<T>(shrinks_ ? std::frexp(factor, &exponent) : factor);
    plan_.exponent = static_cast<T>(exponent);
    plan_.rate = rate_of<T>(shape);
    plan_.most = static_cast<T>(most);
  }

  void sample(const Positions& positions, void* values, void* workspace) const override {
    Workspace<T>& work = *new (workspace) Workspace<T>;
    this->draw_cubes(shape_, kFirstVariate, positions, work, work.cubes[0].data());
    if (shrinks_) this->singles().draw(positions, work.words.data());
    this->steps().gamma(plan_, work.cubes[0].data(), shrinks_ ? work.words.data() : nullptr,
                        positions.count, static_cast<T*>(values));
  }

 private:
  bool shrinks_;
  Shape<T> shape_;
  kernels::GammaPlan<T> plan_{};
};

// If both variates shrank, both could reach 0. But only the difference of their E / s matters, and
// that is distributed as E / a with probability b / (a + b), and otherwise as -E / b.
template <class T>
class BetaSampler final : public CubeSampler<T> {
 public:
  BetaSampler(Isa isa, const Rng& rng, double a, double b)
      : CubeSampler<T>(isa, rng, Distribution::beta, 2),
        shrinks_(std::min(a, b) < 1),
        x_(shrinks_ ? a + 1 : a),
        y_(shrinks_ ? b + 1 : b),
        plan_{static_cast<T>(x_.factor), static_cast<T>(y_.factor), rate_of<T>(a), rate_of<T>(b),
              static_cast<WordOf<T>>(std::round(scalar::ldexp(b / (a + b), 8 * sizeof(T) - 1)))} {}

  void sample(const Positions& positions, void* values, void* workspace) const override {
    Workspace<T>& work = *new (workspace) Workspace<T>;
    this->draw_cubes(x_, kFirstVariate, positions, work, work.cubes[0].data());
    this->draw_cubes(y_, kSecondVariate, positions, work, work.cubes[1].data());
    if (shrinks_) this->pairs().draw(positions, work.words.data());
    this->steps().beta(plan_, work.cubes[0].data(), work.cubes[1].data(),
                       shrinks_ ? work.words.data() : nullptr, positions.count,
                       static_cast<T*>(values));
  }

 private:
  bool shrinks_;
  Shape<T> x_;
  Shape<T> y_;
  kernels::BetaPlan<T> plan_;
};

}  // namespace

void fill_gamma(Context& context, Rng& rng, double shape, double scale, Tensor& result) {
  require_not_negative("shape", shape);
  require_not_negative("scale", scale);
  require_within_limit("shape", shape);
  const bool is_zero = shape == 0 || scale == 0;
  const double most = is_zero ? 0 : reach(shape, 1) * scale;
  with_float_type(result.dtype, [&]<class T>(T) {
    if (most > std::numeric_limits<T>::max()) {
      fail(TSR_OUT_OF_RANGE, "shape ", shape, " and scale ", scale, " would overflow ",
           result.dtype, ", where values reach ", reach(shape, 1), " times the scale");
    }
    const GammaSampler<T> sampler(context.isa(), rng, is_zero ? 1 : shape, is_zero ? 0 : scale,
                                  most);
    fill_tiles(context, rng, sampler, result);
  });
}

void fill_beta(Context& context, Rng& rng, double a, double b, Tensor& result) {
  for (const auto& [name, shape] : {std::pair("a", a), std::pair("b", b)}) {
    require_finite(name, shape);
    if (shape <= 0) fail(TSR_INVALID_ARGUMENT, name, " is ", shape, "; it must be positive");
    require_within_limit(name, shape);
  }
  with_float_type(result.dtype, [&]<class T>(T) {
    fill_tiles(context, rng, BetaSampler<T>(context.isa(), rng, a, b), result);
  });
}

}  // namespace tensor
