#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/linalg/gbtrf.h"
#include "linalg/dense/getrf.h"

namespace tensor::linalg {

// As BlockedFactorization::cholesky, for a matrix that is too small for packed products to pay. Its
// rows are the columns of a band that fills it. They must be padded, and hold zeros outside the
// triangle.
class MiddlingCholesky {
 public:
  static bool suits(DType dtype, int64_t order);
  static int64_t padded_order(Isa isa, DType dtype, int64_t order);

  MiddlingCholesky(const Context& context, DType dtype, int64_t order);

  size_t scratch_bytes() const { return panel_bytes_; }

  // In the matrix's own precision. It first clears the diagonal's imaginary parts, which do not
  // count.
  double one_norm(const Tile& matrix, std::byte* scratch) const;
  void factor(const Crew& crew, const Tile& matrix) const;

 private:
  void reflect(const Tile& matrix) const;

  const kernels::GbtrfKernels& kernels_;
  int64_t order_;
  int64_t size_;
  int64_t imaginary_bytes_;
  Mover conjugate_;
  int64_t depth_;
  int64_t panel_pitch_;
  int64_t panel_bytes_;
};

}  // namespace tensor::linalg
