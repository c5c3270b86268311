#pragma once

// Single passes over masks, indices and keys.

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/isa.h"

namespace tensor::kernels {

struct Bounds {
  int64_t lowest;
  int64_t highest;

  uint64_t spread() const { return static_cast<uint64_t>(highest) - static_cast<uint64_t>(lowest); }
};

// An entry holds as many leading bits of a key as fit above the key's index, so that sorting
// entries is a stable sort of keys.
struct KeyPacking {
  int64_t lowest;  // of the keys, which is taken off them
  int shift;       // the leading zeros that this leaves in all of them
  uint64_t index_mask;

  int64_t entry(int64_t key, int64_t index) const {
    const uint64_t bits = (static_cast<uint64_t>(key) - static_cast<uint64_t>(lowest)) << shift;
    return static_cast<int64_t>((bits & ~index_mask) | index) ^ INT64_MIN;
  }
  int64_t index(int64_t entry) const { return entry & static_cast<int64_t>(index_mask); }
  bool tied(int64_t a, int64_t b) const { return ((a ^ b) & ~index_mask) == 0; }
  bool is_exact() const { return index_mask >> shift == 0; }
};

struct ScanKernels {
  // Of one value or more.
  Bounds (*bounds)(const int64_t* values, int64_t count);

  int64_t (*count_true)(const std::byte* mask, int64_t count);

  // Lists where a mask is true, counting from `first`. `positions` has just the room for that.
  void (*find_true)(const std::byte* mask, int64_t count, int64_t first,
                    std::span<int64_t> positions);

  // Lists and counts the keys up to a limit. `positions` has room for all.
  int64_t (*find_at_most)(const int64_t* keys, int64_t count, int64_t limit, int64_t* positions);

  // Lowers each of `minima` to the key in its place, if that is smaller.
  void (*lower)(const int64_t* keys, int64_t count, int64_t* minima);

  // The index of key i is i >> `index_shift`. Unpacking leaves the indices alone.
  void (*pack)(const int64_t* keys, int64_t count, KeyPacking packing, int index_shift,
               int64_t* entries);
  void (*unpack)(int64_t* entries, int64_t count, KeyPacking packing);

  // The first of `count` entries that is tied with the one `distance` further on, or `count`.
  int64_t (*find_tie)(const int64_t* entries, int64_t count, int64_t distance, KeyPacking packing);
};

const ScanKernels& scan_kernels(Isa isa);

}  // namespace tensor::kernels
