#include "kernels/linalg/secular.h"

#include <algorithm>
#include <limits>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/secular.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

using S = Simd<double>;
using V = S::Vector;
using Mask = hn::Mask<S::D>;
constexpr int64_t kLanes = S::kLanes;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// Interpolation takes about three steps. After this many, every other step bisects the bracket's
// exponent or digits, so that the last is never reached.
constexpr int kStepsBeforeBisecting = 12;
constexpr int kMostSteps = 200;

// The model's root is not tied to the value's sign, so Newton's method takes steps below the first
// of these, relative to the offset. One below the second leaves an error below rounding.
constexpr double kNewtonStep = 0x1p-16;
constexpr double kLastStep = 0x1p-29;

// No root is nearer to its pole, given what deflation has removed.
constexpr double kNearest = 0x1p-480;

HWY_INLINE V all(double value) { return S::broadcast(value); }

// The distances of poles from those of `origin`, without cancellation.
struct Gaps {
  HWY_INLINE Gaps(bool squares, V from)
      : origin(from), slope(all(squares ? 1 : 0)), intercept(squares ? from : all(1)) {}

  HWY_INLINE V to(V d) const {
    return hn::Mul(hn::Sub(d, origin), hn::MulAdd(slope, d, intercept));
  }

  V origin;
  V slope;
  V intercept;
};

// The terms on each side of x, and their slopes, without the origin's own.
struct Terms {
  HWY_INLINE Terms(const SecularEquation& equation, const Gaps& gaps, V x) {
    for (int64_t j = 0; j < equation.count; ++j) {
      const V gap = gaps.to(all(equation.d[j]));
      const V ratio = hn::Div(all(equation.z[j]), hn::Sub(gap, x));
      const V own = hn::IfThenZeroElse(is_zero(gap), ratio);
      const Mask is_left = hn::Lt(gap, all(0));
      const V left_part = hn::IfThenElseZero(is_left, own);
      const V right_part = hn::IfThenZeroElse(is_left, own);
      left = hn::MulAdd(left_part, all(equation.z[j]), left);
      right = hn::MulAdd(right_part, all(equation.z[j]), right);
      left_slope = hn::MulAdd(left_part, left_part, left_slope);
      right_slope = hn::MulAdd(right_part, right_part, right_slope);
    }
  }

  HWY_INLINE V sum() const { return hn::Add(hn::Add(left, right), all(1)); }

  V left = all(0);
  V right = all(0);
  V left_slope = all(0);
  V right_slope = all(0);
};

// The root of c - p / x + q / (gap - x) that lies between the two poles or, if `beyond`, past 0.
// `level` is c gap + q, which the caller can find without cancellation.
HWY_INLINE V root_of_model(V c, V level, V p, V q, V gap, Mask beyond) {
  const V b = hn::Add(level, p);
  const V skew = hn::Sub(level, p);
  const V root = hn::Sqrt(hn::MulAdd(skew, skew, hn::Mul(hn::Mul(all(4), p), q)));
  const V sum = hn::Add(b, hn::CopySign(root, b));
  const Mask is_larger = hn::Xor(hn::Lt(b, all(0)), beyond);
  return hn::Div(choose(is_larger, sum, hn::Mul(hn::Add(p, p), gap)),
                 choose(is_larger, hn::Add(c, c), sum));
}

// Each step fits the origin and one other pole to the value and slope, as in LAPACK's laed4. The
// origin keeps its true weight, or when that is slow takes on the slope of all its side.
void solve_group(const SecularEquation& equation, int64_t first, double total_weight) {
  const int64_t last = equation.count - 1;
  double d[2][kLanes];
  double weights[2][kLanes];
  for (int64_t lane = 0; lane < kLanes; ++lane) {
    const int64_t root = std::min(first + lane, last);
    for (const int side : {0, 1}) {
      const int64_t pole = root == last ? root - side : root + side;
      d[side][lane] = equation.d[pole];
      weights[side][lane] = equation.z[pole] * equation.z[pole];
    }
  }
  const Gaps from_left(equation.squares, S::load(d[0]));
  V gap = from_left.to(S::load(d[1]));
  const Mask beyond = hn::Lt(gap, all(0));
  V x = choose(beyond, all(total_weight * (1 + 8 * kEpsilon)), hn::Mul(gap, all(0.5)));

  // The sign at the middle tells which pole is nearer.
  const V rest = Terms(equation, from_left, x).sum();
  const Mask turns = hn::AndNot(beyond, hn::Lt(rest, hn::Div(S::load(weights[0]), x)));
  const V c = hn::Sub(rest, hn::Div(S::load(weights[1]), hn::Sub(gap, x)));
  const V weight = choose(turns, S::load(weights[1]), S::load(weights[0]));
  const Gaps gaps(equation.squares, choose(turns, S::load(d[1]), S::load(d[0])));
  const V sign = choose(turns, all(-1), all(1));
  gap = hn::Mul(gap, sign);

  // The bracket is of magnitudes.
  V near = all(kNearest);
  V far = x;
  const V other_weight = choose(turns, S::load(weights[0]), S::load(weights[1]));
  V next = root_of_model(c, hn::MulAdd(c, gap, other_weight), weight, other_weight, gap, beyond);
  const auto is_bracketed = [&](V guess) HWY_ATTR {
    return hn::And(hn::Ge(hn::Mul(guess, sign), near), hn::Le(hn::Mul(guess, sign), far));
  };
  Mask done = hn::FirstN(S::d, 0);
  Mask shares = done;
  V previous = all(0);
  for (int step = 0; step < kMostSteps && !hn::AllTrue(S::d, done); ++step) {
    const Mask bisects = step > kStepsBeforeBisecting && step % 2 != 0
                             ? hn::FirstN(S::d, kLanes)
                             : hn::Not(is_bracketed(next));
    if (!hn::AllFalse(S::d, bisects)) {
      const V middle = step < kStepsBeforeBisecting ? hn::Mul(hn::Add(near, far), all(0.5))
                                                    : hn::Sqrt(hn::Mul(near, far));
      next = choose(bisects, hn::Mul(middle, sign), next);
    }
    x = choose(done, x, next);

    const Terms terms(equation, gaps, x);
    const V own = hn::Div(weight, x);
    const V value = hn::Sub(terms.sum(), own);
    const Mask overshoots = hn::Gt(hn::Mul(value, sign), all(0));
    far = choose(overshoots, hn::Abs(x), far);
    near = choose(overshoots, near, hn::Abs(x));

    const Mask is_slow = hn::And(hn::Gt(hn::Mul(value, previous), all(0)),
                                 hn::Gt(hn::Abs(value), hn::Mul(hn::Abs(previous), all(0.1))));
    shares = hn::AndNot(beyond, hn::Xor(shares, is_slow));
    previous = value;
    const V same_side = choose(turns, terms.right_slope, terms.left_slope);
    const V shared = hn::IfThenElseZero(shares, same_side);
    const V other = hn::Add(choose(turns, terms.left_slope, terms.right_slope),
                            hn::IfThenZeroElse(shares, same_side));
    const V distance = hn::Sub(gap, x);
    const V others = hn::MulAdd(shared, x, terms.sum());
    const V pull = hn::Mul(other, distance);
    next = root_of_model(hn::Sub(others, pull), hn::NegMulAdd(pull, x, hn::Mul(others, gap)),
                         hn::MulAdd(hn::Mul(shared, x), x, weight), hn::Mul(pull, distance), gap,
                         beyond);

    const V size = hn::Add(hn::Sub(terms.right, terms.left), hn::Add(hn::Abs(own), all(1)));
    const Mask is_noise = hn::Or(hn::Le(hn::Abs(value), hn::Mul(size, all(kEpsilon))),
                                 hn::Le(hn::Sub(far, near), hn::Mul(far, all(4 * kEpsilon))));
    const V slope = hn::MulAdd(hn::Add(terms.left_slope, terms.right_slope), x, own);
    const V newton = hn::Div(value, slope);
    next = choose(hn::Le(hn::Abs(newton), all(kNewtonStep)), hn::NegMulAdd(newton, x, x), next);
    const Mask is_close = hn::Le(hn::Abs(newton), all(kLastStep));
    x = choose(hn::AndNot(done, is_close), next, x);
    done = hn::Or(done, hn::Or(is_noise, is_close));
  }
  S::store(gaps.origin, equation.origins + first);
  S::store(x, equation.offsets + first);
}

// There are two poles or more.
void solve(const SecularEquation& equation, Range roots) {
  double total_weight = 0;
  for (int64_t j = 0; j < equation.count; ++j) total_weight += equation.z[j] * equation.z[j];
  total_weight *= 1 + static_cast<double>(equation.count) * kEpsilon;
  for (int64_t first = roots.begin; first < roots.end; first += kLanes)
    solve_group(equation, first, total_weight);
}

void refit(const SecularEquation& equation, const SecularPoles& poles, Range some) {
  for (int64_t j = some.begin; j < some.end; j += kLanes) {
    const Gaps gaps(equation.squares, S::load(poles.d + j));
    V product = all(1);
    for (int64_t i = 0; i < equation.count; ++i) {
      const V to_root = hn::Add(gaps.to(all(equation.origins[i])), all(equation.offsets[i]));
      const V to_pole = gaps.to(all(equation.d[i]));
      product = hn::Mul(product, hn::Div(to_root, choose(is_zero(to_pole), all(1), to_pole)));
    }
    const V z = S::load(poles.z + j);
    S::store(hn::IfThenZeroElse(is_zero(z), hn::CopySign(hn::Sqrt(hn::Abs(product)), z)),
             poles.z + j);
  }
}

SecularSums vector(const SecularEquation& equation, int64_t root, const SecularPoles& poles,
                   const double* first_row, const double* last_row, double* elements) {
  const Gaps gaps(equation.squares, all(equation.origins[root]));
  const V offset = all(equation.offsets[root]);
  V squares = all(0);
  V first = all(0);
  V last = all(0);
  for (int64_t j = 0; j < poles.count; j += kLanes) {
    const V element = hn::Div(S::load(poles.z + j), hn::Sub(gaps.to(S::load(poles.d + j)), offset));
    S::store(element, elements + j);
    squares = hn::MulAdd(element, element, squares);
    first = hn::MulAdd(element, S::load(first_row + j), first);
    last = hn::MulAdd(element, S::load(last_row + j), last);
  }
  return {sum_of_lanes(squares), sum_of_lanes(first), sum_of_lanes(last)};
}

}  // namespace

const SecularKernels& find_secular() {
  static constexpr SecularKernels kKernels{solve, refit, vector};
  return kKernels;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const SecularKernels& secular_kernels(Isa isa) {
  return TENSOR_DISPATCH(isa, linalg::find_secular)();
}

}  // namespace tensor::kernels
#endif
