#pragma once

// What the fills whose values are indices have in common.

#include <array>
#include <cstdint>
#include <new>

#include "base/error.h"
#include "kernels/random/distributions.h"
#include "random/parameters.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {

// floor(word * choices / 2^64).
inline uint64_t scaled_down(uint64_t word, uint64_t choices) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(word) * choices >> 64);
}

// Exactly uniform in [0, choices), by Lemire's method. redraw(attempt) replaces a rejected word.
template <class Redraw>
uint64_t uniform_below(uint64_t choices, uint64_t word, const Redraw& redraw) {
  for (uint32_t attempt = 1;
       word * choices < choices && word * choices < (0 - choices) % choices;) {
    word = redraw(attempt++);
  }
  return scaled_down(word, choices);
}

inline void require_holds_indices(DType dtype, int64_t count) {
  if (!is_integer(dtype)) {
    fail(TSR_UNSUPPORTED_DTYPE, "result is ", dtype, "; it must be an integer dtype");
  }
  if (count > 0 && static_cast<uint64_t>(count - 1) > limits_of(dtype).most) {
    fail(TSR_OUT_OF_RANGE, "indices up to ", count - 1, " do not fit ", dtype);
  }
}

// Draws a 64-bit word for each position, and stores the index that `choose` replaces it with.
class IndexSampler : public Sampler {
 public:
  void sample(const Positions& positions, void* values, void* workspace) const final {
    Words& words = *new (workspace) Words;
    source_.draw(positions, words.data());
    choose(positions, words.data());
    place_(0, words.data(), positions.count, values);
  }

 protected:
  IndexSampler(Isa isa, const Rng& rng, Distribution distribution, DType dtype)
      : Sampler(kNanosecondsPerValue, sizeof(Words)),
        source_(isa, rng, distribution, dtype),
        place_(kernels::integer_kernels<uint64_t>(isa, dtype).place) {}
  ~IndexSampler() = default;

  const Source<sizeof(uint64_t)>& source() const { return source_; }

 private:
  using Words = std::array<uint64_t, kRandomTile>;
  static constexpr double kNanosecondsPerValue = 3;

  // Need only replace the wanted words.
  virtual void choose(const Positions& positions, uint64_t* words) const = 0;

  Source<sizeof(uint64_t)> source_;
  decltype(kernels::IntegerKernels<uint64_t>::place) place_;
};

}  // namespace tensor
