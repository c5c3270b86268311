#pragma once

// What RowKernels do to strips, for one contiguous signal. Each does a range of indices k, and
// gives the same bits however the whole is cut into ranges.

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/fft/strips.h"

namespace tensor::kernels::fft {

struct RunKernels {
  // `to` may be `from`.
  void (*multiply)(const std::byte* from, std::byte* to, Range indices, const std::byte* table,
                   Direction direction);

  // Does k and half - k, for k up to half / 2. `to` may be `from`.
  void (*untangle)(const std::byte* from, std::byte* to, Range indices, int64_t half,
                   const std::byte* twiddles, Direction direction);

  // Writes the conjugates of `count` numbers in reverse order.
  void (*mirror)(const std::byte* from, std::byte* to, int64_t count);

  // Does k and length - k, for k up to length / 2.
  void (*unfold)(const std::byte* from, std::byte* to, Range indices, int64_t length);
};

const RunKernels& run_kernels(Isa isa, DType precision);

}  // namespace tensor::kernels::fft
