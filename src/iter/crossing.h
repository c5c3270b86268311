#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "iter/map.h"
#include "iter/tiling.h"
#include "kernels/crossed.h"

namespace tensor {

// Computes tiles with one transposed input in a single pass. Staging that input would leave memory
// idle half of the time on each side.
class Crossing {
 public:
  // Operand 0 is the result.
  Crossing(Isa isa, const MapRecipe& recipe, std::span<const View* const> operands,
           const TileLoops& loops);

  bool applies() const { return kernel_ != nullptr; }
  TileSize tile() const;
  void run(const Corners& corners, TileSize size) const;

 private:
  const TileLoops& loops_;
  kernels::CrossedKernel kernel_ = nullptr;
  size_t turned_ = 0;
  size_t straight_ = 0;
  int64_t rows_at_once_ = 0;
};

}  // namespace tensor
