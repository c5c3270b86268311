#pragma once

// Distributions that take an open-ended supply of bits for each element.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <new>

#include "kernels/map.h"
#include "random/source.h"
#include "random/tiles.h"

namespace tensor {

using WordPair = std::array<uint64_t, 2>;

// The first attempts are drawn for a whole tile at once, at a tenth of what one draw alone costs.
// These are enough for about nine values in ten.
inline constexpr uint32_t kEagerAttempts = 2;
using EagerDraws = std::array<std::array<WordPair, kRandomTile>, kEagerAttempts>;

// The words of one position's attempts, in order, as a uniform random bit generator. It drops their
// last bit: before AVX-512, x86 converts all 64 with a branch that cannot be predicted.
class Substream {
 public:
  using result_type = uint64_t;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return std::numeric_limits<int64_t>::max(); }

  Substream(const Source<sizeof(WordPair)>& source, const EagerDraws& eager, uint64_t first,
            int64_t slot)
      : source_(source), eager_(eager), first_(first), slot_(slot) {}

  uint64_t operator()() { return next_word() >> 1; }

 private:
  uint64_t next_word() {
    const uint32_t attempt = taken_ / 2;
    const uint32_t half = taken_++ % 2;
    if (attempt < kEagerAttempts) return eager_[attempt][slot_][half];
    if (half == 0) source_.draw_one(first_ + slot_, attempt, late_.data());
    return late_[half];
  }

  const Source<sizeof(WordPair)>& source_;
  const EagerDraws& eager_;
  uint32_t taken_ = 0;
  uint64_t first_;
  int64_t slot_;
  WordPair late_{};
};

// Stores variate(Substream&), a double, cut off at `most` and cast to the result's dtype.
template <class Variate>
class SubstreamSampler final : public Sampler {
 public:
  SubstreamSampler(Isa isa, const Rng& rng, Distribution distribution, DType dtype, double most,
                   const Variate& variate)
      : Sampler(kNanosecondsPerValue, sizeof(Workspace)),
        source_(isa, rng, distribution, dtype),
        cast_(kernels::cast_kernel(isa, DType::float64, dtype)),
        element_size_(size_of(dtype)),
        most_(most),
        variate_(variate) {}

  void sample(const Positions& positions, void* values, void* workspace) const override {
    auto* work = new (workspace) Workspace;
    for (uint32_t attempt = 0; attempt < kEagerAttempts; ++attempt) {
      source_.draw(positions, work->eager[attempt].data(), attempt);
    }
    const Range wanted = positions.wanted;
    for (int64_t slot = wanted.begin; slot < wanted.end; ++slot) {
      Substream words(source_, work->eager, positions.first, slot);
      // A copy each time, so that nothing a distribution remembers reaches the next element.
      const double value = Variate(variate_)(words);
      work->exact[slot] = value < most_ ? value : most_;
    }
    const auto* exact = reinterpret_cast<const std::byte*>(work->exact.data() + wanted.begin);
    cast_(&exact, static_cast<std::byte*>(values) + wanted.begin * element_size_, wanted.size());
  }

 private:
  static constexpr double kNanosecondsPerValue = 30;

  struct Workspace {
    EagerDraws eager;
    std::array<double, kRandomTile> exact;
  };

  Source<sizeof(WordPair)> source_;
  kernels::MapKernel cast_;
  int64_t element_size_;
  double most_;
  Variate variate_;
};

}  // namespace tensor
