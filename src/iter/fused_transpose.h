#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "iter/map.h"
#include "iter/map_tiling.h"
#include "kernels/fused_transpose.h"

namespace tensor {

// Computes tiles with one transposed input in a single pass. Packing that input would leave memory
// idle half of the time on each side.
class FusedTranspose {
 public:
  // Operand 0 is the result. If this applies, it cuts the tiling.
  FusedTranspose(Isa isa, const MapRecipe& recipe, std::span<const View* const> operands,
                 MapTiling& tiling);

  bool applies() const { return kernel_ != nullptr; }
  void run(const Tiling& tiling, Range tiles) const;

 private:
  kernels::FusedTransposeKernel kernel_ = nullptr;
  const View* straight_ = nullptr;
  const View* turned_ = nullptr;
  const View* result_;
  int64_t rows_at_once_ = 0;
};

}  // namespace tensor
