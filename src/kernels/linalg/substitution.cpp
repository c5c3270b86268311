#include "kernels/linalg/substitution.h"

#include <algorithm>
#include <limits>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/substitution.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T, size_t Lanes>
using Capped = Simd<T, hn::CappedTag<LaneOf<T>, Lanes>>;

template <class Vector>
HWY_INLINE Vector apply_pivot(Pivots kind, Vector sum, Vector pivot) {
  if (HWY_LIKELY(kind == Pivots::reciprocals)) return times(sum, pivot);
  return HWY_LIKELY(kind == Pivots::ones) ? sum : quotient(sum, pivot);
}

template <class T>
Pivots invert(std::byte* bytes, int64_t count) {
  using S = Capped<T, kChunkMultiple>;
  using Limits = std::numeric_limits<LaneOf<T>>;
  // A complex reciprocal's smaller part needs room below the larger.
  constexpr LaneOf<T> kSmallest = kIsComplex<T> ? Limits::min() / Limits::epsilon() : Limits::min();
  auto* pivots = reinterpret_cast<T*>(bytes);
  auto extreme = hn::FirstN(S::d, 0);
  for (int64_t i = 0; i < count; i += S::kLanes) {
    const auto size = magnitude(S::load(pivots + i));
    // Zeros are padding.
    const auto tiny = hn::And(hn::Lt(size, hn::Set(S::d, kSmallest)), hn::Gt(size, hn::Zero(S::d)));
    extreme = hn::Or(extreme, hn::Or(tiny, hn::Gt(size, hn::Set(S::d, 1 / kSmallest))));
  }
  if (!hn::AllFalse(S::d, extreme)) return Pivots::divisors;
  for (int64_t i = 0; i < count; i += S::kLanes) {
    S::store(quotient(S::broadcast(T(1)), S::load(pivots + i)), pivots + i);
  }
  return Pivots::reciprocals;
}

// == One right-hand side ==

// Lags from this one on are taken kChunkMultiple rows at a time. Their wide loads reach only values
// stored long enough ago to have left the store buffer.
constexpr int64_t kFarLag = 2 * kChunkMultiple;

// Takes the terms of some lags, none below Rows, from Rows values at once.
template <class T, int Rows>
HWY_INLINE void subtract_lags(const T* coefficients, int64_t pitch, Range lags, T* x) {
  using S = Capped<T, Rows>;
  constexpr int kVectors = std::min<int>(Rows / S::kLanes, 4);
  constexpr int kRows = kVectors * S::kLanes;
  for (int block = 0; block < Rows; block += kRows, coefficients += kRows, x += kRows) {
    // Two sums halve the chain of dependent additions.
    typename S::Vector sums[2][kVectors];
    for (int v = 0; v < kVectors; ++v) {
      sums[0][v] = S::load(x + v * S::kLanes);
      sums[1][v] = S::broadcast(-T(0));
    }
    for (int64_t lag = lags.end - 1; lag >= lags.begin;) {
      for (int half = 0; half < 2 && lag >= lags.begin; ++half, --lag) {
        for (int v = 0; v < kVectors; ++v) {
          const int at = v * S::kLanes;
          sums[half][v] = minus_product(sums[half][v], S::load(coefficients + lag * pitch + at),
                                        S::load(x - lag + at));
        }
      }
    }
    for (int v = 0; v < kVectors; ++v) S::store(plus(sums[0][v], sums[1][v]), x + v * S::kLanes);
  }
}

// Takes the terms beyond kNearLags from the tile that starts at `row`.
template <class T>
HWY_INLINE void subtract_distant(const Chunk& chunk, int64_t row, T* x) {
  const T* coefficients = reinterpret_cast<const T*>(chunk.coefficients) + row;
  const int64_t top = chunk.first_row + row;
  const int64_t far_end = std::min(chunk.reach + 1, top + kChunkMultiple);
  if (row % kChunkMultiple == 0 && far_end > kFarLag) {
    subtract_lags<T, kChunkMultiple>(coefficients, chunk.pitch, {kFarLag, far_end}, x + row);
  }
  const int64_t end = std::min({chunk.reach + 1, top + kTileRows, kFarLag});
  if (end > kNearLags + 1) {
    subtract_lags<T, kTileRows>(coefficients, chunk.pitch, {kNearLags + 1, end}, x + row);
  }
}

// Each row waits for the one before it for just a multiply-add and a multiplication.
template <class T, int Near>
void solve_column(const Chunk& given, std::byte* bytes) {
  using S = Capped<T, 1>;
  const Chunk chunk = given;
  const T* coefficients = reinterpret_cast<const T*>(chunk.coefficients);
  T* x = reinterpret_cast<T*>(bytes);
  typename S::Vector solved[Near + 1];  // by lag
  for (int lag = 1; lag <= Near; ++lag) solved[lag] = S::broadcast(x[-lag]);

  for (int64_t row = 0; row < chunk.rows; ++row) {
    if constexpr (Near == kNearLags) {
      if (row % kTileRows == 0) subtract_distant(chunk, row, x);
    }
    auto sum = S::broadcast(x[row]);
    for (int lag = Near; lag > 0; --lag) {
      sum = minus_product(sum, S::broadcast(coefficients[lag * chunk.pitch + row]), solved[lag]);
    }
    solved[0] = apply_pivot(chunk.pivots, sum, S::broadcast(coefficients[row]));
    S::store(solved[0], x + row);
    for (int lag = Near; lag > 0; --lag) solved[lag] = solved[lag - 1];
  }
}

// == Many right-hand sides ==

// kTileRows rows of one strip while they are being solved.
template <class T, int Vectors>
class StripTile {
 public:
  using Row = StripRow<T, Vectors>;

  // Rows past the end of the chunk repeat its last one, and are never stored.
  HWY_INLINE StripTile(const Chunk& chunk, int64_t row, const Tile& rhs)
      : chunk_(chunk), row_(row), pivots_(reinterpret_cast<const T*>(chunk.coefficients) + row) {
    for (int r = 0; r < kTileRows; ++r) {
      sums_[r] = Row::load(row_of<T>(rhs, std::min(row + r, chunk.rows - 1)));
    }
  }

  HWY_INLINE void subtract_earlier_rows(const T* window, int64_t mask) {
    const int64_t top = chunk_.first_row + row_;
    // The oldest rows are within reach of only the tile's first few.
#pragma GCC unroll 4
    for (int last = 0; last < kTileRows - 1; ++last) {
      const int64_t lag = chunk_.reach - last;
      if (lag < 1 || lag > top) continue;
      subtract(lag, last + 1, Row::load(window + ((top - lag) & mask) * Row::kColumns));
    }
    for (int64_t lag = std::min(chunk_.reach - (kTileRows - 1), top); lag > 0; --lag) {
      subtract(lag, kTileRows, Row::load(window + ((top - lag) & mask) * Row::kColumns));
    }
  }

  HWY_INLINE void solve(const Tile& solution, T* window, int64_t mask) {
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      if (row_ + r == chunk_.rows) return;
#pragma GCC unroll 4
      for (int lag = r; lag > 0; --lag) {
        if (lag <= chunk_.reach) sums_[r].subtract(coefficient(lag, r), sums_[r - lag]);
      }
      const auto pivot = Simd<T>::broadcast(pivots_[r]);
      for (auto& part : sums_[r].part) part = apply_pivot(chunk_.pivots, part, pivot);
      sums_[r].store(row_of<T>(solution, row_ + r));
      if (r + chunk_.reach >= kTileRows) {
        sums_[r].store(window + ((chunk_.first_row + row_ + r) & mask) * Row::kColumns);
      }
    }
  }

 private:
  HWY_INLINE const T& coefficient(int64_t lag, int r) const {
    return pivots_[lag * chunk_.pitch + r];
  }

  // `solved` lies `lag` rows above the tile.
  HWY_INLINE void subtract(int64_t lag, int rows, const Row& solved) {
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      if (r < rows) sums_[r].subtract(coefficient(lag + r, r), solved);
    }
  }

  const Chunk& chunk_;
  int64_t row_;
  const T* pivots_;
  Row sums_[kTileRows];
};

template <class T, int Vectors>
void solve_strips(const Chunk& given, Range rows, const Strips& strips) {
  constexpr int64_t kColumns = StripRow<T, Vectors>::kColumns;
  // Copies, which no store through a vector pointer can alias.
  const Chunk chunk = given;
  Strips strip = strips;
  const int64_t mask = strip.window_rows - 1;
  for (T* window = reinterpret_cast<T*>(strip.windows); strip.count > 0; --strip.count) {
    for (int64_t row = rows.begin; row < rows.end; row += kTileRows) {
      StripTile<T, Vectors> tile(chunk, row, strip.rhs);
      tile.subtract_earlier_rows(window, mask);
      tile.solve(strip.solution, window, mask);
    }
    strip.rhs.start += kColumns * sizeof(T);
    strip.solution.start += kColumns * sizeof(T);
    window += strip.window_rows * kColumns;
  }
}

// == Many systems ==

// Two chains keep the divider busy for most of its latency.
constexpr int kGroupVectors = 2;

template <class T>
void solve_group(const Chunk& given, std::byte* bytes) {
  using Row = StripRow<T, kGroupVectors>;
  const Chunk chunk = given;
  const T* coefficients = reinterpret_cast<const T*>(chunk.coefficients);
  T* x = reinterpret_cast<T*>(bytes);
  Row previous = Row::load(chunk.first_row > 0 && chunk.reach > 0 ? x - Row::kColumns : x);
  for (int64_t row = 0; row < chunk.rows; ++row) {
    Row sums = Row::load(x + row * Row::kColumns);
    for (int64_t lag = std::min(chunk.reach, chunk.first_row + row); lag > 0; --lag) {
      const Row factors = Row::load(coefficients + (lag * chunk.pitch + row) * Row::kColumns);
      const Row solved = lag == 1 ? previous : Row::load(x + (row - lag) * Row::kColumns);
      for (int v = 0; v < kGroupVectors; ++v) {
        sums.part[v] = minus_product(sums.part[v], factors.part[v], solved.part[v]);
      }
    }
    if (chunk.pivots == Pivots::divisors) {
      const Row pivots = Row::load(coefficients + row * Row::kColumns);
      for (int v = 0; v < kGroupVectors; ++v) sums.part[v] = quotient(sums.part[v], pivots.part[v]);
    }
    sums.store(x + row * Row::kColumns);
    previous = sums;
  }
}

template <class T>
struct Find {
  static constexpr SubstitutionKernels kKernels{
      .invert = invert<T>,
      .column = {solve_column<T, 0>, solve_column<T, 1>, solve_column<T, 2>, solve_column<T, 3>,
                 solve_column<T, 4>, solve_column<T, 5>, solve_column<T, 6>, solve_column<T, 7>},
      .strips = {solve_strips<T, 1>, solve_strips<T, std::min(2, kWidestStrip<T>)>,
                 solve_strips<T, kWidestStrip<T>>},
      .strip = strip_shape<T>(),
      .group = solve_group<T>,
      .group_size = StripRow<T, kGroupVectors>::kColumns};
};

}  // namespace

const SubstitutionKernels& find_substitution(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const SubstitutionKernels& substitution_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_substitution)(dtype);
}

}  // namespace tensor::kernels
#endif
