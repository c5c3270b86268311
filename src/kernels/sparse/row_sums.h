#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Row i has the values from offsets[i] to just before offsets[i + 1]. All `count` may be read.
struct RowsOfValues {
  const int64_t* offsets;
  int64_t rows;
  const std::byte* values;
  int64_t count;
};

// Adds up each row from 0 and in order, with the bits that scatter_add gives float32 values in
// float64, and scatter_add_compensated float64 ones. The sums have the dtype of a dense sum.
using RowSumsKernel = void (*)(const RowsOfValues& rows, std::byte* sums);

// Null unless the dtype is float32, float64, int32 or a 64-bit integer.
RowSumsKernel row_sums_kernel(Isa isa, DType dtype);

}  // namespace tensor::kernels
