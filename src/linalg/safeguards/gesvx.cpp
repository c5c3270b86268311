#include "linalg/safeguards/gesvx.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/scalar/arithmetic.h"
#include "linalg/banded/gbtrf.h"
#include "linalg/dense/dense_factor.h"
#include "linalg/safeguards/equilibration.h"
#include "linalg/safeguards/unbounded.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

// A right-hand side is scaled to no more than this power of two, which leaves its solution room.
constexpr int64_t kHighestExponent = 960;

template <class Visitor>
void visit_wide(DType dtype, const Visitor& visitor) {
  is_complex(dtype) ? visitor(std::complex<double>{}) : visitor(double{});
}

// Calls visit(row, column, element) down each column in turn.
template <class Wide, class Visit>
void walk_columns(const Context& context, const Bands& matrix, const Visit& visit) {
  for (int64_t j = 0; j < matrix.order; ++j) {
    checkpoint_row(context, j, matrix.count());
    matrix.walk_column(
        j, [&](int64_t i, std::byte* element) { visit(i, j, *reinterpret_cast<Wide*>(element)); });
  }
}

// The 1-norm itself may not fit.
template <class Wide>
double root_of_norm(const Context& context, const Bands& matrix) {
  Unbounded<double> norm(0);
  Unbounded<double> sum(0);
  int64_t column = 0;
  walk_columns<Wide>(context, matrix, [&](int64_t, int64_t j, const Wide& element) {
    if (std::exchange(column, j) != j) sum = 0;
    const Unbounded<Wide> term(element);
    sum = sum - Unbounded<double>(-scalar::abs(term.fraction()), term.exponent());
    if ((norm - sum).fraction() < 0) norm = sum;
  });
  return shifted(std::sqrt(shifted(norm.fraction(), norm.exponent() & 1)), norm.exponent() >> 1);
}

// Divides each row of x by its power of two, and each column by one that brings it well within the
// range, which is left in `shifts`.
template <class Wide>
void scale_sides(const Context& context, const View& x, std::span<const int64_t> rows,
                 int64_t* shifts) {
  const int64_t order = row_count(x);
  const int64_t columns = column_count(x);
  for (int64_t index = 0; index < x.size() / order; ++index) {
    checkpoint_row(context, index, order);
    Wide* column = x.as<Wide>() + index / columns * order * columns + index % columns;
    int64_t highest = kNoExponent;
    int64_t lowest = -kNoExponent;
    for (int64_t i = 0; i < order; ++i) {
      const int64_t exponent = exponent_of(column[i * columns]);
      if (exponent == kNoExponent) continue;
      highest = std::max(highest, exponent - rows[i]);
      lowest = std::min(lowest, exponent - rows[i]);
    }
    shifts[index] =
        highest == kNoExponent ? 0 : highest - std::min((highest - lowest) / 2, kHighestExponent);
    for (int64_t i = 0; i < order; ++i) {
      column[i * columns] = shifted(column[i * columns], -rows[i] - shifts[index]);
    }
  }
}

template <class Wide>
void unscale_solutions(const Context& context, const View& x, std::span<const int64_t> rows,
                       const int64_t* shifts) {
  const int64_t order = row_count(x);
  const int64_t columns = column_count(x);
  for (int64_t index = 0; index < x.size() / columns; ++index) {
    checkpoint_row(context, index, columns);
    Wide* row = x.as<Wide>() + index * columns;
    const int64_t* own = shifts + index / order * columns;
    for (int64_t j = 0; j < columns; ++j) row[j] = shifted(row[j], own[j] - rows[index % order]);
  }
}

// Solves in place, with a step of iterative refinement. No scaling suits every right-hand side, and
// the step recovers the digits of the unknowns that this one made small.
template <class Wide>
void solve_and_refine(Context& context, const Equilibrated& equilibrated, const View& x,
                      bool adjoint, std::byte* scratch) {
  const View residual{scratch, x.dtype, x.shape, x.strides};
  transfer(context, x, residual);
  equilibrated.factor->substitute(context, x, x, adjoint);
  const Bands matrix = stored_matrix(*equilibrated.factor, *equilibrated.scaled);
  const Loader<Wide> load = loader_for<Wide>(equilibrated.scaled->dtype, adjoint);
  const int64_t order = matrix.order;
  const int64_t columns = column_count(x);
  for (int64_t index = 0; index < x.size() / columns; ++index) {
    checkpoint_row(context, index, columns * matrix.count());
    const int64_t j = index % order;
    matrix.walk_column(j, [&](int64_t i, const std::byte* address) {
      const Wide element = load(address);
      const Wide* from = x.as<Wide>() + (index - j + (adjoint ? i : j)) * columns;
      Wide* to = residual.as<Wide>() + (index - j + (adjoint ? j : i)) * columns;
      for (int64_t k = 0; k < columns; ++k) to[k] -= element * from[k];
    });
  }
  equilibrated.factor->substitute(context, residual, residual, adjoint);
  for_each_part(context, x.size(), kCheckedElements, [&](Range part) {
    for (int64_t i = part.begin; i < part.end; ++i) x.as<Wide>()[i] += residual.as<Wide>()[i];
  });
}

}  // namespace

Bands stored_matrix(const SquareFactor& factor, const View& stored) {
  const std::optional<BandForm> form = factor.form();
  return form ? Bands::packed(stored, form->align, form->below)
              : Bands::dense(stored, factor.order(), factor.order());
}

Equilibrated equilibrate_and_factor(Context& context, const SquareFactor& factor, int64_t position,
                                    const Bands& matrix) {
  const DType dtype = promote(factor.dtype(), DType::float64);
  const std::optional<BandForm> form = factor.form();
  const Ref<Tensor> scaled =
      form ? pack_bands(context, matrix, {}, dtype, form->align, form->below, form->above)
           : unpack_bands(context, matrix, {}, dtype);
  const Bands elements = stored_matrix(factor, *scaled);
  Equilibrated equilibrated{
      position, Tensor::empty(context.heap(), DType::int64, Dims{2, factor.order()}), scaled};
  const std::span<int64_t> rows = equilibrated.rows();
  const std::span<int64_t> columns = equilibrated.columns();
  find_scaling(context, elements, rows, columns);
  visit_wide(dtype, [&]<class Wide>(Wide) {
    equilibrated.root_of_norm = root_of_norm<Wide>(context, elements);
    walk_columns<Wide>(context, elements, [&](int64_t i, int64_t j, Wide& element) {
      element = shifted(element, -rows[i] - columns[j]);
    });
  });
  equilibrated.factor = form ? factor_bands(context, elements, {}, {}, dtype, Method::lu, *form)
                             : factor_dense(context, *scaled, dtype, DenseKind::lu, Norms::skipped);
  return equilibrated;
}

Layout part_served(const SquareFactor& factor, int64_t position, const View& x, size_t inner) {
  Layout part(x);
  const Extents held = factor.held();
  for (size_t axis = held.size(), own = x.rank() - inner; axis-- > 0; position /= held[axis]) {
    --own;
    if (held[axis] == 1) continue;
    part.data += position % held[axis] * x.strides[own] * x.element_size();
    part.shape[own] = 1;
  }
  return part;
}

Ref<Tensor> unscaled_triangle(Context& context, const Equilibrated& equilibrated, bool upper) {
  const SquareFactor& factor = *equilibrated.factor;
  const std::optional<BandForm> form = factor.form();
  Ref<Tensor> stored = upper ? factor.upper(context) : factor.lower(context);
  const Bands triangle = form ? Bands::packed(*stored, form->align, upper ? 0 : form->below)
                              : stored_matrix(factor, *stored);
  // The rows' powers follow their swaps. Those of a banded L stay where each step found them.
  const Ref<Tensor> exponents = copy(context, *equilibrated.exponents);
  int64_t* rows = exponents->as<int64_t>();
  const TriangularFactors factors = factor.factors();
  int64_t steps = 0;
  visit_wide(factor.dtype(), [&]<class Wide>(Wide) {
    walk_columns<Wide>(context, triangle, [&](int64_t i, int64_t j, Wide& element) {
      for (; steps < (form && !upper ? j + 1 : factor.order()); ++steps) {
        std::swap(rows[steps], rows[factors.pivot_row(steps)]);
      }
      element = shifted(element, rows[i] + (upper ? equilibrated.columns()[j] : -rows[j]));
    });
  });
  return stored;
}

}  // namespace tensor::linalg

// The refined solutions are kept aside until the others, which may fail, have been written.
void tensor::SquareFactor::solve_with_equilibrated(Context& context, const View& rhs,
                                                   const View& solution, bool adjoint) const {
  using namespace linalg;
  const DType wide = promote(solution.dtype, DType::float64);
  const Dims shape = part_served(*this, 0, solution, 2).shape;
  const int64_t bytes = checked_byte_count(wide, shape);
  const int64_t count = std::ssize(equilibrated_);
  // After the solutions come a residual, and a shift for each column.
  const SideScratch memory(context.heap(),
                           checked_add(checked_multiply(bytes, count + 1), bytes / order()));
  const auto kept = [&](int64_t i, DType dtype) {
    return Layout::row_major(memory.of() + i * bytes, dtype, shape);
  };
  std::byte* residual = memory.of() + count * bytes;
  auto* shifts = reinterpret_cast<int64_t*>(residual + bytes);
  for (int64_t i = 0; i < count; ++i) {
    const Unreported unreported(context);
    context.checkpoint();
    const Equilibrated& again = equilibrated_[i];
    const Layout x = kept(i, wide);
    transfer(context, part_served(*this, again.position, broadcast_layout(rhs, solution.shape), 2),
             x);
    visit_wide(wide, [&]<class Wide>(Wide) {
      scale_sides<Wide>(context, x, adjoint ? again.columns() : again.rows(), shifts);
      solve_and_refine<Wide>(context, again, x, adjoint, residual);
      unscale_solutions<Wide>(context, x, adjoint ? again.rows() : again.columns(), shifts);
    });
    if (solution.dtype == wide) continue;
    // A cast may take memory, which a plain copy does not, so it comes before anything is written.
    transfer(context, x, kept(count, solution.dtype));
    transfer(context, kept(count, solution.dtype), kept(i, solution.dtype));
  }
  if (count < held_count()) solve_as_factored(context, rhs, solution, adjoint);
  for (int64_t i = 0; i < count; ++i) {
    transfer(context, kept(i, solution.dtype),
             part_served(*this, equilibrated_[i].position, solution, 2));
  }
}
