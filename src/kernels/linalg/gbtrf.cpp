#include "kernels/linalg/gbtrf.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/gbtrf.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/gbtrf_update-inl.h"
#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T>
HWY_INLINE T* column_of(const Tile& tile, int64_t column) {
  return reinterpret_cast<T*>(tile.at(0, column));
}

// A step's multipliers in the panel's scratch.
template <class T, bool Hermitian>
class PackedMultipliers {
 public:
  using S = Simd<T>;

  HWY_INLINE PackedMultipliers(const Tile& multipliers, int64_t step)
      : plain_(column_of<T>(multipliers, step * kParts<T>)),
        turned_(column_of<T>(multipliers, step * kParts<T> + kParts<T> - 1)) {}

  HWY_INLINE void keep(typename S::Vector values, int64_t row) const {
    S::store(values, plain_ + row);
    if constexpr (kIsComplex<T> && Hermitian) {
      S::store({values.im, hn::Neg(values.re)}, turned_ + row);
    } else if constexpr (kIsComplex<T>) {
      S::store({hn::Neg(values.im), values.re}, turned_ + row);
    }
  }

  HWY_INLINE void clear(int64_t row, int64_t end) const {
    // The fixed bound keeps this from becoming a call to memset.
    for (int64_t spare = 0; spare <= kWidestPanel && row < end;
         spare += S::kLanes, row += S::kLanes) {
      keep(S::broadcast(T(0)), row);
    }
  }

 private:
  T* plain_;
  T* turned_;
};

// Divides a step's column under its pivot, and copies those multipliers between zeros.
template <class T>
HWY_INLINE void divide_column(const GbtrfPanel& panel, int64_t step,
                              typename Simd<T>::Vector pivot) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  T* x = column_of<T>(panel.band.elements, step);
  const PackedMultipliers<T, false> copy(panel.multipliers, step);
  const int64_t rows = panel.rows();
  const int64_t end = std::min(step + panel.band.below + 1, rows);
  int64_t row = step & -kLanes;
  const auto finished = hn::FirstN(S::d, step + 1 - row);
  const auto first = S::load(x + row);
  const auto under = choose(finished, S::broadcast(T(0)), multiplier(first, pivot));
  S::store(choose(finished, first, under), x + row);
  copy.keep(under, row);
  for (row += kLanes; row < end; row += kLanes) {
    const auto values = multiplier(S::load(x + row), pivot);
    S::store(values, x + row);
    copy.keep(values, row);
  }
  copy.clear(row, rows);
}

// Brings a column up to date: the steps before its tile go to the whole tile at once.
template <class T>
HWY_INLINE void update_left_looking(const GbtrfPanel& panel, int64_t column) {
  const int64_t first = column & -kUpdateTileColumns;
  if (column > first) {
    update_lu<T, 1>(panel, {first, column}, {column, column + 1});
  } else if (first > 0) {
    const Range tile{first, std::min(first + kUpdateTileColumns, panel.steps)};
    update_lu<T, kUpdateTileColumns>(panel, {0, first}, tile);
  }
}

template <class T>
bool factor_lu(GbtrfPanel& panel) {
  using S = Simd<T>;
  for (int64_t step = 0; step < panel.steps; ++step) {
    update_left_looking<T>(panel, step);
    T* x = column_of<T>(panel.band.elements, step);
    const int64_t distance =
        find_band_pivot(x + step, std::min(panel.band.below, panel.band.order - 1 - step));
    panel.pivot_offsets[step] = static_cast<int32_t>(distance);
    const auto pivot = S::broadcast(divisor_for(x[step + distance]));
    if (distance > 0) {
      std::swap(x[step], x[step + distance]);
      // The copies move as the rows that they will meet do. L itself does not, as in LAPACK.
      for (int64_t earlier = 0; earlier < step * kParts<T>; ++earlier) {
        T* copy = column_of<T>(panel.multipliers, earlier);
        std::swap(copy[step], copy[step + distance]);
      }
    }
    divide_column<T>(panel, step, pivot);
  }
  return true;
}

using HWY_NAMESPACE::scaled;

template <class V>
HWY_INLINE V scaled(V a, V factor) {
  return hn::Mul(a, factor);
}

// Takes the steps of some columns that are up to date: in registers for their square on the
// diagonal, and then in one pass down all of them.
template <class T, int Columns>
HWY_INLINE bool finish_cholesky_tile(const GbtrfPanel& panel, int64_t first) {
  using S = Simd<T>;
  using One = Capped<T, 1>;
  const Tile elements = panel.band.elements.corner(0, first);
  const Tile multipliers = panel.multipliers;
  T square[Columns][Columns];
  LaneOf<T> inverses[Columns];
#pragma GCC unroll 4
  for (int c = 0; c < Columns; ++c) {
    T* x = column_of<T>(elements, c) + first;
#pragma GCC unroll 4
    for (int r = c; r < Columns; ++r) {
      auto sum = One::broadcast(x[r]);
#pragma GCC unroll 4
      for (int k = 0; k < c; ++k) {
        sum = minus_product(sum, One::broadcast(square[r][k]),
                            mirrored(One::broadcast(square[c][k])));
      }
      if (r > c) {
        One::store(scaled(sum, hn::Set(One::d, inverses[c])), &square[r][c]);
        continue;
      }
      const LaneOf<T> pivot = hn::GetLane(real_part(sum));
      if (!(pivot > 0)) {
        x[c] = 0;
        return false;
      }
      // A square root is never near enough to the range's ends for its reciprocal to suffer.
      square[c][c] = std::sqrt(pivot);
      inverses[c] = 1 / std::real(square[c][c]);
    }
  }
  const int64_t rows = panel.rows();
  const int64_t end = std::min(first + Columns + panel.band.below, rows);
  int64_t row = first & -S::kLanes;
  for (; row < end; row += S::kLanes) {
    typename S::Vector done[Columns];
#pragma GCC unroll 4
    for (int c = 0; c < Columns; ++c) {
      auto sum = S::load(column_of<T>(elements, c) + row);
#pragma GCC unroll 4
      for (int k = 0; k < c; ++k)
        sum = minus_product(sum, done[k], mirrored(S::broadcast(square[c][k])));
      done[c] = scaled(sum, hn::Set(S::d, inverses[c]));
      S::store(done[c], column_of<T>(elements, c) + row);
      PackedMultipliers<T, true>(multipliers, first + c).keep(done[c], row);
    }
  }
#pragma GCC unroll 4
  for (int c = 0; c < Columns; ++c) {
    column_of<T>(elements, c)[first + c] = square[c][c];
    PackedMultipliers<T, true>(multipliers, first + c).clear(row, rows);
  }
  return true;
}

template <class T>
bool factor_cholesky(GbtrfPanel& panel) {
  for (int64_t step = 0, count = 0; step < panel.steps; step += count) {
    count = panel.steps - step >= kUpdateTileColumns ? kUpdateTileColumns : 1;
    if (step > 0) update_cholesky<T>(panel, {0, step}, {step, step + count});
    const bool definite = count > 1 ? finish_cholesky_tile<T, kUpdateTileColumns>(panel, step)
                                    : finish_cholesky_tile<T, 1>(panel, step);
    if (!definite) return false;
  }
  return true;
}

template <class T, bool Hermitian>
double raise_norm(const TrailingBand& given, int64_t above, int64_t columns, double norm,
                  std::byte* bytes) {
  using S = Simd<T>;
  const TrailingBand band = given;
  auto* row_sums = reinterpret_cast<LaneOf<T>*>(bytes);
  for (int64_t column = 0; column < columns; ++column) {
    const T* x = column_of<T>(band.elements, column);
    const int64_t end = std::min(column + band.below + 1, band.order);
    const LaneOf<T> mirrored_part = Hermitian ? row_sums[column] : 0;
    auto sums = hn::Zero(S::d);
    auto others = sums;
#pragma GCC unroll 2
    for (int64_t row = (column - above) & -S::kLanes; row < end; row += S::kLanes) {
      const auto sizes = modulus(S::load(x + row));
      sums = hn::Add(sums, sizes);
      if constexpr (Hermitian) {
        hn::StoreU(hn::Add(hn::LoadU(S::d, row_sums + row), sizes), S::d, row_sums + row);
      } else {
        std::swap(sums, others);  // two chains of additions
      }
    }
    const double sum = mirrored_part + hn::GetLane(hn::SumOfLanes(S::d, hn::Add(sums, others)));
    if (sum > norm || std::isnan(sum)) norm = sum;
  }
  return norm;
}

template <class T>
struct Find {
  static constexpr GbtrfKernels kKernels{
      .lu = {factor_lu<T>, update_lu<T, kUpdateTileColumns>, raise_norm<T, false>},
      .cholesky = {factor_cholesky<T>, update_cholesky<T>, raise_norm<T, true>},
      .lanes = Simd<T>::kLanes};
};

}  // namespace

const GbtrfKernels& find_gbtrf(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const GbtrfKernels& gbtrf_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_gbtrf)(dtype);
}

}  // namespace tensor::kernels
#endif
