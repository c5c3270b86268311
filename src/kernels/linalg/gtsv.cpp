#include "kernels/linalg/gtsv.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "kernels/linalg/magnitudes.h"
#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/gtsv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"
#include "kernels/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T>
struct Arrays {
  HWY_INLINE explicit Arrays(const GtsvArrays& rows)
      : lower(reinterpret_cast<T*>(rows.lower)),
        main(reinterpret_cast<T*>(rows.main)),
        upper(reinterpret_cast<T*>(rows.upper)),
        x(reinterpret_cast<T*>(rows.x)) {}

  T* lower;
  T* main;
  T* upper;
  T* x;
};

// Moves a group between its operands and the arrays, a few rows at a time.
template <class T, int64_t Systems>
struct FusedTranspose {
  static constexpr bool kExists = false;
};

#if HWY_TARGET != HWY_SCALAR
template <class T, int64_t Systems>
requires(Systems > 1 && sizeof(T) <= sizeof(uint64_t)) struct FusedTranspose<T, Systems> {
  static constexpr bool kExists = true;
  using Square = hn::CappedTag<hwy::UnsignedFromSize<sizeof(T)>, 32 / sizeof(T)>;
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int64_t kShortSide = 16 / kSize;
  static constexpr int64_t kLongSide = hn::MaxLanes(Square());
  static_assert(kLongSide < GtsvOperands::kFewestRows);

  // A row at a time, because memory delivers less when it is asked in bursts.
  static HWY_INLINE void prefetch(const PrefetchStream& next, int64_t row) {
    for (size_t at = 0; at < Systems * kSize; at += kCacheLine) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): after the last group there is no such object
      __builtin_prefetch(reinterpret_cast<const void*>(next.start + row * next.advance + at), 0, 2);
    }
  }

  // Takes a block of kLongSide rows. An array's last block overlaps the one before it.
  static HWY_INLINE void read_one(const Tile& from, T* array, int64_t row, int64_t length) {
    if (row >= length) return;
    row = std::min(row, length - kLongSide);
    const Tile source{from.start + row * kSize, kSize, from.column_step};
    const Tile target{reinterpret_cast<std::byte*>(array + row * Systems), Systems * kSize, kSize};
#pragma GCC unroll 4
    for (int64_t system = 0; system < Systems; system += kLongSide) {
#pragma GCC unroll 2
      for (int64_t top = 0; top < kLongSide; top += kShortSide) {
        transpose_squares(Square(), source.corner(top, system), target.corner(top, system));
      }
    }
  }

  static HWY_INLINE void read(const GtsvOperands& operands, const Arrays<T>& rows, int64_t row,
                              int64_t order) {
    read_one(operands.inputs[0], rows.lower, row, order - 1);
    read_one(operands.inputs[1], rows.main, row, order);
    read_one(operands.inputs[2], rows.upper, row, order - 1);
    read_one(operands.inputs[3], rows.x, row, order);
  }

  static HWY_INLINE void before_step(const GtsvOperands& operands, const Arrays<T>& rows,
                                     int64_t row, int64_t order) {
#pragma GCC unroll 4
    for (const PrefetchStream& next : operands.next_inputs) prefetch(next, row);
    if ((row & (kLongSide - 1)) == 0) read(operands, rows, row + kLongSide, order);
  }

  // The last square may include rows that are not solved yet, which the next one writes again.
  static HWY_INLINE void write(T* x, const Tile& solution, int64_t row, int64_t order) {
    if ((row & (kLongSide - 1)) != 0) return;
    row = std::min(row, order - kLongSide);
    const Tile source{reinterpret_cast<std::byte*>(x + row * Systems), kSize, Systems * kSize};
    const Tile target{solution.start + row * kSize, solution.column_step, kSize};
#pragma GCC unroll 4
    for (int64_t system = 0; system < Systems; system += kShortSide) {
      transpose_squares(Square(), source.corner(system, 0), target.corner(system, 0));
    }
  }
};
#endif

// A PivotScreen in registers. Each test gives its margin, of which only the least is kept.
template <class S>
struct Screen {
  using Real = LaneOf<typename S::Element>;
  using Lanes = hn::Vec<typename S::D>;
  static constexpr auto kLargest = static_cast<Real>(largest_moderate(dtype_of<Real>()));

  HWY_INLINE explicit Screen(const PivotScreen& given)
      : least_share(hn::Set(S::d, static_cast<Real>(given.least_share))),
        most_growth(hn::Set(S::d, static_cast<Real>(given.most_growth))) {}

  HWY_INLINE Lanes over_rounding(Lanes pivot, Lanes scale) const {
    return hn::NegMulAdd(scale, least_share, pivot);
  }

  HWY_INLINE Lanes under_growth(Lanes size, Lanes scale) const {
    return hn::MulSub(scale, most_growth, size);
  }

  static HWY_INLINE Lanes under_largest(Lanes a, Lanes b) {
    return hn::Sub(hn::Set(S::d, kLargest), hn::Max(a, b));
  }

  static HWY_INLINE auto passes(Lanes margin) {
    return hn::Gt(margin, hn::Set(S::d, 1 / kLargest));
  }

  Lanes least_share;
  Lanes most_growth;
};

// What is left of the row that the next pivot competes with, in registers.
template <class S>
struct ActiveRow {
  using T = typename S::Element;
  using Vector = typename S::Vector;
  using Lanes = hn::Vec<typename S::D>;

  HWY_INLINE void load(const Arrays<T>& rows, int64_t at) {
    main = S::load(rows.main + at);
    upper = S::load(rows.upper + at);
    x = S::load(rows.x + at);
  }

  HWY_INLINE void store(const Arrays<T>& rows, int64_t at) const {
    S::store(main, rows.main + at);
    S::store(upper, rows.upper + at);
    S::store(x, rows.x + at);
  }

  // Finishes the row at `at` and activates the one at `next`. Returns the screen's margin.
  HWY_INLINE Lanes advance(const Arrays<T>& rows, int64_t at, int64_t next, const Screen<S>& screen,
                           Lanes& scale) {
    const Vector zero = S::broadcast(T(0));
    const Vector lower = S::load(rows.lower + at);
    ActiveRow under;
    under.load(rows, next);
    const Lanes own_size = pivot_size(main);
    const Lanes lower_size = pivot_size(lower);
    const Lanes scale_under = hn::Max(pivot_size(under.main), pivot_size(under.upper));
    const Lanes room = hn::Min(screen.under_largest(scale_under, pivot_size(under.x)),
                               screen.under_growth(own_size, scale));
    const auto swaps = hn::Gt(lower_size, own_size);
    // Most systems in practice never swap, and choosing lengthens the chain by a third.
    if (hn::AllFalse(S::d, swaps)) {
      const Lanes height = screen.over_rounding(own_size, std::exchange(scale, scale_under));
      const Vector factor = multiplier(lower, main);
      store(rows, at);
      S::store(zero, rows.lower + at);
      *this = {minus_product(under.main, factor, upper), under.upper,
               minus_product(under.x, factor, x)};
      return hn::Min(room, height);
    }
    const Lanes pivot_sizes = hn::Max(own_size, lower_size);
    const Lanes height =
        hn::Min(screen.over_rounding(pivot_sizes, choose(swaps, scale_under, scale)),
                screen.under_largest(lower_size, lower_size));
    scale = choose(swaps, scale, scale_under);
    const ActiveRow pivot{choose(swaps, lower, main), choose(swaps, under.main, upper),
                          choose(swaps, under.x, x)};
    const Vector fill = choose(swaps, under.upper, zero);
    const Vector factor = multiplier(choose(swaps, main, lower), pivot.main);
    pivot.store(rows, at);
    S::store(fill, rows.lower + at);
    *this = {minus_product(choose(swaps, upper, under.main), factor, pivot.upper),
             minus_product(choose(swaps, zero, under.upper), factor, fill),
             minus_product(choose(swaps, x, under.x), factor, pivot.x)};
    // After a zero pivot the new row is NaN, which Min passes over only as its first operand.
    return hn::Min(screen.under_growth(pivot_size(upper), scale), hn::Min(room, height));
  }

  Vector main;
  Vector upper;
  Vector x;
};

template <class S, int Vectors, bool Screens>
bool eliminate(const GtsvArrays& given, int64_t count, int64_t systems, const PivotScreen& limits,
               const GtsvOperands* operands) {
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kRun = Vectors * kLanes;
  const Arrays<typename S::Element> rows(given);
  using Transpose = FusedTranspose<typename S::Element, kRun>;
  if constexpr (Transpose::kExists) {
    if (operands != nullptr) Transpose::read(*operands, rows, 0, count);
  }
  ActiveRow<S> active[Vectors];
  const Screen<S> screen(limits);
  auto* carried = reinterpret_cast<typename Screen<S>::Real*>(limits.scales);
  hn::Vec<typename S::D> scales[Vectors];
  hn::Vec<typename S::D> margins[Vectors];
  // Every loop over them is unrolled, or the active rows would stay in memory.
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) {
    active[v].load(rows, v * kLanes);
    const auto own = hn::Max(pivot_size(active[v].main), pivot_size(active[v].upper));
    scales[v] = limits.is_resumed ? hn::LoadU(S::d, carried + v * kLanes) : own;
    margins[v] = limits.is_resumed ? hn::Set(S::d, screen.kLargest)
                                   : screen.under_largest(own, pivot_size(active[v].x));
  }
  for (int64_t row = 0; row < count; ++row) {
    if constexpr (Transpose::kExists) {
      if (operands != nullptr) Transpose::before_step(*operands, rows, row, count);
    }
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      const int64_t own = row * kRun + v * kLanes;
      const auto margin = active[v].advance(rows, own, own + kRun, screen, scales[v]);
      if constexpr (Screens) margins[v] = hn::Min(margin, margins[v]);
    }
  }
  bool passed = Screens;
#pragma GCC unroll 4
  for (int v = 0; v < Vectors; ++v) {
    active[v].store(rows, count * kRun + v * kLanes);
    if constexpr (!Screens) continue;
    hn::StoreU(scales[v], S::d, carried + v * kLanes);
    const auto used = hn::FirstN(S::d, std::clamp<int64_t>(systems - v * kLanes, 0, kLanes));
    passed &= hn::AllFalse(S::d, hn::AndNot(screen.passes(margins[v]), used));
  }
  return passed;
}

template <class S, int Vectors>
bool is_even(const GtsvArrays& given, int64_t count, const PivotScreen& limits) {
  const Arrays<typename S::Element> rows(given);
  const Screen<S> screen(limits);
  hn::Vec<typename S::D> least[Vectors], greatest[Vectors], sides[Vectors];
  for (int v = 0; v < Vectors; ++v) {
    least[v] = hn::Set(S::d, screen.kLargest);
    greatest[v] = sides[v] = hn::Zero(S::d);
  }
  for (int64_t row = 0; row < count; ++row) {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      const auto size = [&](const auto* array) HWY_ATTR {
        return pivot_size(S::load(array + (row * Vectors + v) * S::kLanes));
      };
      least[v] = hn::Min(size(rows.main), least[v]);
      greatest[v] = hn::Max(hn::Max(hn::Max(size(rows.upper), size(rows.lower)), size(rows.main)),
                            greatest[v]);
      sides[v] = hn::Max(size(rows.x), sides[v]);
    }
  }
  bool passed = true;
  for (int v = 0; v < Vectors; ++v) {
    const auto margin = hn::Min(screen.over_rounding(least[v], greatest[v]),
                                screen.under_growth(greatest[v], least[v]));
    passed &= hn::AllTrue(
        S::d, screen.passes(hn::Min(margin, screen.under_largest(greatest[v], sides[v]))));
  }
  return passed;
}

// Reciprocals wait for no solved value, which keeps the divisions off the chain. The screen
// has kept the pivots moderate, so they are accurate.
template <class S, int Vectors>
void substitute(const GtsvArrays& given, int64_t count, const GtsvOperands* operands) {
  using T = typename S::Element;
  using Row = StripRow<T, Vectors, S>;
  using Transpose = FusedTranspose<T, Row::kColumns>;
  const Arrays<T> rows(given);
  Row nearer = Row::load(rows.x + count * Row::kColumns);
  Row farther = Row::load(rows.x + (count + 1) * Row::kColumns);
  for (int64_t row = count - 1; row >= 0; --row) {
    const int64_t at = row * Row::kColumns;
    Row sums = Row::load(rows.x + at);
    sums.subtract(Row::load(rows.lower + at), farther);
    sums.subtract(Row::load(rows.upper + at), nearer);
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      sums.part[v] = times(sums.part[v], reciprocal(S::load(rows.main + at + v * S::kLanes)));
    }
    sums.store(rows.x + at);
    farther = nearer;
    nearer = sums;
    if constexpr (Transpose::kExists) {
      if (operands != nullptr) {
        Transpose::prefetch(operands->next_solution, count - 1 - row);
        Transpose::write(rows.x, operands->solution, row, count);
      }
    }
  }
}

template <class S, int Vectors>
constexpr GtsvVariant solver() {
  using T = typename S::Element;
  GtsvVariant kernels{.eliminate = eliminate<S, Vectors, true>,
                      .substitute = substitute<S, Vectors>,
                      .systems = S::kLanes * Vectors};
  if constexpr (FusedTranspose<T, S::kLanes * Vectors>::kExists) {
    kernels.eliminate_unscreened = eliminate<S, Vectors, false>;
    kernels.is_even = is_even<S, Vectors>;
  }
  return kernels;
}

template <class T>
struct Find {
  static constexpr int kVectors = kIsComplex<T> ? 1 : kGroupVectors;
  static constexpr GtsvKernels kKernels{.single = solver<Capped<T, 1>, 1>(),
                                        .interleaved = solver<Simd<T>, kVectors>()};
};

}  // namespace

const GtsvKernels& find_gtsv(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const GtsvKernels& gtsv_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_gtsv)(dtype);
}

}  // namespace tensor::kernels
#endif
