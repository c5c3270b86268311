#include "sparse/compressed_rows.h"

#include <algorithm>
#include <numeric>

#include "base/arithmetic.h"
#include "base/error.h"
#include "iter/pace.h"
#include "kernels/sparse/product.h"
#include "sparse/pattern.h"

namespace tensor {

// A counting sort. Only a first product makes it, so it adds nothing to the progress reported.
CompressedRows::CompressedRows(const Context& context, const Pattern& pattern, size_t row_axis) {
  Heap& heap = pattern.heap();
  const int64_t count = pattern.count();
  if (count > kMostEntries) {
    fail(TSR_LIMIT_EXCEEDED, "the matrix has ", count, " entries; a product takes at most ",
         kMostEntries);
  }
  const int64_t rows = pattern.shape()[row_axis];
  const int64_t* indices = pattern.indices().as<int64_t>();
  offsets_ = Tensor::zeros(heap, DType::uint32, Dims{checked_add(rows, 2)});
  columns_ = Tensor::empty(heap, DType::uint32, Dims{count + kernels::kColumnsAhead});

  const Unreported before_the_product(context);
  // next[i] starts as the first place of row i, and ends as that of row i + 1.
  uint32_t* next = offsets_->as<uint32_t>() + 1;
  bool in_order = true;
  int64_t previous = 0;
  for_each_in_order(context, count, [&](int64_t entry) {
    const int64_t row = indices[2 * entry + row_axis];
    ++next[row + 1];
    in_order &= row >= previous;
    previous = row;
  });
  std::partial_sum(next, next + rows, next);

  if (!in_order) entries_ = Tensor::empty(heap, DType::uint32, Dims{count});
  auto* columns = columns_->as<uint32_t>();
  auto* entries = entries_ ? entries_->as<uint32_t>() : nullptr;
  for_each_in_order(context, count, [&](int64_t entry) {
    const uint32_t place = next[indices[2 * entry + row_axis]]++;
    columns[place] = static_cast<uint32_t>(indices[2 * entry + 1 - row_axis]);
    if (entries != nullptr) entries[place] = static_cast<uint32_t>(entry);
  });
  std::fill_n(columns + count, kernels::kColumnsAhead, 0);
}

}  // namespace tensor
