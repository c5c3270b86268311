#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/dtype.h"
#include "kernels/random/philox.h"
#include "random/rng.h"
#include "random/tiles.h"

namespace tensor {

// Part of every key, and so of the stored format: only ever append.
enum class Distribution : uint8_t {
  normal = 1,
  truncated_normal = 2,
  uniform = 3,
  integers = 4,
  exponential = 5,
  bernoulli = 6,
  categorical = 7,
  permutation = 8,
  gamma = 9,
  beta = 10,
  poisson = 11,
  binomial = 12,
};

// The random bits behind one kind of fill: a draw of `DrawBytes` for each position and attempt.
template <size_t DrawBytes>
class Source {
 public:
  Source(Isa isa, const Rng& rng, Distribution distribution, DType dtype)
      : philox_(kernels::philox_kernels(isa)),
        seed_{kernels::low_half(rng.seed()), kernels::high_half(rng.seed())},
        stream_(rng.stream()),
        distribution_(distribution),
        dtype_(dtype),
        first_key_(key_of(0)) {}

  void draw(const Positions& positions, void* draws, uint32_t attempt = 0) const {
    philox_.consecutive(attempt == 0 ? first_key_ : key_of(attempt), counter_of(positions.first),
                        positions.count / kDrawsPerBlock, draws);
  }

  // Kept out of the loops that rarely need it.
  [[gnu::noinline]] void draw_one(uint64_t position, uint32_t attempt, void* draw) const {
    const kernels::PhiloxBlock block = kernels::philox(key_of(attempt), counter_of(position));
    const auto* draws = reinterpret_cast<const std::byte*>(block.data());
    std::memcpy(draw, draws + position % kDrawsPerBlock * DrawBytes, DrawBytes);
  }

  // The draws of a later attempt, for the positions first + slots[i]. `offsets` is working memory,
  // and `draws` needs room for a whole block each.
  void redraw(uint32_t attempt, const Positions& positions, std::span<const uint16_t> slots,
              uint32_t* offsets, void* draws) const {
    for (size_t i = 0; i < slots.size(); ++i) offsets[i] = slots[i] / kDrawsPerBlock;
    philox_.listed(key_of(attempt), counter_of(positions.first), offsets, slots.size(), draws);
    if constexpr (kDrawsPerBlock > 1) {
      auto* bytes = static_cast<std::byte*>(draws);
      for (size_t i = 0; i < slots.size(); ++i) {
        const size_t from = i * kDrawsPerBlock + slots[i] % kDrawsPerBlock;
        std::memmove(bytes + i * DrawBytes, bytes + from * DrawBytes, DrawBytes);
      }
    }
  }

 private:
  static constexpr size_t kDrawsPerBlock = sizeof(kernels::PhiloxBlock) / DrawBytes;

  // Tiles are aligned, so the counters of one differ in their first word alone.
  kernels::PhiloxBlock counter_of(uint64_t position) const {
    const uint64_t index = position / kDrawsPerBlock;
    return {kernels::low_half(index), kernels::high_half(index), kernels::low_half(stream_),
            kernels::high_half(stream_)};
  }

  // The size of a draw is in the key because it decides which block a position reads.
  kernels::PhiloxKey key_of(uint32_t attempt) const {
    const kernels::PhiloxBlock mixed = kernels::philox(
        seed_,
        {static_cast<uint32_t>(distribution_), static_cast<uint32_t>(dtype_), DrawBytes, attempt});
    return {mixed[0], mixed[1]};
  }

  kernels::PhiloxKernels philox_;
  kernels::PhiloxKey seed_;
  uint64_t stream_;
  Distribution distribution_;
  DType dtype_;
  kernels::PhiloxKey first_key_;
};

}  // namespace tensor
