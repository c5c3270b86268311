// Each peer's way to do each job. Every peer has a file of its own, to keep its headers there.
// Operands are float32 unless a comment says otherwise. The last array is the race's result.
#pragma once

#include "race.h"

namespace bench {

enum class Formula : uint8_t { arithmetic, functions };
constexpr const char* source_of(Formula formula) {
  return formula == Formula::arithmetic ? "x * y + z * (x - y)" : "exp(-x * x) * sqrt(y) + z";
}

// Of a [64, 1, 128, 2] array of floats, or of the complex numbers that those pairs make.
enum class View : uint8_t {
  view_as_real,
  view_as_complex,
  real,
  imag,
  slice,
  select,
  reshape,
  permute,
  broadcast_to,
  squeeze,
  unsqueeze
};

namespace libtorch {
std::string version();
// Also turns off autograd's bookkeeping, for good.
void start(int threads);
Peer normal(const Array& result);
Peer copy_in(const Array& x, const Array& result);
Peer add(const Array& a, const Array& b, const Array& result);
Peer add_allocating(const Array& a, const Array& b, const Array& result);
Peer sum(const Array& x, int32_t axis, const Array& result);
Peer function(tsr_unary_op op, const Array& x, const Array& result);
Peer formula(Formula formula, const Array& x, const Array& y, const Array& z, const Array& result);
Peer matmul(const Array& a, const Array& b, const Array& result);
Peer fft(const Array& x, const Array& result);
Peer view(View view, const Array& pairs, const Array& result);
Peer sparse_multiply(const Array& indices, const Array& values, const Array& dense,
                     const Array& result);
}  // namespace libtorch

namespace eigen {
std::string version();
// Operands are matrices: of the result's shape, or with axes of length 1, or `b` transposed.
Peer add(const Array& a, const Array& b, const Array& result);
Peer add_allocating(const Array& a, const Array& b, const Array& result);
Peer sum(const Array& x, int32_t axis, const Array& result);
Peer function(tsr_unary_op op, const Array& x, const Array& result);
Peer formula(Formula formula, const Array& x, const Array& y, const Array& z, const Array& result);
Peer matmul(const Array& a, const Array& b, const Array& result);
// These are float64, and Eigen knows their order when it is compiled.
Peer matmul_of_order_4(const Array& a, const Array& b, const Array& result);
Peer solve_of_order_4(const Array& a, const Array& rhs, const Array& result);
}  // namespace eigen

// Bands are by column. LAPACK gets its own copies of all operands, in the order that it likes.
namespace lapack {
std::string version();
void start(int threads);
Peer matmul(const Array& a, const Array& b, const Array& result);
Peer banded_triangular_solve(const Array& bands, const Array& rhs, const Array& result);
// These are float64. A factoring shows that it is right by solving for `rhs`.
Peer banded_lu_solve(const Array& bands, const Array& rhs, const Array& result);
Peer banded_lu(const Array& bands, const Array& rhs, const Array& result);
Peer banded_cholesky(const Array& bands, const Array& rhs, const Array& result);
Peer dense_cholesky(const Array& matrix, const Array& rhs, const Array& result);
Peer dense_lu(const Array& matrix, const Array& rhs, const Array& result);
Peer matrix_by_vector(const Array& a, const Array& x, const Array& result);
// The transpose of x times x. Only one triangle is timed, although libtensor fills both.
Peer gram_matrix(const Array& x, const Array& result);
// `bands` is [3, systems, N] and `rhs` is [systems, N].
Peer tridiagonal_solves(const Array& bands, const Array& rhs, const Array& result);
}  // namespace lapack

namespace onednn {
std::string version();
// `a` has the result's shape, and both operands are dense.
Peer add(const Array& a, const Array& b, const Array& result);
Peer matmul(const Array& a, const Array& b, const Array& result);
}  // namespace onednn

namespace fftw {
std::string version();
void start(int threads);
// Of each row, in either precision and without scaling. The plan is measured beforehand.
Peer fft(tsr_fft_kind kind, const Array& x, const Array& result);
}  // namespace fftw

// These borrow their operands, which the race's own call keeps alive.
namespace formulas {
Peer arithmetic(const Array& x, const Array& y, const Array& z, const Array& result);
Peer layer_norm(const Array& x, const Array& gain, const Array& bias, const Array& result);
}  // namespace formulas

namespace generators {
std::string boost_version();
Peer boost_normal(const Array& result);
Peer box_muller_loop(const Array& result);
}  // namespace generators

}  // namespace bench
