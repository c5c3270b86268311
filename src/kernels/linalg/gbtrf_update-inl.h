// Applies finished steps of elimination to later columns, in real arithmetic. A complex step is two
// real ones: its multipliers for the real part of a factor, and those times i for the other.
#if defined(TENSOR_KERNELS_LINALG_GBTRF_UPDATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_GBTRF_UPDATE_INL_H
#undef TENSOR_KERNELS_LINALG_GBTRF_UPDATE_INL_H
#else
#define TENSOR_KERNELS_LINALG_GBTRF_UPDATE_INL_H
#endif

#include <algorithm>
#include <utility>

#include "kernels/linalg/arithmetic-inl.h"
#include "kernels/linalg/gbtrf.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

template <class T>
inline constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;

template <class Real>
struct Grid {
  HWY_INLINE Real* at(int64_t row, int64_t column) const {
    return start + row * row_step + column * column_step;
  }

  Real* start;
  int64_t row_step;
  int64_t column_step;
};

template <class T>
HWY_INLINE Grid<T> grid_of(const Tile& tile) {
  return {reinterpret_cast<T*>(tile.start), 1, tile.column_step / static_cast<int64_t>(sizeof(T))};
}

// target[i, j] -= multipliers[i, k] * factors[k, j]. The first two have contiguous columns.
template <class Real>
struct Terms {
  Grid<Real> target;
  Grid<Real> multipliers;
  Grid<Real> factors;
};

// Each sum starts from its target and takes the steps in order, so that equal rows cancel exactly.
template <int Vectors, int Columns, class Real>
HWY_INLINE void subtract_tile(Real* const (&targets)[Columns], Real* const (&factors)[Columns],
                              const Terms<Real>& terms, int64_t row, Range steps) {
  using Run = StripRow<Real, Vectors>;
  Run sums[Columns];
#pragma GCC unroll 4
  for (int c = 0; c < Columns; ++c) {
    sums[c] = Run::load(targets[c] + row);
    if constexpr (Columns > 1) Run::prefetch(targets[c] + row + Columns * terms.target.column_step);
  }
  const Real* multipliers = terms.multipliers.start + steps.begin * terms.multipliers.column_step;
  int64_t place = steps.begin * terms.factors.row_step;
  const int64_t end = steps.end * terms.factors.row_step;
#pragma GCC unroll 4
  do {
    const Run run = Run::load(multipliers + row);
#pragma GCC unroll 4
    for (int c = 0; c < Columns; ++c) sums[c].subtract(factors[c][place], run);
    multipliers += terms.multipliers.column_step;
    place += terms.factors.row_step;
  } while (place != end);
#pragma GCC unroll 4
  for (int c = 0; c < Columns; ++c) sums[c].store(targets[c] + row);
}

// In whole vectors, for at least one step. A tile's columns past the last repeat it.
template <int Columns, class Real>
HWY_NOINLINE void subtract_terms(const Terms<Real>& given, Range rows, Range columns, Range steps) {
  constexpr int64_t kLanes = Simd<Real>::kLanes;
  const Terms<Real> terms = given;
  for (int64_t column = columns.begin; column < columns.end; column += Columns) {
    Real* targets[Columns];
    Real* factors[Columns];
#pragma GCC unroll 4
    for (int c = 0; c < Columns; ++c) {
      targets[c] = terms.target.at(0, std::min(column + c, columns.end - 1));
      factors[c] = terms.factors.at(0, std::min(column + c, columns.end - 1));
    }
    int64_t row = rows.begin;
    for (; row + 2 * kLanes < rows.end; row += 3 * kLanes) {
      subtract_tile<3>(targets, factors, terms, row, steps);
    }
    if (row + kLanes < rows.end) {
      subtract_tile<2>(targets, factors, terms, row, steps);
    } else if (row < rows.end) {
      subtract_tile<1>(targets, factors, terms, row, steps);
    }
  }
}

// One step, in the one vector that holds the factors. Zero multipliers leave the finished rows be.
template <class Real>
HWY_INLINE void subtract_step(const Terms<Real>& terms, int64_t row, Range columns, int64_t step) {
  using Run = StripRow<Real, 1>;
  const Run multipliers = Run::load(terms.multipliers.at(0, step) + row);
  const int64_t ld = terms.target.column_step;
  Real* x = terms.target.at(0, columns.begin);
#pragma GCC unroll 2
  for (int64_t left = columns.size(); left > 0; --left, x += ld) {
    Run sums = Run::load(x + row);
    sums.subtract(x[step], multipliers);
    sums.store(x + row);
  }
}

// The steps' own rows are swapped and become part of U, and are then the factors for the rest.
template <class T, int Columns>
HWY_NOINLINE void update_lu(const GbtrfPanel& panel, Range steps, Range columns) {
  using Real = LaneOf<T>;
  constexpr int64_t kLanes = Simd<Real>::kLanes;
  const Grid<T> elements = grid_of<T>(panel.band.elements);
  for (int64_t step = steps.begin; step < steps.end; ++step) {
    const int64_t other = step + panel.pivot_offsets[step];
    for (int64_t column = columns.begin; other != step && column < columns.end; ++column) {
      std::swap(*elements.at(step, column), *elements.at(other, column));
    }
  }
  const Grid<Real> target = grid_of<Real>(panel.band.elements);
  const Terms<Real> terms{target, grid_of<Real>(panel.multipliers), target};
  const int64_t rows = std::min(steps.end + panel.band.below, panel.band.order) * kParts<T>;
  steps = {steps.begin * kParts<T>, steps.end * kParts<T>};
  int64_t row = (steps.begin + kParts<T>)&-kLanes;
  for (; row < steps.end; row += kLanes) {
    const int64_t above = row & -kParts<T>;
    if (above > steps.begin) {
      subtract_terms<Columns>(terms, {row, row + 1}, columns, {steps.begin, above});
    }
    const int64_t end = std::min(steps.end, row + kLanes - kParts<T>);
    for (int64_t step = std::max(steps.begin, row); step < end; ++step) {
      subtract_step(terms, row, columns, step);
    }
  }
  subtract_terms<Columns>(terms, {row, rows}, columns, steps);
}

// The multipliers' second part is times -i, so each part's real numbers are its own factors.
template <class T, int Columns = kUpdateTileColumns>
HWY_NOINLINE void update_cholesky(const GbtrfPanel& panel, Range steps, Range columns) {
  using Real = LaneOf<T>;
  constexpr int64_t kLanes = Simd<Real>::kLanes;
  const Grid<Real> multipliers = grid_of<Real>(panel.multipliers);
  const Terms<Real> terms{grid_of<Real>(panel.band.elements),
                          multipliers,
                          {multipliers.start, multipliers.column_step, kParts<T>}};
  const int64_t rows = std::min(steps.end + panel.band.below, panel.band.order) * kParts<T>;
  steps = {steps.begin * kParts<T>, steps.end * kParts<T>};
  for (int64_t column = columns.begin; column < columns.end; column += Columns) {
    subtract_terms<Columns>(terms, {column * kParts<T> & -kLanes, rows},
                            {column, std::min(column + Columns, columns.end)}, steps);
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
