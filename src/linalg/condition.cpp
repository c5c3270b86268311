// Hager's estimate of the 1-norm of an inverse, with Higham's safeguards. The norm is the largest
// |inverse x| over the unit ball's corners, and each round moves to the corner that the gradient
// favours. All the matrices of a batch climb together, so that each solve serves them all.

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <span>

#include "linalg/factor.h"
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

  Estimator(Context& context, const Factor& factor)
      : context_(context),
        factor_(factor),
        climbs_(factor.held_count(), HeapAllocator<Climb>(context.heap())) {
    Dims shape(factor.held());
    shape.append(Dims{factor.order(), 1});
    trials_ = Tensor::empty(context.heap(), factor.dtype(), shape);
    for (size_t matrix = 0; matrix < climbs_.size(); ++matrix) {
      climbs_[matrix].scale = std::sqrt(factor.norms().as<double>()[matrix]);
    }
  }

  void estimate(Real* reciprocals) {
    solve(start_at_centre, false);
    for_each(measure);
    for (int round = 0; round < kMostRounds && !all_finished(); ++round) {
      solve(take_signs, true);
      for_each(choose_corner);
      if (all_finished()) break;
      solve(stand_at_corner, false);
      for_each(measure);
    }
    if (factor_.order() > 1) {
      solve(alternate, false);
      for_each([](Climb& climb, Trial x) { climb.best = std::max(climb.best, length(x)); });
    }
    for (const Climb& climb : climbs_) *reciprocals++ = Real(1 / climb.best / climb.scale);
  }

 private:
  // A solve that overflowed may have left NaN.
  static double length(Trial x) {
    double sum = 0;
    for (const T& value : x) sum += std::abs(value);
    return std::isnan(sum) ? std::numeric_limits<double>::infinity() : sum;
  }

  static void start_at_centre(Climb& climb, Trial x) {
    std::ranges::fill(x, T(Real(climb.scale / static_cast<double>(x.size()))));
  }

  static void measure(Climb& climb, Trial x) {
    if (climb.finished) return;
    const double reached = length(x);
    climb.finished = reached <= climb.best;
    climb.best = std::max(climb.best, reached);
  }

  static void take_signs(Climb& climb, Trial x) {
    for (T& value : x) {
      const Real size = std::abs(value);
      value = (size > 0 ? value / size : T(1)) * Real(climb.scale);
    }
  }

  static void choose_corner(Climb& climb, Trial gradient) {
    const auto size = [](const T& value) { return std::abs(value); };
    const auto steepest = std::ranges::max_element(gradient, {}, size);
    climb.finished |= climb.corner >= 0 && size(gradient[climb.corner]) == size(*steepest);
    climb.corner = steepest - gradient.begin();
  }

  static void stand_at_corner(Climb& climb, Trial x) {
    std::ranges::fill(x, T(0));
    x[climb.corner] = Real(climb.scale);
  }

  // A ramp of alternating sign catches the matrices whose cancellations mislead the climb.
  static void alternate(Climb& climb, Trial x) {
    const auto order = static_cast<double>(x.size());
    for (size_t row = 0; row < x.size(); ++row) {
      const double size = (1 + static_cast<double>(row) / (order - 1)) / (1.5 * order);
      x[row] = Real((row % 2 == 0 ? size : -size) * climb.scale);
    }
  }

  void for_each(void (*step)(Climb&, Trial)) {
    const size_t order = factor_.order();
    for (size_t matrix = 0; matrix < climbs_.size(); ++matrix) {
      step(climbs_[matrix], {trials_->as<T>() + matrix * order, order});
    }
  }

  void solve(void (*prepare)(Climb&, Trial), bool adjoint) {
    for_each(prepare);
    factor_.solve(context_, *trials_, *trials_, adjoint);
  }

  bool all_finished() const { return std::ranges::all_of(climbs_, &Climb::finished); }

  Context& context_;
  const Factor& factor_;
  HeapVector<Climb> climbs_;
  Ref<Tensor> trials_;
};

}  // namespace

Ref<Tensor> factor_rcond(Context& context, const Factor& factor) {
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
