#pragma once

#include <cstdint>

#include "linalg/factor/square_factor.h"
#include "linalg/interleaved.h"

namespace tensor::linalg {

enum class DenseKind : uint8_t { lu, cholesky_of_lower, cholesky_of_upper };

// What a factor that never reaches the caller can do without.
enum class Norms : bool { skipped, kept };

// The factors of getrf or potrf. Making one only plans them; `compute` or `compute_to_keep`
// follows, with the same matrices. A zero pivot is not an error until the factor is safeguarded, so
// that a determinant can be 0.
class DenseFactor final : public SquareFactor {
 public:
  DenseFactor(Heap& heap, const View& matrices, DType dtype, DenseKind kind, Norms norms);

  // In `bytes()` of memory that someone else owns, which for Cholesky holds zeros.
  size_t bytes() const;
  void compute(Context& context, const View& matrices, std::byte* memory);

  void compute_to_keep(Context& context, const View& matrices);

  // The short way to compute and safeguard them, in the same memory. It may decline.
  bool try_small(const Context& context, const View& matrices, uint32_t flags, std::byte* memory);
  bool try_small_solve(Context& context, const View& rhs, const View& result,
                       bool adjoint) const override;

  void substitute(Context& context, const View& rhs, const View& solution,
                  bool adjoint) const override;
  TriangularFactors factors() const override;
  std::optional<BandForm> form() const override { return {}; }
  double* norms() const override { return norms_; }
  Ref<Tensor> lower(Context& context) const override;
  Ref<Tensor> upper(Context& context) const override;

 private:
  int64_t stored_count() const { return order() > 0 ? held_count() : 0; }
  void place(std::byte* memory);
  Layout squares() const;

  DenseKind kind_;
  Norms keeps_;
  bool is_small_ = false;
  int64_t ld_;
  int64_t* batch_strides_ = nullptr;
  double* norms_ = nullptr;
  int64_t* pivots_ = nullptr;
  std::byte* elements_ = nullptr;  // [held..., N, ld_]
  Ref<Tensor> memory_;
};

// The matrices that a kind of factoring sees in `matrices`.
Bands read_by(DenseKind kind, const View& matrices);

// Squares of L and U whose rows are `ld` elements apart. `batch` has only their batch axes.
TriangularFactors dense_triangles(const View& batch, int64_t order, int64_t ld, DenseKind kind,
                                  const int64_t* pivots);

// A factor to keep, made in one allocation by the short way, or null if that declines.
Ref<SquareFactor> try_small_factor(const Context& context, const View& matrix, DenseKind kind,
                                   uint32_t flags);

// A factor to keep, which has not been through its safeguards.
Ref<SquareFactor> factor_dense(Context& context, const View& matrices, DType dtype, DenseKind kind,
                               Norms norms);

// A batch of matrices that is not empty, and the row-major places for its results.
struct DenseProblem {
  View matrices;
  DenseKind kind;
  View factors;     // L and U in one square, with the diagonal U's; rows may be padded
  int64_t* pivots;  // null for Cholesky
  double* norms;    // null if not wanted
};

// Both choose_routes ask this. Larger matrices fill vectors well enough on their own, and a shorter
// batch would leave too many lanes idle.
constexpr bool pays_to_interleave(DType dtype, int64_t order, int64_t matrices) {
  constexpr int64_t kLargestReal = 12;
  constexpr int64_t kLargestComplex = 6;
  constexpr int64_t kShortestBatch = 8;
  return order <= (is_complex(dtype) ? kLargestComplex : kLargestReal) &&
         matrices >= kShortestBatch;
}

// The pivots of `count` matrices, `stride` elements apart, each as a matrix of one row.
inline StridedBatch pivot_rows(const int64_t* first, int64_t stride, int64_t count) {
  constexpr int64_t kSize = sizeof(int64_t);
  return {
      {reinterpret_cast<std::byte*>(const_cast<int64_t*>(first)), 0, kSize}, stride * kSize, count};
}

// getrf or potrf.
void factorize(Context& context, const DenseProblem& problem);

// The 1-norm of a matrix with contiguous rows, or of the Hermitian one that a triangle describes.
// `sums` has room for two rows.
double lange(const Context& context, DType dtype, const Tile& matrix, int64_t order, DenseKind kind,
             double* sums);

// As SquareFactor::substitute. For Cholesky's factors it is potrs.
void getrs(Context& context, const TriangularFactors& factors, const View& rhs,
           const View& solution, bool adjoint);

}  // namespace tensor::linalg
