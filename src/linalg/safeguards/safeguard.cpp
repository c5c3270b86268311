// What becomes of each matrix whose factors are not sound: a second try, an error or NaN.

#include <limits>

#include "linalg/blas/pivots.h"
#include "linalg/factor/square_factor.h"
#include "linalg/safeguards/gesvx.h"
#include "linalg/safeguards/magnitudes.h"
#include "linalg/safeguards/singularity.h"
#include "linalg/systems.h"

namespace tensor {
namespace linalg {
namespace {

// Calls visit(element) for all that one matrix's triangle stores.
template <class T, class Visit>
void walk_triangle(const Context& context, const Triangles& triangles, const Visit& visit) {
  const Triangle& triangle = triangles.first;
  for (int64_t i = 0; i < triangle.order; ++i) {
    checkpoint_row(context, i, triangle.bandwidth);
    const Range others = beside_diagonal(triangle, i, triangles.upper);
    const auto at = [&](int64_t j) { return reinterpret_cast<T*>(triangle.elements.at(i, j)); };
    for (int64_t j = others.begin; j < others.end; ++j) visit(*at(j));
    if (!triangle.unit_diagonal) visit(*at(i));
  }
}

void fill_with_nan(const Context& context, const TriangularFactors& factors) {
  visit_computed(factors.dtype(), [&]<class T>(T) {
    const T nan = T(1) * std::numeric_limits<ComponentOf<T>>::quiet_NaN();
    for (const Triangles& triangles : {factors.first, factors.second}) {
      walk_triangle<T>(context, triangles, [&](T& element) { element = nan; });
    }
  });
}

// A zero pivot eliminated nothing, so the factors stay those of a matrix within rounding of theirs.
void replace_zero_pivots(const Context& context, const TriangularFactors& factors, double epsilon) {
  visit_computed(factors.dtype(), [&]<class T>(T) {
    double largest = 0;
    walk_triangle<T>(context, factors.second,
                     [&](const T& element) { largest = std::max(largest, larger_part(element)); });
    Triangles diagonal = factors.second;
    diagonal.first.bandwidth = 0;
    walk_triangle<T>(context, diagonal, [&](T& pivot) {
      if (pivot == T(0)) pivot = static_cast<ComponentOf<T>>(epsilon * (largest > 0 ? largest : 1));
    });
  });
}

[[noreturn]] void refuse(Extents batch, int64_t position, Finding finding, bool is_cholesky) {
  const tsr_status status = is_cholesky ? TSR_NOT_POSITIVE_DEFINITE : TSR_SINGULAR;
  const char* fault = is_cholesky ? " is not positive definite" : " is singular";
  const int64_t row = finding.row;
  if (finding.verdict == Verdict::unstable) {
    fail(status, matrix_name(batch, position),
         " cannot be factored with partial pivoting: its elements grow until no digit is left; "
         "reordering its columns may help");
  }
  if (finding.verdict == Verdict::zero_pivot) {
    fail(status, matrix_name(batch, position), fault, ": its pivot in row ", row,
         is_cholesky ? " is not positive" : " is 0");
  }
  fail(status, matrix_name(batch, position), fault, ": its pivot in row ", row,
       " is only rounding error; the option ALLOW_SINGULAR goes on regardless");
}

}  // namespace
}  // namespace linalg

using namespace linalg;

void SquareFactor::safeguard(Context& context, const Bands& matrices, uint32_t flags) {
  const TriangularFactors own = factors();
  const Criteria criteria = criteria_for(dtype(), flags);
  const SingularityCheck check(context, matrices, own, norms(), criteria);
  pivot_range_ = check.pivot_range();
  if (check.all_sound()) return;
  for (int64_t position = 0, count = held_count(); position < count; ++position) {
    checkpoint_row(context, position, order());
    Finding finding = check[position];
    if (finding.verdict == Verdict::sound) continue;
    const TriangularFactors matrix = own.at(position * own.matrix_bytes);
    const bool is_equilibrated = finding.verdict == Verdict::needs_equilibration;
    if (is_equilibrated) finding = add_equilibrated(context, matrices, position, criteria);
    if (finding.verdict == Verdict::zero_pivot && (flags & TSR_ALLOW_SINGULAR) != 0 &&
        !own.is_cholesky()) {
      replace_zero_pivots(context,
                          is_equilibrated ? equilibrated_.back().factor->factors() : matrix,
                          criteria.epsilon);
      finding.verdict = Verdict::sound;
    }
    const bool fails = finding.verdict != Verdict::sound;
    if (fails && (flags & TSR_NAN_IF_SINGULAR) == 0)
      refuse(held(), position, finding, own.is_cholesky());
    // NaN also spares an equilibrated matrix's first factors any further care.
    if (fails || is_equilibrated) fill_with_nan(context, matrix);
    if (fails && is_equilibrated) equilibrated_.pop_back();
    if (fails && norms() != nullptr) norms()[position] = std::numeric_limits<double>::quiet_NaN();
  }
}

void SquareFactor::safeguard_determinants(Context& context, const Bands& matrices) {
  const TriangularFactors own = factors();
  const SingularityCheck check(context, matrices, own, norms(),
                               criteria_for(dtype(), TSR_ALLOW_SINGULAR));
  if (check.all_sound()) return;
  for (int64_t position = 0, count = held_count(); position < count; ++position) {
    checkpoint_row(context, position, order());
    if (check[position].verdict != Verdict::needs_equilibration) continue;
    // A determinant of exactly 0 stands, unless the matrix turns out to be regular.
    const bool was_zero =
        diagonal_magnitudes(context, own.at(position * own.matrix_bytes).second).least == 0;
    const Finding finding = add_equilibrated(
        context, matrices, position, criteria_for(dtype(), was_zero ? 0 : TSR_ALLOW_SINGULAR));
    if (was_zero && finding.verdict != Verdict::sound) equilibrated_.pop_back();
  }
}

Finding SquareFactor::add_equilibrated(Context& context, const Bands& matrices, int64_t position,
                                       Criteria criteria) {
  equilibrated_.push_back(
      equilibrate_and_factor(context, *this, position, matrices.entry({Batch(held()), position})));
  const SquareFactor& again = *equilibrated_.back().factor;
  criteria.may_equilibrate = false;
  return SingularityCheck(context, stored_matrix(again, *equilibrated_.back().scaled),
                          again.factors(), again.norms(), criteria)[0];
}

}  // namespace tensor
