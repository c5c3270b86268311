#pragma once

#include <cstdint>

#include "runtime/owned.h"

namespace tensor {

// A generator has no state but its position: every value is computed from these three numbers.
class Rng : public HeapObject<Rng> {
 public:
  Rng(uint64_t seed, uint64_t stream) : seed_(seed), stream_(stream) {}

  uint64_t seed() const { return seed_; }
  uint64_t stream() const { return stream_; }
  uint64_t position() const { return position_; }
  void seek(uint64_t position) { position_ = position; }

 private:
  uint64_t seed_;
  uint64_t stream_;
  uint64_t position_ = 0;
};

}  // namespace tensor
