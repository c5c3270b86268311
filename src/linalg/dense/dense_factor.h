#pragma once

#include <cstdint>

#include "linalg/blas/trsm.h"
#include "linalg/factor/factor.h"

namespace tensor::linalg {

// Up to this order, a batch is factored and solved with a matrix in each lane.
constexpr int64_t largest_grouped_order(DType dtype) { return is_complex(dtype) ? 6 : 12; }
// A shorter batch would leave too many lanes idle.
inline constexpr int64_t kShortestGroupedBatch = 8;

enum class DenseKind : uint8_t { lu, cholesky_of_lower, cholesky_of_upper };

// What a factor that never reaches the caller can do without.
enum class Norms : bool { skipped, kept };

// L and U in one square, with the diagonal U's. A zero there is not an error until the factor is
// vetted, so that a determinant can be 0.
class DenseFactor final : public Factor {
 public:
  DenseFactor(Context& context, const View& matrices, DType dtype, DenseKind kind, Norms norms);

  void substitute(Context& context, const View& rhs, const View& solution,
                  bool adjoint) const override;
  TriangularFactors factors() const override;
  std::optional<BandForm> form() const override { return {}; }
  bool shares_diagonal() const { return !pivots_; }
  double* norms() const override { return norms_ ? norms_->as<double>() : nullptr; }
  Ref<Tensor> lower(Context& context) const override { return triangle(context, false); }
  Ref<Tensor> upper(Context& context) const override { return triangle(context, true); }

 private:
  Triangles triangles(bool upper) const;
  Ref<Tensor> triangle(Context& context, bool upper) const;
  bool try_solving_groups(Context& context, const View& rhs, const View& solution,
                          bool adjoint) const;
  bool try_solving_vectors(Context& context, const View& rhs, const View& solution,
                           bool adjoint) const;
  void permute(Context& context, const View& x, bool backwards) const;

  Ref<Tensor> squares_;  // [held..., N, N], whose rows may have gaps between them
  Ref<Tensor> pivots_;   // int64 [held..., N]; null for Cholesky
  Ref<Tensor> norms_;    // null if skipped, or if there are no elements to measure
};

// Fills in a factor's tensors from the held matrices. Null `swaps` ask for Cholesky.
struct DenseWork {
  View matrices;
  bool from_lower;
  const Tensor& squares;
  const Tensor* pivots;
  const Tensor* norms;
};
void factor_squares(Context& context, const DenseWork& work);

}  // namespace tensor::linalg
