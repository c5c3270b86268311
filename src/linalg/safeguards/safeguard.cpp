// What becomes of each matrix whose factors are not sound: a rescue, an error, or what a flag asks.

#include <limits>

#include "linalg/blas/pivots.h"
#include "linalg/factor/factor.h"
#include "linalg/safeguards/gesvx.h"
#include "linalg/safeguards/magnitudes.h"
#include "linalg/safeguards/singularity.h"
#include "linalg/systems.h"

namespace tensor {
namespace linalg {
namespace {

// Calls visit(element) for all that one matrix's triangle stores.
template <class T, class Visit>
void walk_triangle(const Context& context, const Triangles& triangles, int64_t offset,
                   const Visit& visit) {
  const Triangle& triangle = triangles.first;
  for (int64_t i = 0; i < triangle.order; ++i) {
    pass_row(context, i, triangle.bandwidth);
    const Range others = beside_diagonal(triangle, i, triangles.upper);
    const auto at = [&](int64_t j) {
      return reinterpret_cast<T*>(triangle.elements.at(i, j) + offset);
    };
    for (int64_t j = others.begin; j < others.end; ++j) visit(*at(j));
    if (!triangle.unit_diagonal) visit(*at(i));
  }
}

void fill_with_nan(const Context& context, const Factors& factors, int64_t position) {
  visit_computed(factors.dtype(), [&]<class T>(T) {
    const T nan = T(1) * std::numeric_limits<ComponentOf<T>>::quiet_NaN();
    for (const Triangles& triangles : {factors.first, factors.second}) {
      walk_triangle<T>(context, triangles, position * factors.matrix_bytes,
                       [&](T& element) { element = nan; });
    }
  });
}

// A zero pivot eliminated nothing, so the factors stay those of a matrix within rounding of theirs.
void replace_zero_pivots(const Context& context, const Factors& factors, int64_t position,
                         double epsilon) {
  visit_computed(factors.dtype(), [&]<class T>(T) {
    const int64_t offset = position * factors.matrix_bytes;
    double largest = 0;
    walk_triangle<T>(context, factors.second, offset,
                     [&](const T& element) { largest = std::max(largest, larger_part(element)); });
    Triangles diagonal = factors.second;
    diagonal.first.bandwidth = 0;
    walk_triangle<T>(context, diagonal, offset, [&](T& pivot) {
      if (pivot == T(0)) pivot = static_cast<ComponentOf<T>>(epsilon * (largest > 0 ? largest : 1));
    });
  });
}

bool has_zero_pivot(const Context& context, const Factors& factors, int64_t position) {
  const Tile diagonal = factors.second.first.by_diagonals();
  return magnitudes_of(context, factors.dtype(), diagonal.start + position * factors.matrix_bytes,
                       diagonal.column_step, factors.order())
             .least == 0;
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

void Factor::vet(Context& context, const Bands& matrices, uint32_t flags) {
  const Factors own = factors();
  const Standard standard = standard_for(dtype_, flags);
  const Diagnosis diagnosis(context, matrices, own, norms(), standard);
  pivots_ = diagnosis.pivots();
  if (diagnosis.all_sound()) return;
  const Stage stage(context, 1, 1);
  for (int64_t position = 0, count = held_count(); position < count; ++position) {
    pass_row(context, position, order());
    Finding finding = diagnosis[position];
    const bool is_rescued = finding.verdict == Verdict::needs_rescue;
    if (is_rescued) finding = add_rescued(context, matrices, position, standard);
    if (finding.verdict == Verdict::zero_pivot && (flags & TSR_ALLOW_SINGULAR) != 0 &&
        !own.is_cholesky()) {
      replace_zero_pivots(context, is_rescued ? rescued_.back().factor->factors() : own,
                          is_rescued ? 0 : position, standard.epsilon);
      finding.verdict = Verdict::sound;
    }
    const bool fails = finding.verdict != Verdict::sound;
    if (fails && (flags & TSR_NAN_IF_SINGULAR) == 0)
      refuse(held(), position, finding, own.is_cholesky());
    // NaN also spares a rescued matrix's first factors any further care.
    if (fails || is_rescued) fill_with_nan(context, own, position);
    if (fails && is_rescued) rescued_.pop_back();
    if (fails && norms() != nullptr) norms()[position] = std::numeric_limits<double>::quiet_NaN();
  }
}

void Factor::vet_for_determinants(Context& context, const Bands& matrices) {
  const Factors own = factors();
  const Diagnosis diagnosis(context, matrices, own, norms(),
                            standard_for(dtype_, TSR_ALLOW_SINGULAR));
  if (diagnosis.all_sound()) return;
  const Stage stage(context, 1, 1);
  for (int64_t position = 0, count = held_count(); position < count; ++position) {
    pass_row(context, position, order());
    if (diagnosis[position].verdict != Verdict::needs_rescue) continue;
    // A determinant of exactly 0 stands, unless the matrix turns out to be regular.
    const bool was_zero = has_zero_pivot(context, own, position);
    const Finding finding = add_rescued(context, matrices, position,
                                        standard_for(dtype_, was_zero ? 0 : TSR_ALLOW_SINGULAR));
    if (was_zero && finding.verdict != Verdict::sound) rescued_.pop_back();
  }
}

Finding Factor::add_rescued(Context& context, const Bands& matrices, int64_t position,
                            Standard standard) {
  rescued_.push_back(rescue(context, *this, position, matrices.entry(Groups(held(), 1)[position])));
  const Factor& again = *rescued_.back().factor;
  standard.may_rescue = false;
  return Diagnosis(context, stored_matrix(again, *rescued_.back().scaled), again.factors(),
                   again.norms(), standard)[0];
}

}  // namespace tensor
