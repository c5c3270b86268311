#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "linalg/blas/gemm_routes.h"
#include "linalg/parts.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Runs a product no deeper than a block. A host that watches gets checkpoints a few milliseconds
// apart, which cost some packing and do not change the bits.
inline void run_watched(const Context& context, const PackedGemm& packed,
                        const GemmProblem& product, std::byte* scratch) {
  if (!context.is_watched()) return packed.run(product, scratch);
  constexpr int64_t kRows = 24 * kRowGrain;
  constexpr int64_t kColumns = 8 * kColumnGrain;
  for_each_part(context, product.shape.columns, kColumns, [&](Range columns) {
    const Stage stage(context, columns, product.shape.columns);
    const int64_t wanted = std::min(product.shape.rows, columns.end + product.diagonal_offset);
    for_each_part(context, wanted, kRows,
                  [&](Range rows) { packed.run(product.part(rows, columns), scratch); });
  });
}

}  // namespace tensor::linalg
