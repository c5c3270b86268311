#include "kernels/linalg/tridiagonal.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/tridiagonal.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T>
struct Arrays {
  HWY_INLINE explicit Arrays(const TridiagonalRows& rows)
      : lower(reinterpret_cast<T*>(rows.lower)),
        main(reinterpret_cast<T*>(rows.main)),
        upper(reinterpret_cast<T*>(rows.upper)),
        x(reinterpret_cast<T*>(rows.x)) {}

  T* lower;
  T* main;
  T* upper;
  T* x;
};

// Each row's share is a piece of one system's run.
template <class T, int64_t Systems, size_t Count>
HWY_INLINE void prefetch(const std::array<Upcoming, Count>& upcoming, uint64_t row) {
  if constexpr (Systems > 1) {
    for (const Upcoming& operand : upcoming) {
      const uintptr_t piece = reinterpret_cast<uintptr_t>(operand.start) +
                              row % Systems * operand.system_step +
                              row / Systems * Systems * sizeof(T);
      for (size_t at = 0; at < Systems * sizeof(T); at += kCacheLine) {
        __builtin_prefetch(reinterpret_cast<const void*>(
            piece + at));  // NOLINT(performance-no-int-to-ptr): it may lie outside the operand
      }
    }
  }
}

// What is left of the row that the next pivot competes with, in registers.
template <class S>
struct OpenRow {
  using T = typename S::Element;
  using Vector = typename S::Vector;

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

  // Finishes the row at `at` and opens the one at `next`. Returns the pivots.
  HWY_INLINE Vector advance(const Arrays<T>& rows, int64_t at, int64_t next) {
    const Vector zero = S::broadcast(T(0));
    const Vector lower = S::load(rows.lower + at);
    OpenRow under;
    under.load(rows, next);
    const auto swaps = hn::Gt(pivot_size(lower), pivot_size(main));
    // Most systems in practice never swap, and choosing lengthens the chain by a third.
    if (hn::AllFalse(S::d, swaps)) {
      const Vector pivots = main;
      const Vector factor = multiplier(lower, pivots);
      store(rows, at);
      S::store(zero, rows.lower + at);
      *this = {minus_product(under.main, factor, upper), under.upper,
               minus_product(under.x, factor, x)};
      return pivots;
    }
    const OpenRow pivot{choose(swaps, lower, main), choose(swaps, under.main, upper),
                        choose(swaps, under.x, x)};
    const Vector fill = choose(swaps, under.upper, zero);
    const Vector factor = multiplier(choose(swaps, main, lower), pivot.main);
    pivot.store(rows, at);
    S::store(fill, rows.lower + at);
    *this = {minus_product(choose(swaps, upper, under.main), factor, pivot.upper),
             minus_product(choose(swaps, zero, under.upper), factor, fill),
             minus_product(choose(swaps, x, under.x), factor, pivot.x)};
    return pivot.main;
  }

  Vector main;
  Vector upper;
  Vector x;
};

template <class S, int Vectors>
bool eliminate(const TridiagonalRows& given, int64_t count, int64_t systems,
               const std::array<Upcoming, 3>& upcoming) {
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kRun = Vectors * kLanes;
  const Arrays<typename S::Element> rows(given);
  OpenRow<S> open[Vectors];
  hn::Mask<typename S::D> singular[Vectors];
  for (int v = 0; v < Vectors; ++v) {
    open[v].load(rows, v * kLanes);
    singular[v] = hn::FirstN(S::d, 0);
  }
  for (int64_t at = 0; at < count * kRun; at += kRun) {
    prefetch<typename S::Element, kRun>(upcoming, at / kRun);
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      const int64_t own = at + v * kLanes;
      singular[v] = hn::Or(singular[v], is_zero(open[v].advance(rows, own, own + kRun)));
    }
  }
  bool found = false;
  for (int v = 0; v < Vectors; ++v) {
    open[v].store(rows, count * kRun + v * kLanes);
    const auto used = hn::FirstN(S::d, std::clamp<int64_t>(systems - v * kLanes, 0, kLanes));
    found |= !hn::AllFalse(S::d, hn::And(singular[v], used));
  }
  return found;
}

// Reciprocals wait for no solved value, which keeps the divisions off the chain.
template <class S, int Vectors>
void substitute(const TridiagonalRows& given, int64_t count,
                const std::array<Upcoming, 2>& upcoming) {
  using T = typename S::Element;
  using Row = StripRow<T, Vectors, S>;
  const Arrays<T> rows(given);
  Row nearer = Row::load(rows.x + count * Row::kColumns);
  Row farther = Row::load(rows.x + (count + 1) * Row::kColumns);
  for (int64_t at = (count - 1) * Row::kColumns; at >= 0; at -= Row::kColumns) {
    prefetch<T, Row::kColumns>(upcoming, count - 1 - at / Row::kColumns);
    Row sums = Row::load(rows.x + at);
    sums.subtract(Row::load(rows.lower + at), farther);
    sums.subtract(Row::load(rows.upper + at), nearer);
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      const auto pivots = S::load(rows.main + at + v * S::kLanes);
      sums.part[v] = HWY_LIKELY(all_moderate(magnitude(pivots), kSmallestInvertible<T>))
                         ? times(sums.part[v], reciprocal(pivots))
                         : quotient(sums.part[v], pivots);
    }
    sums.store(rows.x + at);
    farther = nearer;
    nearer = sums;
  }
}

template <class S, int Vectors>
constexpr TridiagonalSolver kSolver{eliminate<S, Vectors>, substitute<S, Vectors>,
                                    Vectors* S::kLanes};

template <class T>
struct Find {
  static constexpr TridiagonalKernels kKernels{.single = kSolver<Capped<T, 1>, 1>,
                                               .group = kSolver < Simd<T>,
                                               kIsComplex<T> ? 1 : kGroupVectors > };
};

}  // namespace

const TridiagonalKernels& find_tridiagonal(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const TridiagonalKernels& tridiagonal_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_tridiagonal)(dtype);
}

}  // namespace tensor::kernels
#endif
