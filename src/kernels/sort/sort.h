#pragma once

#include <cstdint>

#include "base/isa.h"

namespace tensor::kernels {

// Every instruction set's vectors divide this many keys.
inline constexpr int64_t kColumnGroup = 16;

// The steps of sorting int32_t or int64_t keys. None has a branch that depends on one key.
template <class Key>
struct SortKernels {
  // The most keys that sort_few takes, and the fewest that partition does. It is at least 24.
  int64_t few;
  void (*sort_few)(Key* keys, int64_t count);

  // Moves the keys that are at most `pivot` to the front, and counts them.
  int64_t (*partition)(Key* keys, int64_t count, Key pivot);

  // Sorts each column of a row-major matrix. `columns` is a multiple of kColumnGroup.
  void (*sort_columns)(Key* keys, int64_t rows, int64_t columns);
};

template <class Key>
SortKernels<Key> sort_kernels(Isa isa);

}  // namespace tensor::kernels
