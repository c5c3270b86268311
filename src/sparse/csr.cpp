#include "sparse/operations.h"

#include <numeric>
#include <utility>

#include "base/error.h"
#include "iter/transfer.h"
#include "ops/copy.h"
#include "ops/number.h"

namespace tensor {
namespace {

void require_index_vector(const char* name, const View& x) {
  require_index_dtype(name, x);
  if (x.rank() != 1) {
    fail(TSR_SHAPE_MISMATCH, name, " have shape ", x.shape, "; they must have one axis");
  }
}

void check_offsets(Extents offsets, int64_t count) {
  if (offsets.front() != 0 || offsets.back() != count) {
    fail(TSR_OUT_OF_RANGE, "offsets run from ", offsets.front(), " to ", offsets.back(),
         "; they must run from 0 to the number of entries, ", count);
  }
  const auto drop = std::ranges::is_sorted_until(offsets);
  if (drop != offsets.end()) {
    fail(TSR_OUT_OF_RANGE, "offsets[", drop - offsets.begin(), "] is ", *drop, ", less than the ",
         drop[-1], " before it");
  }
}

// The second coordinate of each entry.
Layout columns_in(const View& indices) {
  Layout columns(indices.data + sizeof(int64_t), DType::int64);
  columns.add_axis(indices.shape[0], 2);
  return columns;
}

Ref<Tensor> offsets_of(Heap& heap, const Pattern& pattern) {
  const int64_t length = checked_add(pattern.shape()[0], 1);
  Ref<Tensor> result = Tensor::zeros(heap, DType::int64, Dims{length});
  auto* offsets = result->as<int64_t>();
  for (int64_t entry = 0; entry < pattern.count(); ++entry) ++offsets[pattern.index(entry)[0] + 1];
  std::partial_sum(offsets, offsets + length, offsets);
  return result;
}

}  // namespace

Ref<Sparse> from_csr(Context& context, const View& offsets, const View& columns,
                     const Tensor& values, int64_t column_count) {
  require_index_vector("offsets", offsets);
  require_index_vector("columns", columns);
  if (offsets.size() == 0) {
    fail(TSR_SHAPE_MISMATCH, "offsets are empty; there must be one more than there are rows");
  }
  const int64_t rows = offsets.size() - 1;
  const int64_t count = columns.size();
  const Dims shape{rows, column_count};
  require_no_negative_length(shape);
  Ref<Tensor> copied = copy_values(context, values, count, result_type(std::array{&values}));

  const Ref<Tensor> wide_offsets = cast(context, offsets, DType::int64);
  const Extents starts(wide_offsets->as<int64_t>(), rows + 1);
  check_offsets(starts, count);
  Ref<Tensor> indices = Tensor::empty(context.heap(), DType::int64, Dims{count, 2});
  auto* coordinates = indices->as<int64_t>();
  for (int64_t row = 0, entry = 0; row < rows; ++row) {
    for (const int64_t end = starts[row + 1]; entry < end; ++entry) coordinates[2 * entry] = row;
  }
  transfer(context, columns, columns_in(*indices));
  return Sparse::adopt(context, shape, std::move(indices), std::move(copied));
}

std::array<Ref<Tensor>, 3> to_csr(Context& context, const Sparse& sparse,
                                  const std::array<bool, 3>& wanted) {
  sparse.require_matrix();
  const Ref<Sparse> sorted = coalesce(context, sparse);
  const Pattern& pattern = sorted->pattern();
  return {wanted[0] ? offsets_of(context.heap(), pattern) : Ref<Tensor>(),
          wanted[1] ? copy(context, columns_in(pattern.indices())) : Ref<Tensor>(),
          wanted[2] ? copy(context, sorted->values()) : Ref<Tensor>()};
}

}  // namespace tensor
