#pragma once

#include <cstdint>
#include <optional>

#include "base/ref.h"
#include "core/tensor.h"
#include "iter/transfer.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor {

// How many columns at a time to copy to aligned memory that stays in cache, or 0 if that would not
// pay. `dense` is a layout from DenseRows.
int64_t columns_worth_copying(const View& dense, int64_t entries);

// The dense side of a product as kernels take it: contiguous rows of one dtype, and the row that
// each place of the compressed matrix meets. It copies only if it must, and never more
// rows than there are entries.
class DenseRows {
 public:
  // `dense` is [..., N, M] and not empty.
  DenseRows(Context& context, const Sparse& sparse, size_t row_axis, const View& dense,
            DType dtype);

  const Layout& layout() const { return layout_; }
  const uint32_t* row_of_place() const { return row_of_place_; }

 private:
  void pick_rows(Context& context, const Sparse& sparse, size_t row_axis);

  Layout layout_;
  const uint32_t* row_of_place_;
  Ref<Tensor> picked_;
  Ref<Tensor> places_;
  std::optional<Temporary> packed_;
};

}  // namespace tensor
