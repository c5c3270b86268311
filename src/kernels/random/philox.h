#pragma once

// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"

namespace tensor::kernels {

using PhiloxKey = std::array<uint32_t, 2>;
using PhiloxBlock = std::array<uint32_t, 4>;

inline constexpr size_t kPhiloxRounds = 10;
inline constexpr std::array<uint32_t, 2> kPhiloxMultipliers{0xD2511F53, 0xCD9E8D57};
inline constexpr PhiloxKey kPhiloxKeySteps{0x9E3779B9, 0xBB67AE85};

constexpr uint32_t low_half(uint64_t value) { return static_cast<uint32_t>(value); }
constexpr uint32_t high_half(uint64_t value) { return static_cast<uint32_t>(value >> 32); }

constexpr PhiloxKey next_round_key(PhiloxKey key) {
  return {key[0] + kPhiloxKeySteps[0], key[1] + kPhiloxKeySteps[1]};
}

constexpr PhiloxBlock philox(PhiloxKey key, PhiloxBlock counter) {
  for (size_t round = 0; round < kPhiloxRounds; ++round, key = next_round_key(key)) {
    const uint64_t first = uint64_t{kPhiloxMultipliers[0]} * counter[0];
    const uint64_t second = uint64_t{kPhiloxMultipliers[1]} * counter[2];
    counter = {high_half(second) ^ counter[1] ^ key[0], low_half(second),
               high_half(first) ^ counter[3] ^ key[1], low_half(first)};
  }
  return counter;
}

// The most blocks that a vector holds.
inline constexpr size_t kPhiloxBatch = 16;

// Both write `count` blocks, whose counters are `base` with an offset added to its first word: 0,
// 1, 2 and so on, or those listed. Nothing carries into the second word.
struct PhiloxKernels {
  void (*consecutive)(PhiloxKey key, PhiloxBlock base, size_t count, void* blocks);
  // May read `offsets` up to a multiple of kPhiloxBatch.
  void (*listed)(PhiloxKey key, PhiloxBlock base, const uint32_t* offsets, size_t count,
                 void* blocks);
};

PhiloxKernels philox_kernels(Isa isa);

}  // namespace tensor::kernels
