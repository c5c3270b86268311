#include "fft/methods.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/arithmetic.h"
#include "base/machine.h"
#include "kernels/fft/passes.h"

namespace tensor::fft {
namespace {

// Costs are rough cycles for one row of a strip.
constexpr double kImpossible = std::numeric_limits<double>::infinity();
constexpr double kProductCost = 3;
constexpr double kMoveCost = 4;
constexpr double kCallsCost = 60;  // of one more step, however few its rows

// A strip of this many rows, with its copy, fills the first-level cache. Each doubling beyond it
// costs about a quarter of a pass.
constexpr int64_t kCachedRows = 256;
constexpr double kDoublingCost = 1;

// Past this, a signal, its twiddles and its scratch would crowd one another out of the caches, and
// threads would gain by sharing it.
constexpr int64_t kLargestInCache = kL2Bytes / 2;

// Only the general four-step method halves the work of a real signal of odd length, or convolves
// in place of a large radix. With fewer vectors than this, its set-up costs more than that saves.
constexpr int64_t kFewestVectorsForSetUp = 512;

double pass_cost(int64_t radix) {
  return radix % 2 == 0 ? 2 + 0.22 * radix : radix <= 9 ? 2 + 0.35 * radix : 3 + 0.6 * radix;
}

double passes_cost(int64_t length, int64_t largest_even_radix = 8) {
  const Radices radices = radices_of(length, largest_even_radix);
  if (radices.empty()) return kImpossible;
  double cost = kDoublingCost * std::bit_width(static_cast<uint64_t>((length - 1) / kCachedRows));
  for (const int64_t radix : radices) cost += pass_cost(radix);
  return cost * length;
}

// Visits the multiples of `unit` that are long enough for the convolution and whose other factors
// are 2, 3, 5 and 7. One of them is always less than twice the least.
template <class Visit>
void for_each_period(const Problem& problem, int64_t unit, const Visit& visit) {
  // The filter is symmetric, so when it is needed whole, its two ends may share a place.
  const int64_t lags = problem.points() + problem.frequencies() - (problem.is_halved() ? 1 : 2);
  const int64_t least = ceil_divide(lags, unit);
  const auto most = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(least)));
  for (int64_t sevens = 1; sevens <= 7; sevens *= 7) {
    for (int64_t fives = sevens; fives <= most; fives *= 5) {
      for (int64_t threes = fives; threes <= most; threes *= 3) {
        int64_t period = threes;
        while (period < least) period *= 2;
        if (period <= most) visit(period * unit);
      }
    }
  }
}

double products_cost(const Problem& problem, int64_t period) {
  return kProductCost * (problem.points() + period + problem.frequencies());
}

template <class Method>
struct Cheapest {
  void offer(const Method& other, double other_cost) {
    if (other_cost < cost) *this = {other, other_cost};
  }

  Method method{};
  double cost = kImpossible;
};

Cheapest<int64_t> cheapest_period(const Problem& problem) {
  Cheapest<int64_t> best{0, passes_cost(problem.points())};
  // Passes take no more than this for each point unless a radix is large.
  const double usual = 3.0 * std::bit_width(static_cast<uint64_t>(problem.points()));
  if (best.cost <= usual * problem.points()) return best;
  for_each_period(problem, 1, [&](int64_t period) {
    best.offer(period, 2 * passes_cost(period) + products_cost(problem, period));
  });
  return best;
}

// A strip that is not full costs as much as any, and must be copied in and out as well.
double step_cost(const Problem& problem, int64_t signals, int64_t lanes) {
  const double moves = kMoveCost * problem.length;
  return ceil_divide(signals, lanes) * (cheapest_period(problem).cost + moves) +
         (signals % lanes != 0 ? 2 * moves : 0);
}

// Both sides are multiples of `unit`.
Cheapest<LongMethod> cheapest_matrix(int64_t points, bool halved, int64_t lanes, int64_t unit) {
  Cheapest<LongMethod> best;
  const auto offer = [&](int64_t height, int64_t width) {
    const Problem down{halved ? Mapping::from_real : Mapping::complex, height};
    best.offer({height, width, false},
               step_cost(down, width, lanes) +
                   step_cost({Mapping::complex, width}, down.outputs(), lanes));
  };
  for (int64_t side = unit; side * side <= points; side += unit) {
    if (points % (side * unit) != 0) continue;
    offer(side, points / side);
    offer(points / side, side);
  }
  return best;
}

}  // namespace

Radices radices_of(int64_t length, int64_t largest_even_radix) {
  Radices radices;
  if (length == 1) return {1};
  int twos = std::countr_zero(static_cast<uint64_t>(length));
  length >>= twos;
  if (largest_even_radix == 16) {
    for (; twos >= 4 && twos % 3 != 0 && twos != 5; twos -= 4) radices.push_back(16);
  }
  // Two passes of 4 are faster than 8 and 2.
  for (; twos >= 2; twos -= radices.back() == 8 ? 3 : 2) radices.push_back(twos % 3 == 0 ? 8 : 4);
  if (twos == 1) radices.push_back(2);
  for (; length % 9 == 0; length /= 9) radices.push_back(9);
  for (int64_t odd = 3; length > 1 && odd <= kernels::fft::kLargestRadix; odd += 2) {
    for (; length % odd == 0; length /= odd) radices.push_back(odd);
  }
  if (length > 1) return {};
  // The last pass has no twiddles, which saves most where the radix is largest.
  std::sort(radices.begin(), radices.end());
  return radices;
}

int64_t strip_period(const Problem& problem) { return cheapest_period(problem).method; }

bool suits_cache(int64_t points, bool halved, int64_t size, int64_t lanes) {
  const Radices radices = radices_of(points);
  if (radices.empty() || 2 * points * size > kLargestInCache) return false;
  return points < kFewestVectorsForSetUp * lanes ||
         (!halved && strip_period({Mapping::complex, radices.back()}) == 0);
}

int64_t in_cache_height(int64_t length, const kernels::fft::RowKernels& rows) {
  const auto step = [&](int64_t signals, int64_t points) {
    return ceil_divide(signals, rows.lanes) * passes_cost(points, rows.largest_even_radix);
  };
  Cheapest<int64_t> best{1, step(1, length) + kMoveCost * length};
  for (int64_t height = std::max<int64_t>(2, rows.lanes); height * rows.lanes <= length; ++height) {
    if (length % height != 0) continue;
    const int64_t width = length / height;
    const bool fuses =
        std::has_single_bit(static_cast<uint64_t>(height)) && height <= rows.largest_even_radix;
    const double turn = fuses ? 0
                              : kCallsCost + kMoveCost * ceil_divide(width, rows.lanes) *
                                                 round_up(height, rows.lanes);
    best.offer(height, step(width, height) + turn + step(height, width));
  }
  return best.method;
}

LongMethod long_method(const Problem& problem, int64_t lanes) {
  Cheapest<LongMethod> best = cheapest_matrix(problem.points(), problem.is_halved(), lanes, 1);
  const Radices radices = radices_of(problem.points());
  if (!radices.empty() && radices.back() <= 2 * lanes) return best.method;
  for_each_period(problem, lanes * lanes, [&](int64_t period) {
    const auto [matrix, cost] = cheapest_matrix(period, false, lanes, lanes);
    best.offer({matrix.height, matrix.width, true},
               2 * cost + products_cost(problem, period) / lanes);
  });
  return best.method;
}

}  // namespace tensor::fft
