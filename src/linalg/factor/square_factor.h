#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/ref.h"
#include "core/tensor.h"
#include "linalg/factor/factor.h"
#include "linalg/safeguards/singularity.h"
#include "runtime/context.h"
#include "runtime/owned.h"

namespace tensor {

class SquareFactor;

// The flags of every call that factors a general or a positive definite matrix.
inline constexpr uint32_t kSingularFlags = TSR_ALLOW_SINGULAR | TSR_NAN_IF_SINGULAR;

// How banded input was packed, and so how its factors are when they are asked for.
struct BandForm {
  tsr_align align;
  int64_t below;
  int64_t above;
};

// A held matrix that was factored again (safeguards/gesvx.h), with its element [i, j] divided by 2
// to the power of rows()[i] + columns()[j].
struct Equilibrated {
  std::span<int64_t> rows() const {
    return {exponents->as<int64_t>(), static_cast<size_t>(exponents->shape[1])};
  }
  std::span<int64_t> columns() const { return {rows().data() + rows().size(), rows().size()}; }

  int64_t position;
  Ref<Tensor> exponents;
  Ref<Tensor> scaled;
  double root_of_norm = 0;
  Ref<SquareFactor> factor;
};

// LU or Cholesky factors. Dense and banded ones supply the virtual functions, and the functions
// after the class do the rest.
//
// A matrix that the input repeats with a stride of 0 is held once. The virtual functions speak of
// the held matrices, whose batch shape has 1 along such axes and so broadcasts to the whole.
// They know nothing of those that were equilibrated.
class SquareFactor : public Factor {
 public:
  int64_t order() const { return shape().back(); }
  Extents held() const { return held_; }
  int64_t held_count() const;

  // One of these follows the making of a factor, with the matrices that it was made from. The first
  // refuses singular ones, unless `flags` say otherwise.
  void safeguard(Context& context, const linalg::Bands& matrices, uint32_t flags);
  void safeguard_determinants(Context& context, const linalg::Bands& matrices);

  std::span<const Equilibrated> equilibrated() const { return equilibrated_; }

  // `solution` is [..., N, M], not empty, and of this dtype or a wider one to compute in. The held
  // matrices and `rhs`, of any dtype, broadcast to it. `rhs` is exactly it or apart from it.
  // Nothing is written if this throws, unless it was cancelled.
  void solve(Context& context, const View& rhs, const View& solution, bool adjoint) const {
    if (equilibrated_.empty()) return solve_as_factored(context, rhs, solution, adjoint);
    solve_with_equilibrated(context, rhs, solution, adjoint);
  }

  // A short way for one small system, which writes nothing if it declines. `result` is writable and
  // like `rhs`, which has not been checked.
  virtual bool try_small_solve(Context& /*context*/, const View& /*rhs*/, const View& /*result*/,
                               bool /*adjoint*/) const {
    return false;
  }

  // `solve`, with no care for the range. Cholesky is never asked for the adjoint.
  virtual void substitute(Context& context, const View& rhs, const View& solution,
                          bool adjoint) const = 0;

  virtual linalg::TriangularFactors factors() const = 0;

  // Nothing for dense matrices.
  virtual std::optional<BandForm> form() const = 0;

  // The 1-norm of each matrix, or null if the factor was made without them.
  virtual double* norms() const = 0;

  // New row-major tensors, [held..., rows, N].
  virtual Ref<Tensor> lower(Context& context) const = 0;
  virtual Ref<Tensor> upper(Context& context) const = 0;

 protected:
  SquareFactor(Heap& heap, Extents batch, Extents held, int64_t order, DType dtype);

  // In place of `safeguard`, for factors that are known to be sound and to have moderate pivots.
  void vouch() { pivot_range_ = linalg::PivotRange::moderate; }

 private:
  void solve_as_factored(Context& context, const View& rhs, const View& solution,
                         bool adjoint) const;
  void solve_with_equilibrated(Context& context, const View& rhs, const View& solution,
                               bool adjoint) const;
  linalg::Finding add_equilibrated(Context& context, const linalg::Bands& matrices,
                                   int64_t position, linalg::Criteria criteria);

  Dims held_;
  linalg::PivotRange pivot_range_ = linalg::PivotRange::extreme;
  HeapVector<Equilibrated> equilibrated_;
};

namespace linalg {

// Whether a short way may write an answer of this dtype and shape to `result`.
inline bool can_take_answer(const Tensor& result, const View& like) {
  return result.dtype == like.dtype && same_extents(result.shape, like.shape) &&
         result.is_writable();
}

Ref<Tensor> factor_solve(Context& context, const SquareFactor& factor, const View& rhs,
                         uint32_t flags);
void factor_solve_into(Context& context, const SquareFactor& factor, const View& rhs,
                       uint32_t flags, Tensor& result);
Ref<Tensor> factor_inv(Context& context, const SquareFactor& factor);
// `result` has the factor's shape, and a dtype that the factor's can be cast to.
void write_inverse(Context& context, const SquareFactor& factor, const View& result);

Ref<Tensor> factor_lower(Context& context, const SquareFactor& factor);
Ref<Tensor> factor_upper(Context& context, const SquareFactor& factor);
Ref<Tensor> factor_pivots(Context& context, const SquareFactor& factor);

// No partial product overflows or underflows.
Ref<Tensor> factor_det(Context& context, const SquareFactor& factor);
std::array<Ref<Tensor>, 2> factor_slogdet(Context& context, const SquareFactor& factor);

Ref<Tensor> factor_rcond(Context& context, const SquareFactor& factor);

// Of row-major square matrices.
void set_unit_diagonal(Context& context, const View& matrices);

// Row-major results for the held matrices, repeated for the whole batch.
Ref<Tensor> for_whole_batch(Context& context, const SquareFactor& factor, Ref<Tensor> held);

}  // namespace linalg
}  // namespace tensor
