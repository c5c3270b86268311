#pragma once

#include <cstdint>

#include "generated/functions.hpp"

namespace tsr {

/// A Philox4x32-10 generator. Threads may share one: each fill reserves positions of its own.
class Rng : public detail::Handle<Rng, tsr_rng> {
 public:
  Rng() = default;

  /// Starts at position 0. The streams of one seed are independent.
  explicit Rng(UInt64 seed, UInt64 stream = 0, ContextRef context = {}) {
    check(tsr_rng_create(context.get(), seed, stream, &raw_));
  }

  /// The position of the next value.
  [[nodiscard]] std::uint64_t position() const noexcept { return tsr_rng_position(raw_); }

#include "generated/rng_members.inc"
};

}  // namespace tsr
