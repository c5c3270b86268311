// gbtf2 and pbtf2 in narrow panels. A few steps are first taken among their own columns, and then
// applied together to each later column, which is so loaded and stored once for all of them.
#if defined(TENSOR_KERNELS_LINALG_GBTF2_PANEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_LINALG_GBTF2_PANEL_INL_H
#undef TENSOR_KERNELS_LINALG_GBTF2_PANEL_INL_H
#else
#define TENSOR_KERNELS_LINALG_GBTF2_PANEL_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/linalg/gbtf2.h"
#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {

// Rows and columns count from the panel's corner. Its first Width rows are the head, taken
// singly. The rest are the tail, taken in vectors that every step places alike, so that loads are
// forwarded from the stores before them.
template <class T, int Width>
class Gbtf2Panel {
 public:
  using S = Simd<T>;
  using One = Capped<T, 1>;
  static constexpr int64_t kLanes = S::kLanes;
  // With two real vectors or one complex, eight sums keep the multipliers busy.
  static constexpr int kTileColumns = 4;

  HWY_INLINE Gbtf2Panel(const ActiveBand& band, int64_t first)
      : corner_(reinterpret_cast<T*>(band.diagonals.at(0, first))),
        ld_(band.diagonals.column_step / static_cast<int64_t>(sizeof(T)) - 1),
        copy_(reinterpret_cast<T*>(band.panel)),
        remaining_(band.remaining - first),
        steps_(static_cast<int>(std::min<int64_t>(remaining_, Width))),
        tail_(std::min(band.below, remaining_ - steps_)) {}

  HWY_INLINE void lu(const ActiveBand& band, T* pivot_offsets, FillIn& fill) {
    int64_t rows[Width] = {};
    int64_t farthest = 0;
    for (int step = 0; step < steps_; ++step) {
      const int64_t left = remaining_ - 1 - step;
      const int64_t distance = find_band_pivot(column(step) + step, std::min(band.below, left));
      pivot_offsets[step] = static_cast<LaneOf<T>>(distance);
      rows[step] = step + distance;
      fill.bandwidth = std::min(std::max(fill.bandwidth - 1, band.above + distance), left);
      if (distance > 0) swap_rows(step, rows[step]);
      farthest = std::max(farthest, distance);
      divide(step, divisor_for(column(step)[step]));
      for (int later = step + 1; later < steps_; ++later) {
        update_within(step, later, T(column(later)[step]));
      }
    }
    fill.max_pivot_offset = std::max(fill.max_pivot_offset, farthest);
    const int64_t end = Width + fill.bandwidth;
    if (farthest > 0) {
      for (int64_t later = Width; later < end; ++later) {
        T* x = column(later);
        for (int step = 0; step < Width; ++step) std::swap(x[step], x[rows[step]]);
      }
    }
    solve_heads(end);
    update_tails<false>(fill.bandwidth);
  }

  HWY_INLINE void cholesky() {
    for (int step = 0; step < steps_; ++step) {
      const LaneOf<T> pivot = std::real(column(step)[step]);
      const LaneOf<T> root = pivot > 0 ? std::sqrt(pivot) : 0;
      column(step)[step] = root;
      divide(step, root);
      for (int later = step + 1; later < steps_; ++later) {
        T factor = column(step)[later];
        if constexpr (kIsComplex<T>) factor = std::conj(factor);
        update_within(step, later, factor);
      }
    }
    update_tails<true>(tail_);
  }

 private:
  HWY_INLINE T* column(int64_t index) const { return corner_ + index * ld_; }

  // The multipliers again, but moved by the panel's later swaps, as the columns they meet will be.
  // Each vector of the tail lies beside those of the other steps.
  HWY_INLINE T& copied(int step, int64_t row) {
    if (row < Width) return head_[step][row];
    return copied_tail(step, (row - Width) & -kLanes)[(row - Width) & (kLanes - 1)];
  }
  HWY_INLINE T* copied_tail(int step, int64_t row) const {
    return copy_ + row * Width + step * kLanes;
  }

  HWY_INLINE void swap_rows(int step, int64_t row) {
    for (int earlier = 0; earlier < step; ++earlier) {
      std::swap(head_[earlier][step], copied(earlier, row));
    }
    for (int later = step; later < steps_; ++later)
      std::swap(column(later)[step], column(later)[row]);
  }

  template <class Pivot>
  HWY_INLINE void divide(int step, Pivot pivot) {
    T* x = column(step);
    for (int row = step + 1; row < Width; ++row) {
      const auto value = multiplier(One::broadcast(x[row]), Capped<Pivot, 1>::broadcast(pivot));
      One::store(value, x + row);
      One::store(value, &head_[step][row]);
    }
    for (int64_t row = 0; row < tail_; row += kLanes) {
      const auto values = multiplier(S::load(x + Width + row), Simd<Pivot>::broadcast(pivot));
      S::store(values, x + Width + row);
      S::store(values, copied_tail(step, row));
    }
  }

  HWY_INLINE void update_within(int step, int later, T factor) {
    T* x = column(later);
    for (int row = step + 1; row < Width; ++row) {
      One::store(minus_product(One::broadcast(x[row]), One::broadcast(head_[step][row]),
                               One::broadcast(factor)),
                 x + row);
    }
    x += Width;
    for (int64_t row = 0; row < tail_; row += kLanes) {
      S::store(
          minus_product(S::load(x + row), S::load(copied_tail(step, row)), S::broadcast(factor)),
          x + row);
    }
  }

  // Turns the head of each later column into its part of U.
  HWY_INLINE void solve_heads(int64_t end) {
    for (int64_t later = Width; later < end; ++later) {
      T* x = column(later);
      typename One::Vector solved[Width] = {One::broadcast(x[0])};
#pragma GCC unroll 8
      for (int row = 1; row < Width; ++row) {
        solved[row] = One::broadcast(x[row]);
#pragma GCC unroll 8
        for (int step = 0; step < row; ++step) {
          solved[row] = minus_product(solved[row], One::broadcast(head_[step][row]), solved[step]);
        }
        One::store(solved[row], x + row);
      }
    }
  }

  // Applies all the steps to the tails of the next `count` columns.
  template <bool Hermitian>
  HWY_INLINE void update_tails(int64_t count) {
    int64_t next = 0;
    for (; next + kTileColumns <= count; next += kTileColumns)
      update_columns<Hermitian, kTileColumns>(next);
    for (; next < count; ++next) update_columns<Hermitian, 1>(next);
  }

  template <bool Hermitian, int Columns>
  HWY_INLINE void update_columns(int64_t next) {
    int64_t row = Hermitian ? next & -kLanes : 0;
    if constexpr (!kIsComplex<T>) {
      for (; row + kLanes < tail_; row += 2 * kLanes)
        update_tile<Hermitian, Columns, 2>(Width + next, row);
    }
    for (; row < tail_; row += kLanes) update_tile<Hermitian, Columns, 1>(Width + next, row);
  }

  template <bool Hermitian, int Columns, int Vectors>
  HWY_INLINE void update_tile(int64_t first, int64_t row) {
    using Run = StripRow<T, Vectors>;
    Run sums[Columns];
    for (int c = 0; c < Columns; ++c) sums[c] = Run::load(column(first + c) + Width + row);
#pragma GCC unroll 2
    for (int step = 0; step < Width; ++step) {
      Run multipliers;
      for (int v = 0; v < Vectors; ++v)
        multipliers.part[v] = S::load(copied_tail(step, row) + v * kLanes * Width);
#pragma GCC unroll 4
      for (int c = 0; c < Columns; ++c) {
        const auto factor = Hermitian ? mirrored(S::broadcast(column(step)[first + c]))
                                      : S::broadcast(column(first + c)[step]);
        for (int v = 0; v < Vectors; ++v)
          sums[c].part[v] = minus_product(sums[c].part[v], multipliers.part[v], factor);
      }
    }
    for (int c = 0; c < Columns; ++c) sums[c].store(column(first + c) + Width + row);
  }

  T* const corner_;
  const int64_t ld_;
  T* const copy_;
  const int64_t remaining_;
  const int steps_;
  const int64_t tail_;
  T head_[Width][Width] = {};
};

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#endif
