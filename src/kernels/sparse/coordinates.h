#pragma once

#include <cstdint>
#include <span>

#include "base/isa.h"

namespace tensor::kernels {

// Passes over the row-major int64 indices of `count` entries.
struct CoordinateKernels {
  // Whether all lie inside the shape. Unless `positions` is null, it gets their row-major positions
  // modulo 2^32.
  bool (*place)(const int64_t* indices, int64_t count, std::span<const int64_t> shape,
                uint32_t* positions);

  // Whether each comes after the one before it in row-major order.
  bool (*ascend)(const int64_t* indices, int64_t count, int64_t rank);
  bool (*positions_ascend)(const uint32_t* positions, int64_t count);

  // Axis i of the result is axis axes[i].
  void (*permute)(const int64_t* indices, int64_t count, std::span<const int64_t> axes,
                  int64_t* permuted);
};

CoordinateKernels coordinate_kernels(Isa isa, int64_t rank);

}  // namespace tensor::kernels
