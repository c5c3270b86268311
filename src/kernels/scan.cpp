#include "kernels/scan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>

#include "base/range_watch.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scan.cpp"
#include <hwy/foreach_target.h>

#include "kernels/running_totals-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE const T* input_row(const ScanTile& tile, int64_t row) {
  return reinterpret_cast<const T*>(tile.from + row * tile.from_step);
}

template <class T>
HWY_INLINE T* output_row(const ScanTile& tile, int64_t row) {
  return reinterpret_cast<T*>(tile.to + row * tile.to_step);
}

template <class Total>
HWY_INLINE Total* carries_of(const ScanTile& tile) {
  return reinterpret_cast<Total*>(tile.carries);
}

template <class Total>
concept HasVectors = HWY_TARGET != HWY_SCALAR&& requires {
  sizeof(Totals<Total, hn::ScalableTag<double>>);
};

// One line of compensated sums, with the bits of CompensatedSum::add. Only two of its additions
// wait for the element before, so vectors do the rest, a block at a time. Returns the column that
// it got to, and stops before a block in which the sum leaves the range.
inline int64_t sum_by_blocks(const double* from, double* to, int64_t begin, int64_t end,
                             CompensatedSum& total) {
  constexpr int64_t kBlock = 64;
  if (end - begin < 2 * kBlock) return begin;
  std::array<std::array<double, kBlock + 1>, 2> sums;
  std::array<double, kBlock> errors;
  double sum = sums[0][0] = total.sum;
  double excess = total.excess;
  for (int64_t i = 0; i < kBlock; ++i) sums[0][i + 1] = sum += from[begin + i];

  int64_t at = begin;
  for (size_t turn = 0; at + 2 * kBlock <= end; at += kBlock, turn ^= 1U) {
    const double* HWY_RESTRICT now = sums[turn].data();
    double* HWY_RESTRICT next = sums[turn ^ 1U].data();
#pragma omp simd
    for (int64_t i = 0; i < kBlock; ++i) {
      const double taken = now[i + 1] - now[i];
      errors[i] = ((now[i + 1] - taken) - now[i]) + (taken - from[at + i]);
    }
    // The sums run a block ahead, so that the two chains overlap.
    next[0] = sum;
#pragma GCC unroll 4
    for (int64_t i = 0; i < kBlock; ++i) {
      next[i + 1] = sum += from[at + kBlock + i];
      to[at + i] = now[i + 1] - (excess += errors[i]);
    }
    if (std::isnan(excess)) return at;
    total = {next[0], excess};
  }
  return at;
}

// Takes a row through a range of its columns.
template <class T, class Total>
HWY_NOINLINE void scan_row(const ScanTile& tile, int64_t row, int64_t begin, int64_t end) {
  const T* from = input_row<T>(tile, row);
  T* to = output_row<T>(tile, row);
  Total total = carries_of<Total>(tile)[row];
  if constexpr (std::is_same_v<Total, CompensatedSum>)
    begin = sum_by_blocks(from, to, begin, end, total);
#pragma GCC unroll 4
  for (int64_t i = begin; i < end; ++i) {
    total.add(from[i]);
    to[i] = static_cast<T>(total.value());
  }
  carries_of<Total>(tile)[row] = total;
}

// Each total waits for the one before, so a vector holds one from each of this many lines.
constexpr int64_t kLines = 4;

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR

template <class Total>
constexpr bool kScansLinesTogether = HasVectors<Total>;

// Swaps the rows and columns of a square.
template <class D>
HWY_INLINE void turn(D d, std::array<hn::Vec<D>, kLines>& rows) {
  if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
    for (int round = 0; round < 2; ++round) {
      rows = {hn::InterleaveLower(d, rows[0], rows[2]), hn::InterleaveUpper(d, rows[0], rows[2]),
              hn::InterleaveLower(d, rows[1], rows[3]), hn::InterleaveUpper(d, rows[1], rows[3])};
    }
  } else {
    rows = {hn::InterleaveLower(d, rows[0], rows[1]), hn::InterleaveUpper(d, rows[0], rows[1]),
            hn::InterleaveLower(d, rows[2], rows[3]), hn::InterleaveUpper(d, rows[2], rows[3])};
    rows = {hn::ConcatLowerLower(d, rows[2], rows[0]), hn::ConcatLowerLower(d, rows[3], rows[1]),
            hn::ConcatUpperUpper(d, rows[2], rows[0]), hn::ConcatUpperUpper(d, rows[3], rows[1])};
  }
}

// Scans up to kLines rows from column `first` on, and returns the column that it got to. Spare
// lanes repeat the last row.
template <class T, class Total>
int64_t scan_together(const ScanTile& tile, int64_t top, int64_t first) {
  const hn::FixedTag<double, kLines> d;
  const hn::Rebind<T, decltype(d)> narrow;
  std::array<const T*, kLines> from;
  std::array<T*, kLines> to;
  std::array<Total, kLines> carries;
  for (int64_t line = 0; line < kLines; ++line) {
    const int64_t row = std::min(top + line, tile.rows - 1);
    from[line] = input_row<T>(tile, row);
    to[line] = output_row<T>(tile, row);
    carries[line] = carries_of<Total>(tile)[row];
  }
  Totals<Total, hn::FixedTag<double, kLines>> totals;
  totals.load(carries.data());
  int64_t column = first;
  for (const int64_t last = tile.columns - kLines; column <= last; column += kLines) {
    std::array<hn::Vec<decltype(narrow)>, kLines> square;
    for (int64_t line = 0; line < kLines; ++line)
      square[line] = hn::LoadU(narrow, from[line] + column);
    turn(narrow, square);
    for (auto& step : square) {
      totals.add(widened<T>(d, step));
      step = narrowed<T>(d, totals.value());
    }
    turn(narrow, square);
    for (int64_t line = 0; line < kLines; ++line)
      hn::StoreU(square[line], narrow, to[line] + column);
  }
  if (!totals.sound()) return first;
  totals.store(carries.data());
  std::copy_n(carries.begin(), std::min(kLines, tile.rows - top), carries_of<Total>(tile) + top);
  return column;
}

#else

template <class Total>
constexpr bool kScansLinesTogether = false;

template <class T, class Total>
int64_t scan_together(const ScanTile& tile, int64_t top, int64_t first);

#endif

template <class T, class Total>
HWY_NOINLINE void along(const ScanTile& tile) {
  for (int64_t top = 0; top < tile.rows; top += kLines) {
    const int64_t bottom = std::min(top + kLines, tile.rows);
    for (int64_t row = top; tile.fresh && row < bottom; ++row)
      carries_of<Total>(tile)[row] =
          Total::of(*output_row<T>(tile, row) = *input_row<T>(tile, row));
    int64_t column = tile.fresh ? 1 : 0;
    if constexpr (kScansLinesTogether<Total>) {
      if (bottom - top > 1) column = scan_together<T, Total>(tile, top, column);
    }
    for (int64_t row = top; row < bottom; ++row)
      scan_row<T, Total>(tile, row, column, tile.columns);
  }
}

// Scans whole vectors of columns through kRows rows, with the totals in registers between them.
// Returns the column that it got to.
template <class T, class Total, int64_t kRows>
int64_t scan_vectors(const ScanTile tile, int64_t top) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<T, decltype(d)> narrow;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  int64_t column = 0;
  for (; column + kLanes <= tile.columns; column += kLanes) {
    Totals<Total, hn::ScalableTag<double>> totals;
    totals.load(carries_of<Total>(tile) + column);
    std::array<hn::Vec<decltype(narrow)>, kRows> values;
    for (int64_t row = 0; row < kRows; ++row) {
      totals.add(widened<T>(d, hn::LoadU(narrow, input_row<T>(tile, top + row) + column)));
      values[row] = narrowed<T>(d, totals.value());
    }
    if (!totals.sound()) break;
    for (int64_t row = 0; row < kRows; ++row)
      hn::StoreU(values[row], narrow, output_row<T>(tile, top + row) + column);
    totals.store(carries_of<Total>(tile) + column);
  }
  return column;
}

template <class T, class Total>
HWY_NOINLINE void across(const ScanTile& shared) {
  const ScanTile tile = shared;
  auto* HWY_RESTRICT totals = carries_of<Total>(tile);
  if (tile.fresh) {
    const T* HWY_RESTRICT from = input_row<T>(tile, 0);
    T* HWY_RESTRICT to = output_row<T>(tile, 0);
#pragma omp simd
    for (int64_t i = 0; i < tile.columns; ++i) {
      to[i] = from[i];
      totals[i] = Total::of(from[i]);
    }
  }
  for (int64_t top = tile.fresh ? 1 : 0, bottom = 0; top < tile.rows; top = bottom) {
    const int64_t rows = std::min<int64_t>(std::bit_floor<uint64_t>(tile.rows - top), 4);
    bottom = top + rows;
    int64_t first = 0;
    if constexpr (HasVectors<Total>) {
      first = rows == 4   ? scan_vectors<T, Total, 4>(tile, top)
              : rows == 2 ? scan_vectors<T, Total, 2>(tile, top)
                          : scan_vectors<T, Total, 1>(tile, top);
    }
    for (int64_t row = top; row < bottom; ++row) {
      const T* HWY_RESTRICT from = input_row<T>(tile, row);
      T* HWY_RESTRICT to = output_row<T>(tile, row);
      for (int64_t i = first; i < tile.columns; ++i) {
        totals[i].add(from[i]);
        to[i] = static_cast<T>(totals[i].value());
      }
    }
  }
}

template <class Real, class Sum>
void across_parts(const ScanTile& tile) {
  ScanTile parts = tile;
  parts.columns *= 2;
  across<Real, Sum>(parts);
}

// Multiplies plainly, and again with scaling if that left the range. The carries are a scaled
// product for each line, and then room for a plain one.
template <class T, class Wide, bool kAlong>
void multiply_in_range(const ScanTile& tile) {
  const int64_t lines = kAlong ? tile.rows : tile.columns;
  auto* scaled = reinterpret_cast<ScaledProduct<Wide>*>(tile.carries);
  auto* plain = reinterpret_cast<Product<Wide>*>(scaled + lines);
  int64_t exponents = 0;
  for (int64_t line = 0; line < (tile.fresh ? 0 : lines); ++line) {
    plain[line].product = scaled[line].significand;
    exponents |= scaled[line].exponent;
  }
  if (exponents == 0) {
    ScanTile trial = tile;
    trial.carries = reinterpret_cast<std::byte*>(plain);
    const RangeWatch watch;
    (kAlong ? along<T, Product<Wide>> : across<T, Product<Wide>>)(trial);
    if (!watch.tripped()) {
      for (int64_t line = 0; line < lines; ++line) scaled[line] = {plain[line].product, 0};
      return;
    }
  }
  (kAlong ? along<T, ScaledProduct<Wide>> : across<T, ScaledProduct<Wide>>)(tile);
}

template <class T, class Total>
constexpr CumulativeKernels kPlain{along<T, Total>, across<T, Total>, dtype_of<T>(), sizeof(Total)};

template <class Real>
constexpr CumulativeKernels kComplexSums{along<std::complex<Real>, ComplexSum<SumFor<Real>>>,
                                         across_parts<Real, SumFor<Real>>,
                                         dtype_of<std::complex<Real>>(), 2 * sizeof(SumFor<Real>)};

template <class T, class Wide>
constexpr CumulativeKernels kProducts{multiply_in_range<T, Wide, true>,
                                      multiply_in_range<T, Wide, false>, dtype_of<T>(),
                                      sizeof(ScaledProduct<Wide>) + sizeof(Product<Wide>)};

CumulativeKernels find_sums(DType dtype) {
  if (dtype == DType::float32) return kPlain<float, WideSum>;
  if (dtype == DType::float64) return kPlain<double, CompensatedSum>;
  if (dtype == DType::complex64) return kComplexSums<float>;
  if (dtype == DType::complex128) return kComplexSums<double>;
  return is_half(dtype) ? kPlain<float, HalfSum> : kPlain<uint64_t, IntegerSum>;
}

// The 16-bit floats go through float64, so that they are rounded once.
CumulativeKernels find_products(DType dtype) {
  if (dtype == DType::float32) return kProducts<float, double>;
  return is_inexact(dtype) ? kProducts<double, double> : kPlain<uint64_t, Product<uint64_t>>;
}

}  // namespace

#if HWY_TARGET == HWY_STATIC_TARGET
// For the baseline alone: given FMA, GCC 12 fuses complex products even when it is told not to.
CumulativeKernels find_complex_products(DType dtype) {
  return dtype == DType::complex64 ? kProducts<std::complex<float>, Complex128>
                                   : kProducts<Complex128, Complex128>;
}
#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

CumulativeKernels cumulative_kernels(Isa isa, tsr_binary_op op, DType dtype) {
  CumulativeKernels kernels = op == TSR_ADD       ? TENSOR_DISPATCH(isa, find_sums)(dtype)
                              : is_complex(dtype) ? HWY_NAMESPACE::find_complex_products(dtype)
                                                  : TENSOR_DISPATCH(isa, find_products)(dtype);
  // Integers wrap, so both signs share a kernel.
  if (is_integer(dtype)) kernels.takes = dtype;
  return kernels;
}

}  // namespace tensor::kernels
#endif
