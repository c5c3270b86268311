#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "iter/non_temporal.h"
#include "kernels/map.h"

namespace tensor {

// One kernel call in a chain. An operand's size is that of its elements if it moves from strip to
// strip, and 0 if it is a buffer or a single value.
struct Link {
  kernels::MapKernel kernel;  // if null, the link only prefetches its first input
  std::array<const std::byte*, kernels::kMaxMapInputs> inputs;
  std::array<int64_t, kernels::kMaxMapInputs> input_sizes;
  std::byte* result;
  int64_t result_size;

  static Link prefetching(const std::byte* run, int64_t size) { return {nullptr, {run}, {size}}; }
};

// Takes runs of `count` elements through every link, `strip` at a time. Short strips keep all the
// runs flowing from memory together. The last link's result goes through the writer, if any.
void run_chain(std::span<const Link> links, int64_t count, int64_t strip,
               NonTemporalWriter* writer);

}  // namespace tensor
