#include "sparse/operations.h"

#include <algorithm>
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

class RowExpander final : public IndexWriter {
 public:
  RowExpander(Isa isa, Extents offsets, const View& columns)
      : isa_(isa), offsets_(offsets), columns_(columns), widen_(isa, columns.dtype, DType::int64) {}

  // Rows are marked where they start and then carried along, which needs no branch for each.
  void write(Range entries, int64_t* indices) const override {
    std::array<int64_t, kBlockCoordinates / 2> widened;
    std::array<int64_t, kBlockCoordinates / 2> rows;
    const auto* columns = reinterpret_cast<const int64_t*>(pack_elements(
        isa_, columns_, entries, widen_,
        {reinterpret_cast<std::byte*>(widened.data()), reinterpret_cast<std::byte*>(rows.data())}));
    const int64_t* offsets = offsets_.data();
    int64_t row = std::ranges::upper_bound(offsets_, entries.begin) - offsets_.begin() - 1;
    std::fill_n(rows.data(), entries.size(), 0);
    for (int64_t next = row + 1; offsets[next] < entries.end; ++next) {
      rows[offsets[next] - entries.begin] = next;
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < entries.size(); ++i) {
      row = std::max(row, rows[i]);
      indices[2 * i] = row;
      indices[2 * i + 1] = columns[i];
    }
  }

 private:
  Isa isa_;
  Extents offsets_;
  const View& columns_;
  Mover widen_;
};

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
  return Sparse::adopt(context, shape, RowExpander(context.isa(), starts, columns),
                       std::move(copied));
}

std::array<Ref<Tensor>, 3> to_csr(Context& context, const Sparse& sparse,
                                  const std::array<bool, 3>& wanted) {
  sparse.require_matrix();
  const Ref<Sparse> sorted = coalesce(context, sparse);
  const Pattern& pattern = sorted->pattern();
  return {wanted[0] ? copy(context, pattern.row_offsets(context)) : Ref<Tensor>(),
          wanted[1] ? copy(context, columns_in(pattern.indices())) : Ref<Tensor>(),
          wanted[2] ? copy(context, sorted->values()) : Ref<Tensor>()};
}

}  // namespace tensor
