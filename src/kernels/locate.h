#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/reduce.h"

namespace tensor::kernels {

// Some extreme values, and where each was found.
struct Located {
  std::byte* values;
  int64_t* positions;
};

// An element matches an extreme if it is equal to it or NaN. Runs are as for a ReduceKernel.
struct LocateKernels {
  using Search = void (*)(const std::byte* first, int64_t step, int64_t count, int64_t length,
                          Located extremes);

  Search along;   // the first match in each run, which must hold one
  Search across;  // the first run that matches at each position, of at most 256

  // Leaves `best` in `kept`, at the lower position of those among the two that match it.
  void (*merge)(const std::byte* best, Located other, int64_t width, Located kept);
};

// There are none for the 16-bit floats.
LocateKernels locate_kernels(Isa isa, DType dtype);

// They count true bools, as int64. `across` takes at most 255 runs.
ReduceKernels count_kernels(Isa isa);

}  // namespace tensor::kernels
