#include "linalg/safeguards/singularity.h"

#include <atomic>
#include <cmath>
#include <limits>

#include "iter/batch.h"
#include "linalg/safeguards/magnitudes.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Rows of unlike scale can cost elimination as many digits as a pivot is smaller than the largest
// element. Down to this share, that is let pass unseen.
constexpr double kScreenedShare = 0x1p-11;

constexpr double kNanosecondsPerScreened = 0.3;
constexpr double kNanosecondsPerExamined = 2;

}  // namespace

double epsilon_of(DType dtype) {
  return component_of(dtype) == DType::float32 ? std::numeric_limits<float>::epsilon()
                                               : std::numeric_limits<double>::epsilon();
}

Criteria criteria_for(DType dtype, uint32_t flags) {
  return {epsilon_of(dtype), (flags & TSR_ALLOW_SINGULAR) == 0, true};
}

// A singular matrix's pivot is about epsilon over the product of its neighbours' shares, so that
// one of them is below the root of epsilon. In a large matrix it gathers more errors than that.
double suspect_share(double epsilon, int64_t order, int64_t width) {
  constexpr double kLargest = 0x1p-4;
  const auto terms = static_cast<double>(std::min(order, width));
  return std::min(
      std::max(4 * std::sqrt(epsilon * terms), epsilon * terms * static_cast<double>(order)),
      kLargest);
}

double screened_share(const Criteria& criteria, int64_t order, int64_t width) {
  return criteria.seeks_rounding_pivots
             ? std::max(suspect_share(criteria.epsilon, order, width), kScreenedShare)
             : kScreenedShare;
}

// Returns how many matrices it could not clear.
template <class T>
int64_t SingularityCheck::screen(Context& context, const Bands& matrices,
                                 const TriangularFactors& factors, const double* norms,
                                 const Criteria& criteria) {
  const Triangle& upper = factors.second.first;
  const Tile diagonal = upper.by_diagonals();
  const double share = screened_share(criteria, upper.order, matrices.count());
  const double moderate = kernels::largest_moderate(dtype_of<T>());
  const bool is_cholesky = factors.is_cholesky();
  const int64_t count = factors.first.batch.size();
  const double elements = static_cast<double>(count) * static_cast<double>(upper.order) *
                          static_cast<double>(norms != nullptr ? 1 : upper.bandwidth + 1);
  std::atomic<int64_t> unexamined = 0;
  std::atomic<bool> extreme = false;
  const int workers = context.split(count, elements * kNanosecondsPerScreened).workers;
  const auto screen_each = [&](Range items) {
    int64_t left_over = 0;
    Magnitudes all;
    for (int64_t position = items.begin; position < items.end; ++position) {
      const int64_t offset = position * factors.matrix_bytes;
      Magnitudes sizes =
          magnitudes_of<T>(context, diagonal.start + offset, diagonal.column_step, upper.order);
      if (is_cholesky) sizes = {sizes.least * sizes.least, sizes.greatest * sizes.greatest};
      sizes.include(
          norms != nullptr
              ? norms[position]
              : std::max(largest_off_diagonal<T>(context, factors.second, offset), sizes.greatest));
      if (sizes.least > 0 && sizes.are_finite()) all.include(sizes);
      const bool clear = sizes.least >= share * sizes.greatest && is_in_range(sizes, dtype_of<T>());
      findings_.of<Finding>()[position] = {clear ? Verdict::sound : Verdict::unexamined, 0};
      left_over += clear ? 0 : 1;
    }
    if (left_over > 0) unexamined += left_over;
    if (!all.lie_within(moderate)) extreme = true;
  };
  if (count == 1) {
    screen_each({0, 1});
  } else {
    // One small matrix is too little work for a checkpoint.
    const int64_t each =
        std::min(ceil_divide(kCheckedElements * int64_t{sizeof(T)}, factors.matrix_bytes),
                 ceil_divide(count, workers));
    context.parallel_for({ceil_divide(count, each), workers}, [&](Range runs, int) {
      screen_each({runs.begin * each, std::min(runs.end * each, count)});
    });
  }
  if (extreme) pivot_range_ = PivotRange::extreme;
  return unexamined;
}

SingularityCheck::SingularityCheck(Context& context, const Bands& matrices,
                                   const TriangularFactors& factors, const double* norms,
                                   const Criteria& criteria)
    : findings_(context.heap(),
                factors.order() == 0 ? 0 : factors.first.batch.size() * sizeof(Finding)) {
  const View& batch = factors.first.batch;
  if (factors.order() == 0 || batch.size() == 0) return;
  int64_t unexamined = 0;
  visit_computed(factors.dtype(), [&]<class T>(T) {
    unexamined = screen<T>(context, matrices, factors, norms, criteria);
  });
  if (unexamined == 0) return;

  const double elements = static_cast<double>(unexamined) * static_cast<double>(factors.order()) *
                          static_cast<double>(matrices.count());
  const Batch entries(batch.shape);
  std::atomic<bool> all_sound = true;
  BatchDriver(context, entries, {elements * kNanosecondsPerExamined, examination_bytes(factors)})
      .run([&](const BatchItem& item, const Team& team) {
        Finding& finding = findings_.of<Finding>()[item.number()];
        if (finding.verdict == Verdict::sound) return;
        finding = examine(context, matrices.entry(item), factors.at(item.offset(batch)), criteria,
                          team.scratch);
        if (finding.verdict != Verdict::sound) all_sound.store(false, std::memory_order_relaxed);
      });
  all_sound_ = all_sound;
}

}  // namespace tensor::linalg
