#include "linalg/blas/triangular_solve.h"

#include <algorithm>

#include "base/error.h"
#include "core/promotion.h"
#include "linalg/blas/pivots.h"
#include "linalg/blas/trsm.h"
#include "linalg/safeguards/latrs.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

void check_matrix(const TriangularOperand& matrix) {
  require_known_flags(matrix.flags, TSR_UPPER | TSR_ADJOINT | TSR_UNIT_DIAGONAL);
  const View& x = matrix.elements;
  if (matrix.align) {
    require_rank(x, 2, "bands", "[..., K, N]");
    if (row_count(x) == 0 && column_count(x) > 0) {
      fail(TSR_SHAPE_MISMATCH, "bands ", x.shape, " have no row for the main diagonal");
    }
  } else if (x.rank() < 2 || row_count(x) != column_count(x)) {
    fail(TSR_SHAPE_MISMATCH, "matrix must be square, [..., N, N], not ", x.shape);
  }
}

Dims solution_shape(const TriangularOperand& matrix, const View& rhs) {
  check_matrix(matrix);
  require_rank(rhs, 1, "rhs", "[..., N, M] or [N]");
  const char* name = matrix.align ? "bands" : "matrix";
  const int64_t order = column_count(matrix.elements);
  const Extents inner = rhs.shape.last(std::min<size_t>(rhs.rank(), 2));
  if (inner[0] != order) {
    fail(TSR_SHAPE_MISMATCH, name, " ", matrix.elements.shape,
         matrix.align ? " describe a " : " holds a ", order, " x ", order, " matrix, but rhs ",
         rhs.shape, " has ", inner[0], " rows");
  }
  if (matrix.elements.rank() == 2) return Dims(rhs.shape);
  Dims shape = broadcast_batches({name, matrix.elements, 2}, {"rhs", rhs, inner.size()});
  shape.append(inner);
  return shape;
}

// The matrix's element [i, j] is in the band i - j rows below the main diagonal's, at place i or j.
Tile banded_elements(const View& bands, Alignment alignment, bool upper) {
  const Tile stored = first_matrix(bands);
  const bool by_row = upper ? !alignment.super_right : alignment.sub_right;
  return {stored.corner(upper && bands.size() > 0 ? row_count(bands) - 1 : 0, 0).start,
          stored.row_step + (by_row ? stored.column_step : 0),
          -stored.row_step + (by_row ? 0 : stored.column_step)};
}

// `elements` stands in for the operand's own.
Triangles triangles_of(const TriangularOperand& matrix, const View& elements) {
  const bool upper = (matrix.flags & TSR_UPPER) != 0;
  const int64_t order = column_count(elements);
  const Triangle first{matrix.align ? banded_elements(elements, Alignment(*matrix.align), upper)
                                    : first_matrix(elements),
                       order, std::min(row_count(elements), order) - 1,
                       (matrix.flags & TSR_UNIT_DIAGONAL) != 0};
  const Triangles given{first, upper, false, batch_axes(elements, 2)};
  return (matrix.flags & TSR_ADJOINT) != 0 ? given.adjoint() : given;
}

void solve(Context& context, const Triangles& triangles, const View& rhs, const View& result,
           DType dtype) {
  const PivotRange pivots = require_nonsingular(context, triangles);
  if (result.size() == 0) return;
  const auto solve_columns = [&](const View& given, const View& solution) {
    const DType computed = computed_as(dtype);
    solve_in_range(context, TriangularFactors(triangles), pivots, given, solution, computed,
                   [&] { Trsm(context, triangles, given, solution, computed).run(); });
  };
  if (rhs.rank() > 1) return solve_columns(rhs, result);
  const Sides vectors(rhs, result);
  solve_columns(vectors.rhs, vectors.result);
}

}  // namespace

Ref<Tensor> triangular_solve(Context& context, const TriangularOperand& matrix, const View& rhs) {
  const Dims shape = solution_shape(matrix, rhs);
  const DType dtype = inexact(promote(matrix.elements.dtype, rhs.dtype));
  const Triangles triangles = triangles_of(matrix, matrix.elements);
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, shape);
  solve(context, triangles, rhs, *result, dtype);
  return result;
}

void triangular_solve_into(Context& context, const TriangularOperand& matrix, const View& rhs,
                           Tensor& result) {
  result.require_writable(solution_shape(matrix, rhs));
  const DType dtype = inexact(promote(matrix.elements.dtype, rhs.dtype));
  require_castable(dtype, result.dtype);
  const SafeOperand elements(context, matrix.elements, result, SafeOperand::InPlace::unsafe);
  const SafeOperand values(context, rhs, result, SafeOperand::InPlace::safe);
  solve(context, triangles_of(matrix, *elements), *values, result, dtype);
}

}  // namespace tensor::linalg
