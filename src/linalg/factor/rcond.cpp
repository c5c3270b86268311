// Hager's estimate of the 1-norm of an inverse, with Higham's safeguards, as in LAPACK's lacn2. The
// norm is the largest |inverse x| over the unit ball's corners, and each round moves to the corner
// that the gradient favours. The matrices of a batch climb together, so each solve serves them all.

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <span>

#include "kernels/scalar/arithmetic.h"
#include "linalg/factor/square_factor.h"
#include "linalg/systems.h"
#include "runtime/owned.h"

namespace tensor::linalg {
namespace {

// Nearly every climb ends in two.
constexpr int kMostRounds = 4;

struct Climb {
  // Of every trial vector: the root of the matrix's norm keeps it and its solution in range.
  double scale = 1;
  double best = 0;
  int64_t corner = -1;
  bool finished = false;
};

template <class T>
class Estimator {
 public:
  using Real = ComponentOf<T>;
  using Trial = std::span<T>;

  Estimator(Context& context, const SquareFactor& factor)
      : context_(context),
        factor_(factor),
        climbs_(factor.held_count(), HeapAllocator<Climb>(context.heap())) {
    Dims shape(factor.held());
    shape.append(Dims{factor.order(), 1});
    trials_ = Tensor::zeros(context.heap(), factor.dtype(), shape);
    // Cholesky's matrices are not equilibrated, so their norms may have overflowed. One that is too
    // small errs on the side that the estimate may.
    using Limits = std::numeric_limits<double>;
    const double most = factor.factors().is_cholesky() ? Limits::max() : Limits::infinity();
    for (size_t matrix = 0; matrix < climbs_.size(); ++matrix) {
      climbs_[matrix].scale = std::sqrt(std::min(factor.norms()[matrix], most));
    }
    for (const Equilibrated& equilibrated : factor.equilibrated())
      climbs_[equilibrated.position].scale = equilibrated.root_of_norm;
  }

  void estimate(Real* reciprocals) {
    const auto order = static_cast<double>(factor_.order());
    const auto centre = [&](const Climb& climb, T, int64_t) { return Real(climb.scale / order); };
    const auto signs = [](const Climb& climb, T value, int64_t) {
      const Real size = scalar::abs(value);
      return (size > 0 ? value / size : T(1)) * Real(climb.scale);
    };
    const auto corner = [](const Climb& climb, T, int64_t row) {
      return Real(row == climb.corner ? climb.scale : 0);
    };
    // A ramp of alternating sign catches the matrices whose cancellations mislead the climb.
    const auto ramp = [&](const Climb& climb, T, int64_t row) {
      const double size = (1 + static_cast<double>(row) / (order - 1)) / (1.5 * order);
      return Real((row % 2 == 0 ? size : -size) * climb.scale);
    };

    solve(centre, false, &Estimator::measure);
    for (int round = 0; round < kMostRounds && !all_finished(); ++round) {
      context_.checkpoint(round + 1, kMostRounds + 2);
      solve(signs, true, &Estimator::choose_corner);
      if (!all_finished()) solve(corner, false, &Estimator::measure);
    }
    context_.checkpoint(kMostRounds + 1, kMostRounds + 2);
    for (Climb& climb : climbs_) climb.finished = false;
    if (order > 1) solve(ramp, false, &Estimator::measure);
    for (const Climb& climb : climbs_) *reciprocals++ = Real(1 / climb.best / climb.scale);
  }

 private:
  // Calls visit(element, row) down a trial vector.
  template <class Visit>
  void walk(Trial x, const Visit& visit) const {
    for_each_part(context_, std::ssize(x), kCheckedElements, [&](Range rows) {
      for (int64_t row = rows.begin; row < rows.end; ++row) visit(x[row], row);
    });
  }

  void measure(Climb& climb, Trial x) const {
    if (climb.finished) return;
    double reached = 0;
    walk(x, [&](const T& value, int64_t) { reached += scalar::abs(value); });
    // A solve that overflowed may have left NaN.
    if (std::isnan(reached)) reached = std::numeric_limits<double>::infinity();
    climb.finished = reached <= climb.best;
    climb.best = std::max(climb.best, reached);
  }

  void choose_corner(Climb& climb, Trial gradient) const {
    int64_t steepest = 0;
    Real slope = scalar::abs(gradient[0]);
    walk(gradient, [&](const T& value, int64_t row) {
      if (const Real size = scalar::abs(value); size > slope) {
        slope = size;
        steepest = row;
      }
    });
    climb.finished |= climb.corner >= 0 && scalar::abs(gradient[climb.corner]) == slope;
    climb.corner = steepest;
  }

  template <class Step>
  void for_each(const Step& step) {
    const int64_t order = factor_.order();
    const int64_t each = ceil_divide(kCheckedElements, order);
    for_each_part(context_, std::ssize(climbs_), each, [&](Range matrices) {
      for (int64_t matrix = matrices.begin; matrix < matrices.end; ++matrix) {
        step(climbs_[matrix], Trial(trials_->as<T>() + matrix * order, order));
      }
    });
  }

  // Each element of a trial vector is trial(climb, the last solution there, row).
  template <class Element>
  void solve(const Element& trial, bool adjoint, void (Estimator::*conclude)(Climb&, Trial) const) {
    const Unreported unreported(context_);
    for_each([&](const Climb& climb, Trial x) {
      walk(x, [&](T& value, int64_t row) { value = trial(climb, value, row); });
    });
    factor_.solve(context_, *trials_, *trials_, adjoint);
    for_each([&](Climb& climb, Trial x) { (this->*conclude)(climb, x); });
  }

  bool all_finished() const { return std::ranges::all_of(climbs_, &Climb::finished); }

  Context& context_;
  const SquareFactor& factor_;
  HeapVector<Climb> climbs_;
  Ref<Tensor> trials_;
};

}  // namespace

Ref<Tensor> factor_rcond(Context& context, const SquareFactor& factor) {
  Ref<Tensor> result = Tensor::empty(context.heap(), component_of(factor.dtype()), factor.held());
  visit_computed(factor.dtype(), [&]<class T>(T) {
    auto* reciprocals = result->as<ComponentOf<T>>();
    if (factor.order() == 0 || result->size() == 0) {
      std::fill_n(reciprocals, result->size(), 1);
    } else {
      Estimator<T>(context, factor).estimate(reciprocals);
    }
  });
  return for_whole_batch(context, factor, std::move(result));
}

}  // namespace tensor::linalg
