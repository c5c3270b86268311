#include "linalg/banded/banded_factor.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/promotion.h"
#include "linalg/banded/gbmv.h"
#include "linalg/banded/gbtrf.h"
#include "linalg/parts.h"
#include "linalg/systems.h"
#include "ops/copy.h"

namespace tensor::linalg {
namespace {

// The part of the progress for a separate pass that finds the norms.
constexpr double kNormShare = 0.1;

// The part of a matrix that a method reads.
Bands read_by(Method method, Bands matrix) {
  if (method == Method::cholesky) matrix.above = 0;
  return matrix;
}

class BandedFactor final : public tensor::Factor {
 public:
  BandedFactor(Context& context, const Bands& matrix, Extents batch_shape, Extents held_shape,
               DType factored, Method method, BandForm form)
      : Factor(context.heap(), batch_shape, held_shape, matrix.order, factored),
        form_(form),
        factors_(context.isa(), read_by(method, matrix), held(), method, dtype()),
        memory_(Tensor::empty(context.heap(), DType::uint8,
                              Dims{checked_add(factors_.bytes(), kCacheLine)})) {
    std::byte* memory = align_to_cache_line(memory_->data);
    if (factors_.finds_norms()) {
      norms_ = Tensor::zeros(context.heap(), DType::float64, held());
      factors_.compute(context, read_by(method, matrix), memory, norms_->as<double>());
    } else {
      in_stage(context, 0, 1 - kNormShare,
               [&] { factors_.compute(context, read_by(method, matrix), memory); });
      const Stage stage(context, 1 - kNormShare, 1);
      norms_ = one_norms(context, matrix, held(), dtype());
    }
    remeasure_overflows(context, matrix);
  }

  void substitute(Context& context, const View& rhs, const View& solution,
                  bool adjoint) const override {
    factors_.solve(context, rhs, solution, adjoint);
  }

  TriangularFactors factors() const override { return factors_.factors(); }
  std::optional<BandForm> form() const override { return form_; }
  double* norms() const override { return norms_->as<double>(); }

  Ref<Tensor> lower(Context& context) const override {
    Bands part = factors_.bands();
    part.above = 0;
    Bool one{1};
    if (factors_.method() == Method::lu) {
      part.parts[Bands::kMain] = {{reinterpret_cast<std::byte*>(&one), 0, 0},
                                  {nullptr, DType::boolean, {}, {}}};
    }
    return pack_bands(context, part, held(), dtype(), form_.align, form_.below, 0);
  }

  Ref<Tensor> upper(Context& context) const override {
    Bands part =
        factors_.method() == Method::cholesky ? factors_.bands().adjoint() : factors_.bands();
    part.below = 0;
    return pack_bands(context, part, held(), dtype(), form_.align, 0, form_.below + form_.above);
  }

 private:
  // What overflows in single precision may not in double.
  void remeasure_overflows(Context& context, const Bands& matrix) {
    const DType wider = promote(dtype(), DType::float64);
    const std::span norms(norms_->as<double>(), norms_->size());
    const auto overflowed = [](double norm) { return std::isinf(norm); };
    if (wider == dtype() || std::ranges::none_of(norms, overflowed)) return;
    const Stage stage(context, 1, 1);
    const Ref<Tensor> again = one_norms(context, matrix, held(), wider);
    for (size_t i = 0; i < norms.size(); ++i) {
      if (overflowed(norms[i])) norms[i] = again->as<double>()[i];
    }
  }

  BandForm form_;
  BandFactors factors_;
  Ref<Tensor> memory_;
  Ref<Tensor> norms_;
};

Ref<tensor::Factor> vetted(Context& context, const View& input, const Bands& matrix, Method method,
                           BandForm form, uint32_t flags) {
  const View batch = batch_axes(input, 2);
  Ref<tensor::Factor> factor = factor_bands(context, matrix, batch.shape, stored_part(batch).shape,
                                            factored_as(input.dtype), method, form);
  factor->safeguard(context, matrix, flags);
  return factor;
}

}  // namespace

Ref<tensor::Factor> factor_bands(Context& context, const Bands& matrix, Extents batch, Extents held,
                                 DType dtype, Method method, BandForm form) {
  return tensor::Factor::create<BandedFactor>(context.heap(), context, matrix, batch, held, dtype,
                                              method, form);
}

Ref<tensor::Factor> banded_lu(Context& context, const View& bands, tsr_align align, int64_t below,
                              uint32_t flags) {
  require_known_flags(flags, kSingularFlags);
  const Bands matrix = Bands::packed(bands, align, below);
  return vetted(context, bands, matrix, Method::lu, {align, below, row_count(bands) - 1 - below},
                flags);
}

Ref<tensor::Factor> banded_cholesky(Context& context, const View& bands, tsr_align align,
                                    uint32_t flags) {
  require_known_flags(flags, TSR_UPPER | kSingularFlags);
  require_rank(bands, 2, "bands", "[..., K, N]");
  const bool upper = (flags & TSR_UPPER) != 0;
  const int64_t reach = std::max<int64_t>(row_count(bands) - 1, 0);
  const Bands matrix = Bands::packed(bands, align, upper ? 0 : reach).hermitian(upper);
  return vetted(context, bands, matrix, Method::cholesky, {align, reach, 0}, flags);
}

}  // namespace tensor::linalg
