#pragma once

#include <tensor.h>

#include <cstddef>
#include <cstdint>

#include "base/ref.h"
#include "linalg/banded/gbtrf_routes.h"
#include "linalg/factor/square_factor.h"

namespace tensor::linalg {

// The factors of gbtrf or pbtrf. Making one only plans them; `compute` or `compute_to_keep`
// follows, with the same matrices.
class BandedFactor final : public SquareFactor {
 public:
  // `held` is `batch`, with 1 where the matrices only repeat.
  BandedFactor(Context& context, const Bands& matrices, Extents batch, Extents held, DType dtype,
               Method method, BandForm form);

  // In `bytes()` of memory that someone else owns. Norms are found only if that is cheap.
  size_t bytes() const;
  void compute(Context& context, const Bands& matrices, std::byte* memory);

  // In memory of its own, and with norms.
  void compute_to_keep(Context& context, const Bands& matrices);

  void substitute(Context& context, const View& rhs, const View& solution,
                  bool adjoint) const override;
  TriangularFactors factors() const override;
  std::optional<BandForm> form() const override { return form_; }
  double* norms() const override { return has_norms_ ? norms_ : nullptr; }
  Ref<Tensor> lower(Context& context) const override;
  Ref<Tensor> upper(Context& context) const override;

 private:
  // L's multipliers and U together, or for Cholesky L alone.
  Bands stored_bands() const;

  Method method_;
  Route route_;
  bool has_norms_ = false;
  BandForm form_;
  int64_t below_;
  int64_t above_;
  BandLayout layout_;
  Layout matrices_;  // the batch axes, of each matrix's element [0, 0]
  int64_t max_pivot_offset_ = 0;
  double* norms_ = nullptr;
  Ref<Tensor> memory_;
};

// A factor to keep, which has not been through its safeguards.
Ref<SquareFactor> factor_bands(Context& context, const Bands& matrices, Extents batch, Extents held,
                               DType dtype, Method method, BandForm form);

Ref<SquareFactor> banded_lu(Context& context, const View& bands, tsr_align align, int64_t below,
                            uint32_t flags);
Ref<SquareFactor> banded_cholesky(Context& context, const View& bands, tsr_align align,
                                  uint32_t flags);

}  // namespace tensor::linalg
