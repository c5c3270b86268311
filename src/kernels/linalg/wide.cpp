#include "kernels/linalg/wide.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/wide.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"
#include "kernels/linalg/wide_update-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T>
HWY_INLINE T* column_of(const Tile& tile, int64_t column) {
  return reinterpret_cast<T*>(tile.at(0, column));
}

// Replaces a step's column under its pivot by scale(that), and copies those multipliers to the
// panel's scratch between zeros.
template <class T, bool Hermitian, class Scale>
HWY_INLINE void finish_column(const WidePanel& panel, int64_t step, const Scale& scale) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kParts = WideUpdate<T>::kParts;
  T* x = column_of<T>(panel.band.elements, step);
  T* copy = column_of<T>(panel.multipliers, step * kParts);
  T* turned = column_of<T>(panel.multipliers, step * kParts + kParts - 1);
  const auto keep = [&](typename S::Vector values, int64_t row) HWY_ATTR {
    S::store(values, copy + row);
    if constexpr (kIsComplex<T> && Hermitian) {
      S::store({values.im, hn::Neg(values.re)}, turned + row);
    } else if constexpr (kIsComplex<T>) {
      S::store({hn::Neg(values.im), values.re}, turned + row);
    }
  };
  const int64_t rows = panel.rows();
  const int64_t end = std::min(step + panel.band.below + 1, rows);
  const auto zeros = S::broadcast(T(0));
  int64_t row = step & -kLanes;
  const auto finished = hn::FirstN(S::d, step + 1 - row);
  const auto first = S::load(x + row);
  const auto under = choose(finished, zeros, scale(first));
  S::store(choose(finished, first, under), x + row);
  keep(under, row);
  for (row += kLanes; row < end; row += kLanes) {
    const auto values = scale(S::load(x + row));
    S::store(values, x + row);
    keep(values, row);
  }
  // The fixed bound keeps this from becoming a call to memset.
  for (int64_t spare = 0; spare <= kMostWideSteps && row < rows; spare += kLanes, row += kLanes) {
    keep(zeros, row);
  }
}

template <class T, int Columns>
HWY_NOINLINE void apply_lu(const WidePanel& panel, Range steps, Range columns, Forecast* forecast) {
  const Tile elements = panel.band.elements;
  for (int64_t step = steps.begin; step < steps.end; ++step) {
    const int64_t other = step + panel.distances[step];
    for (int64_t column = columns.begin; other != step && column < columns.end; ++column) {
      T* x = column_of<T>(elements, column);
      std::swap(x[step], x[other]);
    }
  }
  const int64_t rows = std::min(steps.end + panel.band.below, panel.band.order);
  WideUpdate<T>(panel, forecast).template lu<Columns>(steps, rows, columns);
}

template <class T, int Columns>
HWY_NOINLINE void apply_cholesky(const WidePanel& panel, Range steps, Range columns, Forecast* forecast) {
  const int64_t rows = std::min(steps.end + panel.band.below, panel.band.order);
  WideUpdate<T>(panel, forecast).template cholesky<Columns>(steps, rows, columns);
}

// Brings a column up to date: the steps before its tile go to the whole tile at once.
template <auto ApplyToTile, auto ApplyToOne>
HWY_INLINE void catch_up(const WidePanel& panel, int64_t column) {
  const int64_t first = column & -kWideTileColumns;
  if (column > first) {
    ApplyToOne(panel, {first, column}, {column, column + 1}, nullptr);
  } else if (first > 0) {
    ApplyToTile(panel, {0, first}, {first, std::min(first + kWideTileColumns, panel.steps)}, nullptr);
  }
}

template <class T>
bool factor_lu(WidePanel& panel) {
  using S = Simd<T>;
  constexpr int64_t kParts = WideUpdate<T>::kParts;
  for (int64_t step = 0; step < panel.steps; ++step) {
    catch_up<apply_lu<T, kWideTileColumns>, apply_lu<T, 1>>(panel, step);
    T* x = column_of<T>(panel.band.elements, step);
    const int64_t distance =
        find_band_pivot(x + step, std::min(panel.band.below, panel.band.order - 1 - step));
    panel.distances[step] = static_cast<int32_t>(distance);
    const auto pivot = S::broadcast(x[step + distance]);
    if (distance > 0) {
      std::swap(x[step], x[step + distance]);
      // The copies move as the rows that they will meet do. L itself does not, as in LAPACK.
      for (int64_t earlier = 0; earlier < step * kParts; ++earlier) {
        T* copy = column_of<T>(panel.multipliers, earlier);
        std::swap(copy[step], copy[step + distance]);
      }
    }
    finish_column<T, false>(
        panel, step, [&](typename S::Vector values) HWY_ATTR { return multiplier(values, pivot); });
  }
  return true;
}

template <class T>
bool factor_cholesky(WidePanel& panel) {
  using S = Simd<T>;
  for (int64_t step = 0; step < panel.steps; ++step) {
    catch_up<apply_cholesky<T, kWideTileColumns>, apply_cholesky<T, 1>>(panel, step);
    T& diagonal = column_of<T>(panel.band.elements, step)[step];
    if (!(std::real(diagonal) > 0)) {
      diagonal = 0;
      return false;
    }
    // A square root is never near enough to the range's ends for its reciprocal to suffer.
    const LaneOf<T> root = std::sqrt(std::real(diagonal));
    const auto inverse = hn::Set(S::d, 1 / root);
    finish_column<T, true>(panel, step, [&](typename S::Vector values) HWY_ATTR {
      if constexpr (kIsComplex<T>) {
        return scaled(values, inverse);
      } else {
        return times(values, inverse);
      }
    });
    diagonal = root;
  }
  return true;
}

template <auto Apply>
void update(const WidePanel& panel, Range columns, Forecast* forecast) {
  Apply(panel, {0, panel.steps}, columns, forecast);
}

HWY_INLINE double raised(double norm, double sum) {
  return sum > norm || std::isnan(sum) ? sum : norm;
}

template <class T>
double raise_norm(const WideBand& given, int64_t above, int64_t columns, double norm) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  const WideBand band = given;
  for (int64_t column = 0; column < columns; ++column) {
    const T* x = column_of<T>(band.elements, column);
    const int64_t end = std::min(column + band.below + 1, band.order);
    auto sums = hn::Zero(S::d);
    auto others = sums;
    int64_t row = (column - above) & -kLanes;
    for (; row + kLanes < end; row += 2 * kLanes) {
      sums = hn::Add(sums, modulus(S::load(x + row)));
      others = hn::Add(others, modulus(S::load(x + row + kLanes)));
    }
    if (row < end) sums = hn::Add(sums, modulus(S::load(x + row)));
    norm = raised(norm, hn::GetLane(hn::SumOfLanes(S::d, hn::Add(sums, others))));
  }
  return norm;
}

template <class T>
double raise_hermitian_norm(const WideBand& given, int64_t columns, double norm, std::byte* bytes) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  const WideBand band = given;
  auto* row_sums = reinterpret_cast<LaneOf<T>*>(bytes);
  for (int64_t column = 0; column < columns; ++column) {
    const T* x = column_of<T>(band.elements, column);
    const int64_t end = std::min(column + band.below + 1, band.order);
    const LaneOf<T> mirrored_part = row_sums[column];
    auto sums = hn::Zero(S::d);
#pragma GCC unroll 2
    for (int64_t row = column & -kLanes; row < end; row += kLanes) {
      const auto sizes = modulus(S::load(x + row));
      sums = hn::Add(sums, sizes);
      hn::StoreU(hn::Add(hn::LoadU(S::d, row_sums + row), sizes), S::d, row_sums + row);
    }
    norm = raised(norm, mirrored_part + hn::GetLane(hn::SumOfLanes(S::d, sums)));
  }
  return norm;
}

template <class T>
struct Find {
  static constexpr WideKernels kKernels{
      .lu = {factor_lu<T>, update<apply_lu<T, kWideTileColumns>>},
      .cholesky = {factor_cholesky<T>, update<apply_cholesky<T, kWideTileColumns>>},
      .raise_norm = raise_norm<T>,
      .raise_hermitian_norm = raise_hermitian_norm<T>,
      .lanes = Simd<T>::kLanes};
};

}  // namespace

const WideKernels& find_wide(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const WideKernels& wide_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_wide)(dtype);
}

}  // namespace tensor::kernels
#endif
