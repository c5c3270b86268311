// Entries reach a sum in any order, so they cannot be added pairwise. Narrow floats add up in
// float64 instead, and float64 keeps what each addition rounds away.

#include "sparse/operations.h"

#include "base/error.h"
#include "core/promotion.h"
#include "kernels/sparse/indexed.h"
#include "kernels/sparse/row_sums.h"
#include "ops/copy.h"
#include "ops/reduce.h"
#include "ops/reduced_shape.h"

namespace tensor {
namespace {

void add_entries_compensated(Context& context, const Sparse& sparse, const View& cells,
                             const uint32_t* offsets) {
  const Ref<Tensor> excess = Tensor::zeros(context.heap(), cells.dtype, cells.shape);
  add_entries(context, sparse, cells, excess->data, offsets);
  kernels::subtract_excess(excess->as<double>(), cells.size() * (is_complex(cells.dtype) ? 2 : 1),
                           cells.as<double>());
}

// Threads take whole rows, in shares that count a step for each entry and each row.
void sum_rows(Context& context, const Sparse& sparse, kernels::RowSumsKernel kernel,
              const View& sums) {
  constexpr double kNanosecondsPerStep = 0.2;
  const int64_t* offsets = sparse.pattern().row_offsets(context).as<int64_t>();
  const int64_t rows = sums.size();
  const int64_t steps = sparse.count() + rows;
  context.parallel_for(context.split(steps, kNanosecondsPerStep * static_cast<double>(steps)),
                       [&](Range share, int /*worker*/) {
                         const int64_t first = first_row_from(offsets, rows, share.begin);
                         const int64_t end = first_row_from(offsets, rows, share.end);
                         kernel(
                             {offsets + first, end - first, sparse.values().data, sparse.count()},
                             sums.data + first * sums.element_size());
                       });
}

}  // namespace

Ref<Tensor> sparse_sum(Context& context, const Sparse& sparse, AxisList axes, uint32_t flags) {
  require_known_flags(flags, TSR_KEEP_DIMS);
  const AxisSet summed = checked_axes(axes, sparse.shape().size());
  Dims shape;
  Dims with_every_axis;
  for (size_t axis = 0; axis < sparse.shape().size(); ++axis) {
    with_every_axis.push_back(summed[axis] ? 1 : sparse.shape()[axis]);
    if (!summed[axis] || (flags & TSR_KEEP_DIMS) != 0) shape.push_back(with_every_axis.back());
  }
  // Repeats must add up as accurately as in coalescing, which a pairwise sum does not promise.
  const bool may_go_pairwise = sparse.pattern().is_coalesced() || !is_inexact(sparse.dtype());
  const bool sums_all = std::ranges::all_of(shape, [](int64_t length) { return length == 1; });
  if (sums_all && may_go_pairwise) {
    const Ref<Tensor> total = reduce(context, TSR_SUM, sparse.values(), std::nullopt, 0);
    return total->view(Layout::row_major(total->data, total->dtype, shape));
  }

  const DType answer = total_dtype(sparse.dtype());
  const bool keeps_one_axis = summed.count() + 1 == sparse.shape().size();
  size_t first_kept = 0;
  while (keeps_one_axis && summed[first_kept]) ++first_kept;
  const kernels::RowSumsKernel by_rows = kernels::row_sums_kernel(context.isa(), sparse.dtype());
  if (keeps_one_axis && first_kept == 0 && sparse.pattern().is_coalesced() && by_rows != nullptr) {
    Ref<Tensor> sums = Tensor::empty(context.heap(), answer, shape);
    sum_rows(context, sparse, by_rows, *sums);
    return sums;
  }
  const DType wide = is_inexact(answer) ? promote(answer, DType::float64) : answer;
  Ref<Tensor> sums = Tensor::zeros(context.heap(), wide, shape);
  const Layout cells = Layout::row_major(sums->data, wide, with_every_axis);
  const uint32_t* offsets =
      keeps_one_axis ? sparse.pattern().coordinates(context, first_kept) : nullptr;
  if (component_of(answer) == DType::float64) {
    add_entries_compensated(context, sparse, cells, offsets);
  } else if (sums_all) {
    reduce_into(context, TSR_SUM, sparse.values(), std::nullopt, 0,
                *sums->view(View{sums->data, wide, {}, {}}));
  } else {
    add_entries(context, sparse, cells, nullptr, offsets);
  }
  return wide == answer ? sums : cast(context, *sums, answer);
}

}  // namespace tensor
