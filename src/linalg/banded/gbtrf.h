#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/banded/bands.h"
#include "linalg/banded/gbtf2.h"
#include "linalg/safeguards/triangular_factors.h"
#include "runtime/context.h"

namespace tensor::linalg {

// The factors of a batch of banded matrices, in memory that someone else owns.
//
// From the top, a matrix has these diagonals: the swaps' distances, U's fill-in, the rest of U, and
// L's multipliers. The first two kinds are not touched unless some step swaps. Cholesky has only L.
// A narrow band has a row of memory for each, with element [i, j] in place j, which is how the
// sweeps read best. A wide one lies as BlockedLayout says.
class BandFactors {
 public:
  // For the matrices of `bands` at each place in `batch`. Cholesky takes no diagonals above.
  BandFactors(Isa isa, const Bands& bands, Extents batch, Method method, DType dtype);

  size_t bytes() const { return bytes_; }
  int64_t count() const { return View(batch_).size(); }

  // Whether `compute` can find the matrices' 1-norms on its way.
  bool finds_norms() const { return blocked_; }

  // `memory` has `bytes()`, and `norms` is null or a zero for each matrix. Nothing is refused
  // here: that takes a SingularityCheck.
  void compute(Context& context, const Bands& bands, std::byte* memory, double* norms = nullptr);

  TriangularFactors factors() const { return {lower(), upper(), matrix_bytes_}; }

  // As Factor::substitute.
  void solve(Context& context, const View& rhs, const View& solution, bool adjoint) const;

  Method method() const { return method_; }
  bool swapped() const { return max_pivot_offset_ > 0; }

  // L's multipliers and U together, or for Cholesky L alone.
  Bands bands() const;

 private:
  int64_t upper_bandwidth() const { return std::min(above_ + max_pivot_offset_, order_ - 1); }
  Triangles lower() const;
  Triangles upper() const;

  Tile diagonals() const { return {batch_.data, offset_bytes_, column_bytes_}; }

  // Both mark each group that swapped, and return the farthest swap.
  int64_t factor_unblocked(Context& context, const Bands& bands, const Groups& groups,
                           bool* has_fill_in) const;
  int64_t factor_blocked(Context& context, const Bands& bands, const Groups& systems,
                         bool* has_fill_in, double* norms) const;

  int64_t slide(const Context& context, const Gbtf2& window, const Mover& move, const Group& group,
                std::byte* scratch) const;
  void clear_fill_in(const Context& context, const Group& group, int64_t columns) const;

  Method method_;
  bool blocked_;
  int64_t order_;
  int64_t below_;
  int64_t above_;
  int64_t top_;  // the diagonals above the main one
  int64_t offset_bytes_;
  int64_t column_bytes_;
  int64_t origin_;  // the bytes before a matrix's element [0, 0]
  int64_t matrix_bytes_;
  size_t bytes_;
  Layout batch_;  // of each matrix's element [0, 0]
  int64_t max_pivot_offset_ = 0;
};

}  // namespace tensor::linalg
