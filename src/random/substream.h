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
inline constexpr uint32_t kMostEagerAttempts = 6;
using EagerDraws = std::array<std::array<WordPair, kRandomTile>, kMostEagerAttempts>;

// The words of one position's attempts, in order, as a uniform random bit generator.
class Substream {
 public:
  using result_type = uint64_t;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return std::numeric_limits<uint64_t>::max(); }

  Substream(const Source<sizeof(WordPair)>& source, const EagerDraws& eager,
            uint32_t eager_attempts, uint64_t first, int64_t slot)
      : source_(source),
        eager_(eager),
        eager_attempts_(eager_attempts),
        first_(first),
        slot_(slot) {}

  uint64_t operator()() {
    const uint32_t attempt = taken_ / 2;
    const uint32_t half = taken_++ % 2;
    if (attempt < eager_attempts_) return eager_[attempt][slot_][half];
    if (half == 0) source_.draw_one(first_ + slot_, attempt, late_.data());
    return late_[half];
  }

 private:
  const Source<sizeof(WordPair)>& source_;
  const EagerDraws& eager_;
  uint32_t eager_attempts_;
  uint32_t taken_ = 0;
  uint64_t first_;
  int64_t slot_;
  WordPair late_{};
};

// What only the speed of a fill depends on.
struct Appetite {
  uint32_t eager_attempts;  // enough for about nine values in ten
  double nanoseconds;
};

// Stores variate(Substream&), a double, cut off at `most` and cast to the result's dtype.
template <class Variate>
class SubstreamSampler final : public Sampler {
 public:
  SubstreamSampler(Isa isa, const Rng& rng, Distribution distribution, DType dtype,
                   Appetite appetite, double most, const Variate& variate)
      : Sampler(appetite.nanoseconds, sizeof(Workspace)),
        source_(isa, rng, distribution, dtype),
        cast_(kernels::cast_kernel(isa, DType::float64, dtype)),
        element_size_(size_of(dtype)),
        eager_attempts_(appetite.eager_attempts),
        most_(most),
        variate_(variate) {}

  void sample(const Positions& positions, void* values, void* workspace) const override {
    auto* work = new (workspace) Workspace;
    for (uint32_t attempt = 0; attempt < eager_attempts_; ++attempt) {
      source_.draw(positions, work->eager[attempt].data(), attempt);
    }
    const Range wanted = positions.wanted;
    for (int64_t slot = wanted.begin; slot < wanted.end; ++slot) {
      Substream words(source_, work->eager, eager_attempts_, positions.first, slot);
      // A copy each time, so that nothing a distribution remembers reaches the next element.
      const double value = Variate(variate_)(words);
      work->exact[slot] = value < most_ ? value : most_;
    }
    const auto* exact = reinterpret_cast<const std::byte*>(work->exact.data() + wanted.begin);
    cast_(&exact, static_cast<std::byte*>(values) + wanted.begin * element_size_, wanted.size());
  }

 private:
  struct Workspace {
    EagerDraws eager;
    std::array<double, kRandomTile> exact;
  };

  Source<sizeof(WordPair)> source_;
  kernels::MapKernel cast_;
  int64_t element_size_;
  uint32_t eager_attempts_;
  double most_;
  Variate variate_;
};

}  // namespace tensor
