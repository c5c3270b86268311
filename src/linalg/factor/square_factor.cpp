#include "linalg/factor/square_factor.h"

#include <cstring>
#include <numeric>

#include "linalg/parts.h"
#include "linalg/safeguards/gesvx.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor {

SquareFactor::SquareFactor(Heap& heap, Extents batch, Extents held, int64_t order, DType dtype)
    : Factor(Kind::square, dtype, batch, order, order),
      held_(held),
      equilibrated_(HeapAllocator<Equilibrated>(heap)) {}

int64_t SquareFactor::held_count() const {
  return std::accumulate(held_.begin(), held_.end(), int64_t{1}, std::multiplies<>());
}

void SquareFactor::solve_as_factored(Context& context, const View& rhs, const View& solution,
                                     bool adjoint) const {
  linalg::TriangularFactors own = factors();
  adjoint &= !own.is_cholesky();
  if (adjoint) own = own.adjoint();
  linalg::solve_in_range(context, own, pivot_range_, rhs, solution, solution.dtype,
                         [&] { substitute(context, rhs, solution, adjoint); });
}

namespace linalg {
namespace {

Dims solution_shape(const SquareFactor& factor, const View& rhs, uint32_t flags) {
  require_known_flags(flags, TSR_ADJOINT);
  const View matrices{nullptr, factor.dtype(), factor.shape(), factor.shape()};
  return applied_shape({"factor", matrices, 2}, factor.order(), "rhs", rhs);
}

void solve(Context& context, const SquareFactor& factor, const View& rhs, uint32_t flags,
           const View& result) {
  if (result.size() == 0) return;
  const Sides sides(rhs, result);
  write_as(context, sides.result, promote(factor.dtype(), rhs.dtype), [&](const View& solution) {
    factor.solve(context, sides.rhs, solution, (flags & TSR_ADJOINT) != 0);
  });
}

Ref<Tensor> triangles_of(Context& context, const SquareFactor& factor, bool upper) {
  Ref<Tensor> held = upper ? factor.upper(context) : factor.lower(context);
  for (const Equilibrated& equilibrated : factor.equilibrated()) {
    transfer(context, *unscaled_triangle(context, equilibrated, upper),
             part_served(factor, equilibrated.position, *held, 2));
  }
  return for_whole_batch(context, factor, std::move(held));
}

// Of the held matrices, as they were first factored.
void write_pivots(const Context& context, const SquareFactor& factor, int64_t* rows) {
  const TriangularFactors factors = factor.factors();
  const int64_t order = factor.order();
  for_each_part(context, factor.held_count() * order, kCheckedElements, [&](Range part) {
    for (int64_t i = part.begin, position = i / order, row = i % order; i < part.end; ++i) {
      rows[i] = factors.pivot_row(row, position);
      row = row + 1 == order ? 0 : row + 1;
      position += row == 0 ? 1 : 0;
    }
  });
}

}  // namespace

void set_unit_diagonal(Context& context, const View& matrices) {
  Layout diagonals(batch_axes(matrices, 2));
  diagonals.add_axis(column_count(matrices), column_count(matrices) + 1);
  Bool one{1};
  const Unreported unreported(context);
  transfer(context, {reinterpret_cast<std::byte*>(&one), DType::boolean, {}, {}}, diagonals);
}

Ref<Tensor> for_whole_batch(Context& context, const SquareFactor& factor, Ref<Tensor> held) {
  if (same_extents(factor.held(), factor.batch())) return held;
  Dims shape(factor.batch());
  shape.append(held->shape.subspan(shape.size()));
  Ref<Tensor> whole = Tensor::empty(context.heap(), held->dtype, shape);
  transfer(context, *held, *whole);
  return whole;
}

Ref<Tensor> factor_solve(Context& context, const SquareFactor& factor, const View& rhs,
                         uint32_t flags) {
  Ref<Tensor> result = Tensor::empty(context.heap(), promote(factor.dtype(), rhs.dtype),
                                     solution_shape(factor, rhs, flags));
  if (!factor.try_small_solve(context, rhs, *result, flags == TSR_ADJOINT))
    solve(context, factor, rhs, flags, *result);
  return result;
}

void factor_solve_into(Context& context, const SquareFactor& factor, const View& rhs,
                       uint32_t flags, Tensor& result) {
  if ((flags == 0 || flags == TSR_ADJOINT) && can_take_answer(result, rhs) &&
      factor.try_small_solve(context, rhs, result, flags == TSR_ADJOINT)) {
    return;
  }
  result.require_writable(solution_shape(factor, rhs, flags));
  require_castable(promote(factor.dtype(), rhs.dtype), result.dtype);
  const SafeOperand values(context, rhs, result, SafeOperand::InPlace::safe);
  solve(context, factor, *values, flags, result);
}

Ref<Tensor> factor_inv(Context& context, const SquareFactor& factor) {
  Ref<Tensor> inverse = Tensor::empty(context.heap(), factor.dtype(), factor.shape());
  write_inverse(context, factor, *inverse);
  return inverse;
}

void write_inverse(Context& context, const SquareFactor& factor, const View& result) {
  if (result.size() == 0) return;
  // Each row of the identity is a window on one run of zeros, which has a 1 in the middle.
  const DType dtype = factor.dtype();
  const size_t middle = (factor.order() - 1) * size_of(dtype);
  const SideScratch run(context.heap(), 2 * middle + size_of(dtype));
  std::memset(run.of(), 0, 2 * middle + size_of(dtype));
  visit_computed(dtype, [&]<class T>(T) { *reinterpret_cast<T*>(run.of() + middle) = 1; });
  const std::array<int64_t, 2> strides{-1, 1};
  const View identity{run.of() + middle, dtype, factor.shape().last(2), strides};

  if (result.dtype == dtype && factor.try_small_solve(context, identity, result, false)) return;
  if (result.dtype == dtype && same_extents(factor.held(), factor.batch())) {
    return factor.solve(context, identity, result, false);
  }
  Dims shape(factor.held());
  shape.append(identity.shape);
  const Temporary held(context.heap(), dtype, shape);
  factor.solve(context, identity, held.view(), false);
  transfer(context, held.view(), result);
}

Ref<Tensor> factor_lower(Context& context, const SquareFactor& factor) {
  return triangles_of(context, factor, false);
}

Ref<Tensor> factor_upper(Context& context, const SquareFactor& factor) {
  return triangles_of(context, factor, true);
}

Ref<Tensor> factor_pivots(Context& context, const SquareFactor& factor) {
  Dims shape(factor.held());
  shape.push_back(factor.order());
  Ref<Tensor> held = Tensor::empty(context.heap(), DType::int64, shape);
  write_pivots(context, factor, held->as<int64_t>());
  for (const Equilibrated& again : factor.equilibrated()) {
    write_pivots(context, *again.factor, held->as<int64_t>() + again.position * factor.order());
  }
  return for_whole_batch(context, factor, std::move(held));
}

}  // namespace linalg
}  // namespace tensor
