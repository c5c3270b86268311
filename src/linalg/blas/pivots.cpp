#include "linalg/blas/pivots.h"

#include "base/error.h"
#include "iter/batch.h"
#include "linalg/safeguards/magnitudes.h"

namespace tensor::linalg {

PivotRange require_nonsingular(const Context& context, const Triangles& triangles) {
  const Triangle& first = triangles.first;
  const View& batch = triangles.batch;
  if (first.unit_diagonal || first.order == 0 || batch.size() == 0) return PivotRange::moderate;
  const int64_t step = first.by_diagonals().column_step;
  // What a zero stride repeats is looked at once.
  const int64_t rows = step == 0 ? 1 : first.order;
  const auto measure = [&](int64_t offset, int64_t count) {
    return magnitudes_of(context, batch.dtype, first.elements.start + offset, step, count);
  };
  const double limit = kernels::largest_moderate(batch.dtype);
  // One matrix is cleared sooner than a loop over its batch is planned.
  if (batch.rank() == 0 && measure(0, rows).lie_within(limit)) return PivotRange::moderate;

  const Layout distinct = stored_part(batch);
  Layout diagonals = distinct;
  diagonals.data = first.elements.start;
  diagonals.add_axis(rows, step / batch.element_size());
  const Magnitudes all = magnitudes_of(context, diagonals);
  if (all.least > 0) return all.lie_within(limit) ? PivotRange::moderate : PivotRange::extreme;

  const Batch matrices(distinct.shape);
  BatchItem matrix(matrices, 0);
  for (; measure(matrix.offset(batch), rows).least > 0; matrix.advance())
    checkpoint_row(context, matrix.number(), rows);
  int64_t row = 0;
  for (; measure(matrix.offset(batch) + row * step, 1).least > 0; ++row)
    checkpoint_row(context, row, 1);
  fail(TSR_SINGULAR, matrix_name(distinct.shape, matrix.number()),
       " is singular: its pivot in row ", row, " is 0");
}

}  // namespace tensor::linalg
