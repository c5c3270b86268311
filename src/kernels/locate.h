#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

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

  // The value and position of each run's first extreme. It may decline, and does if it meets NaN.
  bool (*in_one_pass)(const std::byte* first, int64_t step, int64_t count, int64_t length,
                      Located extremes);

  Search along;   // the first match in each run, which must hold one
  Search across;  // the first run that matches at each position, of at most 256

  // Leaves `best` in `kept`, at the lower position of those among the two that match it.
  void (*merge)(const std::byte* best, Located other, int64_t width, Located kept);
};

// There are none for the 16-bit floats.
LocateKernels locate_kernels(Isa isa, bool largest, DType dtype);

}  // namespace tensor::kernels
