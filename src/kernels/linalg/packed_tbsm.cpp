#include "kernels/linalg/packed_tbsm.h"

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/packed_tbsm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class Vector>
HWY_INLINE Vector apply_pivot(Diagonal kind, Vector sum, Vector pivot) {
  if (HWY_LIKELY(kind == Diagonal::reciprocals)) return times(sum, pivot);
  return HWY_LIKELY(kind == Diagonal::unit) ? sum : quotient(sum, pivot);
}

template <class T>
bool invert(const std::byte* pivots, std::byte* reciprocals, int64_t count) {
  using S = Capped<T, kChunkMultiple>;
  constexpr LaneOf<T> kSmallest = kSmallestInvertible<T>;
  auto extreme = hn::FirstN(S::d, 0);
  for (int64_t i = 0; i < count; i += S::kLanes) {
    const auto values = S::load(reinterpret_cast<const T*>(pivots) + i);
    const auto size = magnitude(values);
    // Zeros are padding.
    const auto tiny = hn::And(hn::Lt(size, hn::Set(S::d, kSmallest)), hn::Gt(size, hn::Zero(S::d)));
    extreme = hn::Or(extreme, hn::Or(tiny, hn::Gt(size, hn::Set(S::d, 1 / kSmallest))));
    S::store(reciprocal(values), reinterpret_cast<T*>(reciprocals) + i);
  }
  return hn::AllFalse(S::d, extreme);
}

// == One right-hand side ==

// Diagonals from this one on are taken kChunkMultiple rows at a time. Their wide loads reach only
// values stored long enough ago to have left the store buffer.
constexpr int64_t kFarOffset = 2 * kChunkMultiple;

template <class V>
HWY_INLINE V reversed(V values) {
  return hn::Reverse(hn::DFromV<V>(), values);
}

template <class V>
HWY_INLINE Complex<V> reversed(Complex<V> values) {
  return {reversed(values.re), reversed(values.im)};
}

// Consecutive rows of a diagonal, which runs backwards in memory if kSign is negative.
template <class Run, int kSign, class T>
HWY_INLINE Run load_diagonal(const T* first) {
  if constexpr (kSign > 0) return Run::load(first);
  const Run stored = Run::load(first + 1 - Run::kColumns);
  Run run;
  constexpr int kVectors = std::extent_v<decltype(run.part)>;
  for (int v = 0; v < kVectors; ++v) run.part[v] = reversed(stored.part[kVectors - 1 - v]);
  return run;
}

// Takes the terms of some diagonals, none nearer than Rows, from Rows values at once. Unless
// `ahead` is 0, it prefetches their coefficients that many places on. It takes only a `part` of
// them, with an even count before it, and keeps a second sum in `carried` until the last part.
template <class T, int Rows, int kSign>
HWY_INLINE void subtract_diagonals(const T* coefficients, int64_t ld, Range offsets, Range part,
                                   T* x, T* carried = nullptr, int64_t ahead = 0) {
  using S = Capped<T, Rows>;
  using Run = StripRow<T, std::min<int>(Rows / S::kLanes, kIsComplex<T> ? 2 : 4), S>;
  for (int row = 0; row < Rows; row += Run::kColumns) {
    // Two sums halve the chain of dependent additions.
    Run sums = Run::load(x + row);
    Run others = part.end == offsets.end ? Run::nothing() : Run::load(carried + row);
    const T* factors = coefficients + (part.end - 1) * ld + kSign * row;
    const T* solved = x + row - (part.end - 1);
    for (int64_t pairs = part.size() >> 1; pairs > 0; --pairs, factors -= 2 * ld, solved += 2) {
      if (ahead != 0) {
        Run::prefetch(factors + ahead);
        Run::prefetch(factors + ahead - ld);
      }
      sums.subtract(load_diagonal<Run, kSign>(factors), Run::load(solved));
      others.subtract(load_diagonal<Run, kSign>(factors - ld), Run::load(solved + 1));
    }
    if ((part.size() & 1) != 0)
      sums.subtract(load_diagonal<Run, kSign>(factors), Run::load(solved));
    if (part.begin == offsets.begin) {
      sums.add(others);
    } else {
      others.store(carried + row);
    }
    sums.store(x + row);
  }
}

// The diagonals beyond the near ones. Each tile takes its own middle ones, and a part of the far
// ones for the next kChunkMultiple rows: those wait for memory while the tiles wait for each other.
template <class T>
class DistantDiagonals {
 public:
  HWY_INLINE DistantDiagonals(const Chunk& chunk, const ColumnDiagonals& diagonals)
      : first_(row_of<T>(diagonals.distant, 0)),
        ld_(diagonals.distant.row_step / static_cast<int64_t>(sizeof(T))),
        rows_(chunk.rows),
        ahead_(diagonals.ahead),
        far_{kFarOffset, std::min(chunk.bandwidth + 1, chunk.first_row + chunk.rows)},
        middle_{kNearDiagonals + 1, std::min(far_.end, kFarOffset)},
        each_(std::max(round_up(ceil_divide(std::max<int64_t>(far_.size(), 1), kTiles), 2),
                       kFewest)) {}

  template <int kSign>
  HWY_INLINE void take_middle(int64_t row, T* x) const {
    if (middle_.size() <= 0) return;
    subtract_diagonals<T, kTileRows, kSign>(first_ + kSign * row, ld_, middle_, middle_, x + row);
  }

  template <int kSign>
  HWY_INLINE void take(int64_t row, T* x, T* carried) const {
    if (row == 0 && far_.size() > 0)
      subtract_diagonals<T, kChunkMultiple, kSign>(first_, ld_, far_, far_, x, nullptr,
                                                   kSign * ahead_);
    take_middle<kSign>(row, x);
    const int64_t next = (row & -kChunkMultiple) + kChunkMultiple;
    const int64_t end = far_.end - (row & (kChunkMultiple - 1)) / kTileRows * each_;
    if (end <= far_.begin || next >= rows_) return;
    subtract_diagonals<T, kChunkMultiple, kSign>(first_ + kSign * next, ld_, far_,
                                                 {std::max(end - each_, far_.begin), end}, x + next,
                                                 carried, kSign * ahead_);
  }

 private:
  static constexpr int64_t kTiles = kChunkMultiple / kTileRows;
  static constexpr int64_t kFewest = 16;  // in a part, to pay for carrying the sums

  const T* first_;
  int64_t ld_;
  int64_t rows_;
  int64_t ahead_;
  Range far_;
  Range middle_;
  int64_t each_;
};

// One element in a register. A plain real number, unlike a vector of one lane, can be an
// instruction's memory operand.
template <class T>
struct Single : Capped<T, 1> {};

template <std::floating_point T>
struct Single<T> {
  using Vector = T;
  static HWY_INLINE T broadcast(T value) { return value; }
  static HWY_INLINE void store(T value, T* to) { *to = value; }
};

// Solves a column's rows in turn. Each waits for the one before it for just a multiply-add and a
// multiplication: the terms of diagonals 2 to Near were summed as soon as their values were known.
template <class T, int Near>
class Recurrence {
 public:
  using S = Single<T>;

  HWY_INLINE Recurrence(const Tile& diagonals, const T* x)
      : diagonals_(diagonals), previous_(S::broadcast(Near > 0 ? x[-1] : T())) {
#pragma GCC unroll 16
    for (int row = 0; row < kPending; ++row) {
      pending_[row] = S::broadcast(-T());
      for (int offset = Near; offset >= row + 2; --offset) {
        pending_[row] =
            minus_product(pending_[row], coefficient(offset, row), S::broadcast(x[row - offset]));
      }
    }
  }

  HWY_INLINE void solve_row(Diagonal kind, const T& pivot, T* x) {
    auto sum = S::broadcast(*x);
    if constexpr (Near > 1) sum = plus(sum, pending_[0]);
    if constexpr (Near > 0) sum = minus_product(sum, coefficient(1, 0), previous_);
#pragma GCC unroll 16
    for (int offset = 2; offset <= Near; ++offset) {
      pending_[offset - 2] =
          minus_product(pending_[offset - 1], coefficient(offset, offset - 1), previous_);
    }
    previous_ = apply_pivot(kind, sum, S::broadcast(pivot));
    S::store(previous_, x);
    diagonals_.start += diagonals_.column_step;
  }

 private:
  // The last one stays empty.
  static constexpr int kPending = std::max(Near, 1);

  HWY_INLINE typename S::Vector coefficient(int offset, int rows_ahead) const {
    return S::broadcast(*reinterpret_cast<const T*>(diagonals_.at(offset, rows_ahead)));
  }

  Tile diagonals_;
  typename S::Vector previous_;
  typename S::Vector pending_[kPending];
};

// Short of the far diagonals a tile has few instructions, and those for steps and choices are a
// tenth of its time. kPlain leaves them out, for chunks like this.
template <class T>
bool is_plain(const Chunk& chunk, const ColumnDiagonals& diagonals) {
  return chunk.diagonal == Diagonal::reciprocals && chunk.bandwidth < kFarOffset &&
         diagonals.near.column_step == sizeof(T);
}

template <class T, int Near, bool kPlain = false>
HWY_NOINLINE void solve_column(const Chunk& given, const ColumnDiagonals& diagonals,
                               std::byte* bytes) {
  if constexpr (!kPlain && Near == kNearDiagonals && !kIsComplex<T>) {
    if (is_plain<T>(given, diagonals)) return solve_column<T, Near, true>(given, diagonals, bytes);
  }
  const Chunk chunk = given;
  Tile near = diagonals.near;
  if constexpr (kPlain) near.column_step = sizeof(T);
  const T* pivots = reinterpret_cast<const T*>(chunk.coefficients);
  const DistantDiagonals<T> distant(chunk, diagonals);
  const bool backwards = diagonals.distant.column_step < 0;
  std::array<T, kChunkMultiple> carried{};
  T* x = reinterpret_cast<T*>(bytes);
  Prefetcher& prefetcher = *diagonals.prefetcher;
  Recurrence<T, Near> recurrence(near, x);
  for (int64_t row = 0; row < chunk.rows; row += kTileRows) {
    if constexpr (Near == kNearDiagonals) {
      prefetcher.issue();
      if constexpr (kPlain) {
        distant.template take_middle<1>(row, x);
      } else if (backwards) {
        distant.template take<-1>(row, x, carried.data());
      } else {
        distant.template take<1>(row, x, carried.data());
      }
    }
    if (kPlain || HWY_LIKELY(chunk.diagonal == Diagonal::reciprocals)) {
#pragma GCC unroll 4
      for (int r = 0; r < kTileRows; ++r) {
        recurrence.solve_row(Diagonal::reciprocals, pivots[row + r], x + row + r);
      }
    } else {
#pragma GCC unroll 1
      for (int r = 0; r < kTileRows; ++r) {
        recurrence.solve_row(chunk.diagonal, pivots[row + r], x + row + r);
      }
    }
  }
}

// == Many right-hand sides ==

// kTileRows rows of one strip while they are being solved.
template <class T, int Vectors>
class StripTile {
 public:
  using Row = StripRow<T, Vectors>;

  // Rows past the end of the chunk repeat its last one, and are never stored.
  HWY_INLINE StripTile(const Chunk& chunk, const Strips& strips, int64_t row, int64_t column)
      : chunk_(chunk),
        row_(row),
        diagonals_(strips.diagonals.corner(0, row)),
        pivots_(reinterpret_cast<const T*>(chunk.coefficients) + row) {
    for (int r = 0; r < kTileRows; ++r) {
      sums_[r] = Row::load(row_of<T>(strips.rhs, std::min(row + r, chunk.rows - 1)) + column);
    }
  }

  HWY_INLINE void subtract_earlier_rows(const T* window, int64_t mask) {
    const int64_t top = chunk_.first_row + row_;
    // The oldest rows are within reach of only the tile's first few.
#pragma GCC unroll 4
    for (int last = 0; last < kTileRows - 1; ++last) {
      const int64_t offset = chunk_.bandwidth - last;
      if (offset < 1 || offset > top) continue;
      subtract(offset, last + 1, Row::load(window + ((top - offset) & mask) * Row::kColumns));
    }
    for (int64_t offset = std::min(chunk_.bandwidth - (kTileRows - 1), top); offset > 0; --offset) {
      subtract(offset, kTileRows, Row::load(window + ((top - offset) & mask) * Row::kColumns));
    }
  }

  HWY_INLINE void solve(const Tile& solution, int64_t column, T* window, int64_t mask) {
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      if (row_ + r == chunk_.rows) return;
#pragma GCC unroll 4
      for (int offset = r; offset > 0; --offset) {
        if (offset <= chunk_.bandwidth)
          sums_[r].subtract(coefficient(offset, r), sums_[r - offset]);
      }
      const auto pivot = Simd<T>::broadcast(pivots_[r]);
      for (auto& part : sums_[r].part) part = apply_pivot(chunk_.diagonal, part, pivot);
      sums_[r].store(row_of<T>(solution, row_ + r) + column);
      if (r + chunk_.bandwidth >= kTileRows) {
        sums_[r].store(window + ((chunk_.first_row + row_ + r) & mask) * Row::kColumns);
      }
    }
  }

 private:
  HWY_INLINE const T& coefficient(int64_t offset, int r) const {
    return *reinterpret_cast<const T*>(diagonals_.at(offset, r));
  }

  // `solved` lies `offset` rows above the tile.
  HWY_INLINE void subtract(int64_t offset, int rows, const Row& solved) {
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      if (r < rows) sums_[r].subtract(coefficient(offset + r, r), solved);
    }
  }

  const Chunk& chunk_;
  int64_t row_;
  Tile diagonals_;
  const T* pivots_;
  Row sums_[kTileRows];
};

// Far enough ahead for memory to answer while the strips in between are solved.
constexpr int64_t kPrefetchStrips = 3;

template <class T, class Row>
HWY_INLINE void prefetch_tile(const Strips& strips, int64_t row, int64_t column) {
  for (int r = 0; r < kTileRows; ++r) {
    Row::prefetch(row_of<T>(strips.rhs, row + r) + column);
    if constexpr (kPrefetchesResult) Row::prefetch(row_of<T>(strips.solution, row + r) + column);
  }
}

// Going across all the strips before going down keeps the streams from memory few and long.
template <class T, int Vectors>
void solve_strips(const Chunk& given_chunk, const Strips& given_strips) {
  using Row = StripRow<T, Vectors>;
  // Copies, which no store through a vector pointer can alias.
  const Chunk chunk = given_chunk;
  const Strips strips = given_strips;
  const int64_t mask = strips.window_rows - 1;
  const int64_t columns = strips.count * Row::kColumns;
  for (int64_t row = 0; row < chunk.rows; row += kTileRows) {
    for (int64_t column = 0; column < columns; column += Row::kColumns) {
      if (strips.count > kPrefetchStrips) {
        const int64_t ahead = column + kPrefetchStrips * Row::kColumns;
        const bool wraps = ahead >= columns;
        prefetch_tile<T, Row>(strips, wraps ? row + kTileRows : row,
                              wraps ? ahead - columns : ahead);
      }
      T* window = reinterpret_cast<T*>(strips.windows) + column * strips.window_rows;
      StripTile<T, Vectors> tile(chunk, strips, row, column);
      tile.subtract_earlier_rows(window, mask);
      tile.solve(strips.solution, column, window, mask);
    }
  }
}

// == Many systems ==

template <class T>
void solve_interleaved(const Chunk& given, std::byte* bytes) {
  using Row = StripRow<T, kGroupVectors>;
  const Chunk chunk = given;
  const T* coefficients = reinterpret_cast<const T*>(chunk.coefficients);
  T* x = reinterpret_cast<T*>(bytes);
  Row previous = Row::load(chunk.first_row > 0 && chunk.bandwidth > 0 ? x - Row::kColumns : x);
  for (int64_t row = 0; row < chunk.rows; ++row) {
    Row sums = Row::load(x + row * Row::kColumns);
    for (int64_t offset = std::min(chunk.bandwidth, chunk.first_row + row); offset > 0; --offset) {
      const Row factors = Row::load(coefficients + (offset * chunk.ld + row) * Row::kColumns);
      const Row solved = offset == 1 ? previous : Row::load(x + (row - offset) * Row::kColumns);
      sums.subtract(factors, solved);
    }
    if (chunk.diagonal == Diagonal::divisors) {
      const Row pivots = Row::load(coefficients + row * Row::kColumns);
      for (int v = 0; v < kGroupVectors; ++v) sums.part[v] = quotient(sums.part[v], pivots.part[v]);
    }
    sums.store(x + row * Row::kColumns);
    previous = sums;
  }
}

template <class T, size_t... Near>
constexpr auto column_kernels(std::index_sequence<Near...> /*reaches*/) {
  return std::array{solve_column<T, Near>...};
}

template <class T>
struct Find {
  static constexpr PackedTbsmKernels kKernels{
      .invert = invert<T>,
      .column = column_kernels<T>(std::make_index_sequence<kNearDiagonals + 1>()),
      .strips = {solve_strips<T, 1>, solve_strips<T, std::min(2, kWidestStrip<T>)>,
                 solve_strips<T, kWidestStrip<T>>},
      .strip = strip_shape<T>(),
      .interleaved = solve_interleaved<T>,
      .interleave = StripRow<T, kGroupVectors>::kColumns};
};

}  // namespace

const PackedTbsmKernels& find_packed_tbsm(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const PackedTbsmKernels& packed_tbsm_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_packed_tbsm)(dtype);
}

}  // namespace tensor::kernels
#endif
