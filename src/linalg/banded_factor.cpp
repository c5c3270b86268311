#include "linalg/banded_factor.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/promotion.h"
#include "linalg/band_factors.h"
#include "linalg/band_sums.h"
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
  // How the input was packed, and so how the factors are when they are asked for.
  struct Form {
    tsr_align align;
    int64_t below;
    int64_t above;
  };

  BandedFactor(Context& context, const View& input, const Bands& matrix, Method method, Form form)
      : Factor(input, factored_as(input.dtype)),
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

  void solve(Context& context, const View& rhs, const View& solution, bool adjoint) const override {
    factors_.solve(context, rhs, solution, adjoint);
  }

  Layout diagonal() const override { return factors_.diagonal(); }
  bool shares_diagonal() const override { return factors_.method() == Method::cholesky; }
  const Tensor& norms() const override { return *norms_; }

  Ref<Tensor> lower(Context& context) const override {
    Bands part = factors_.bands();
    part.above = 0;
    Bool one{1};
    if (!shares_diagonal()) {
      part.parts[Bands::kMain] = {{reinterpret_cast<std::byte*>(&one), 0, 0},
                                  {nullptr, DType::boolean, {}, {}}};
    }
    return pack_bands(context, part, held(), dtype(), form_.align, form_.below, 0);
  }

  Ref<Tensor> upper(Context& context) const override {
    Bands part = shares_diagonal() ? factors_.bands().adjoint() : factors_.bands();
    part.below = 0;
    return pack_bands(context, part, held(), dtype(), form_.align, 0, form_.below + form_.above);
  }

  Ref<Tensor> pivots(Context& context) const override {
    if (!factors_.swapped()) return {};
    Layout distances = factors_.swap_distances();
    if (is_complex(dtype())) {
      distances.dtype = component_of(dtype());
      for (int64_t& stride : distances.strides) stride *= 2;
    }
    Ref<Tensor> pivots =
        in_stage(context, 0, 0.8, [&] { return cast(context, distances, DType::int64); });
    const Stage stage(context, 0.8, 1);
    add_row_numbers(context, *pivots);
    return pivots;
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

  Form form_;
  BandFactors factors_;
  Ref<Tensor> memory_;
  Ref<Tensor> norms_;
};

// The whole matrix, from either triangle. As in LAPACK, its diagonal's imaginary parts are ignored.
Bands hermitian(const Bands& triangle, bool upper) {
  Bands whole = upper ? triangle.adjoint() : triangle;
  whole.above = whole.below;
  whole.parts[Bands::kUpper] = whole.adjoint().parts[Bands::kUpper];
  whole.parts[Bands::kMain].real_only = true;
  return whole;
}

}  // namespace

Ref<tensor::Factor> banded_lu(Context& context, const View& bands, tsr_align align, int64_t below,
                              uint32_t flags) {
  require_known_flags(flags, 0);
  const Bands matrix = Bands::packed(bands, align, below);
  const BandedFactor::Form form{align, below, row_count(bands) - 1 - below};
  return tensor::Factor::create<BandedFactor>(context.heap(), context, bands, matrix, Method::lu,
                                              form);
}

Ref<tensor::Factor> banded_cholesky(Context& context, const View& bands, tsr_align align,
                                    uint32_t flags) {
  require_known_flags(flags, TSR_UPPER);
  require_rank(bands, 2, "bands", "[..., K, N]");
  const bool upper = (flags & TSR_UPPER) != 0;
  const int64_t reach = std::max<int64_t>(row_count(bands) - 1, 0);
  const Bands matrix = hermitian(Bands::packed(bands, align, upper ? 0 : reach), upper);
  return tensor::Factor::create<BandedFactor>(context.heap(), context, bands, matrix,
                                              Method::cholesky,
                                              BandedFactor::Form{align, reach, 0});
}

}  // namespace tensor::linalg
