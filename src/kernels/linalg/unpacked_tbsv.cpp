#include "kernels/linalg/unpacked_tbsv.h"

#include <algorithm>
#include <complex>
#include <utility>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/unpacked_tbsv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Columns this far ahead are asked for, because the gaps between them mislead the prefetchers.
constexpr int64_t kColumnsAhead = 4;

// The first `count` elements of `first`, and the rest of `second`.
template <class V>
HWY_INLINE V splice(V first, int64_t count, V second) {
  return choose(hn::FirstN(hn::DFromV<V>(), count), first, second);
}

template <class V>
HWY_INLINE Complex<V> splice(Complex<V> first, int64_t count, Complex<V> second) {
  return {splice(first.re, count, second.re), splice(first.im, count, second.im)};
}

#if HWY_TARGET != HWY_SCALAR
template <class V>
HWY_INLINE Paired<V> splice(Paired<V> first, int64_t count, Paired<V> second) {
  return {splice(first.parts, 2 * count, second.parts)};
}
#endif

// The reciprocal waits for no solved value, which keeps the division off the chain.
template <class T>
HWY_INLINE T over_pivot(const T& value, const T& given) {
  constexpr auto kSmallest = kSmallestInvertible<T>;
  if constexpr (kIsComplex<T>) {
    using S = Single<T>;
    const auto pivot = S::broadcast(given);
    return S::value(HWY_LIKELY(all_moderate(magnitude(pivot), kSmallest))
                        ? times(S::broadcast(value), reciprocal(pivot))
                        : quotient(S::broadcast(value), pivot));
  } else {
    const T size = std::abs(given);
    if (HWY_UNLIKELY(!(size > kSmallest && size < 1 / kSmallest))) return value / given;
    return value * (1 / given);
  }
}

// sum - a * b
template <class T>
HWY_INLINE T less_term(const T& sum, const T& a, const T& b) {
  if constexpr (kIsComplex<T>) {
    using S = Single<T>;
    return S::value(minus_product(S::broadcast(sum), S::broadcast(a), S::broadcast(b)));
  } else {
    return minus_product(sum, a, b);
  }
}

// Only a row's last term waits for the row before it, so the rest of several rows overlap.
template <class T>
void solve_scalar(const StridedSystem& given) {
  const StridedSystem system = given;
  const auto at = [](const std::byte* place) { return *reinterpret_cast<const T*>(place); };
  const int64_t offset_step = system.diagonals.row_step;
  const int64_t x_step = system.solution.row_step;
  T previous = 0;
  const std::byte* pivot = system.diagonals.start;
  const std::byte* rhs = system.rhs.start;
  std::byte* x = system.solution.start;
  const auto solve_row = [&](int64_t terms) HWY_ATTR __attribute__((always_inline)) {
    const std::byte* coefficient = pivot + terms * offset_step;
    const std::byte* solved = x - terms * x_step;
    T sum = at(rhs);
    if (terms > 2) {
      T other = -T();
      for (; terms > 2; terms -= 2, coefficient -= 2 * offset_step, solved += 2 * x_step) {
        sum = less_term(sum, at(coefficient), at(solved));
        other = less_term(other, at(coefficient - offset_step), at(solved + x_step));
      }
      sum += other;
    }
    if (terms == 2) sum = less_term(sum, at(coefficient), at(solved));
    if (terms > 0) sum = less_term(sum, at(pivot + offset_step), previous);
    previous = system.unit_diagonal ? sum : over_pivot(sum, at(pivot));
    *reinterpret_cast<T*>(x) = previous;
    pivot += system.diagonals.column_step;
    rhs += system.rhs.row_step;
    x += x_step;
  };
  for (int64_t row = 0; row < system.bandwidth; ++row) solve_row(row);
  const auto solve_rest = [&](int64_t terms) HWY_ATTR __attribute__((always_inline)) {
    for (int64_t row = terms; row < system.order; ++row) solve_row(terms);
  };
  // With their counts known, the narrowest bands' rows have no loop of their own.
  if (system.bandwidth == 1) return solve_rest(1);
  if (system.bandwidth == 2) return solve_rest(2);
  if (system.bandwidth == 3) return solve_rest(3);
  solve_rest(system.bandwidth);
}

template <class T>
HWY_INLINE int64_t pivot_distance(const ColumnMajorTriangle& triangle, int64_t step) {
  if (triangle.pivots_offset == 0) return 0;
  const std::byte* place = triangle.elements.at(step, step) + triangle.pivots_offset;
  return static_cast<int64_t>(*reinterpret_cast<const LaneOf<T>*>(place));
}

// Subtracts each solved value's multiple of its column. Every step places its vectors alike, so
// that loads are forwarded from the stores before them.
template <class T>
void solve_plain(const ColumnMajorTriangle& given, Range columns, Range held, std::byte* bytes) {
  using S = Stream<T>;
  constexpr int64_t kLanes = S::kLanes;
  const ColumnMajorTriangle triangle = given;
  T* x = reinterpret_cast<T*>(bytes);
  const int64_t ahead = (triangle.upper ? -kColumnsAhead : kColumnsAhead) *
                        (triangle.elements.column_step / static_cast<int64_t>(sizeof(T)) + 1);
  for (int64_t done = 0; done < columns.size(); ++done) {
    const int64_t step = triangle.upper ? columns.end - 1 - done : columns.begin + done;
    const T* column = element_of<T>(triangle.elements, held.begin, step);
    const int64_t own = step - held.begin;
    if (const int64_t distance = pivot_distance<T>(triangle, step); distance > 0) {
      std::swap(x[own], x[own + distance]);
    }
    // The pivot's own row is divided later, as a store now would hold up the load around it.
    const T solved = triangle.unit_diagonal ? x[own] : over_pivot(x[own], column[own]);
    const auto factor = S::broadcast(-solved);
    const auto updated = [&](int64_t row) HWY_ATTR {
      __builtin_prefetch(column + row + ahead);
      return plus_product(S::load(x + row), factor, S::load(column + row));
    };
    const Range rows = triangle.rows_of(step);
    const int64_t begin = rows.begin - held.begin;
    const int64_t end = rows.end - held.begin;
    if (begin == end) continue;
    const auto update_edge = [&](int64_t row) HWY_ATTR {
      const auto old = S::load(x + row);
      const auto values = splice(updated(row), std::min(end - row, kLanes), old);
      S::store(splice(old, std::max<int64_t>(begin - row, 0), values), x + row);
    };
    // The next step waits for the end that is nearer to the diagonal.
    const int64_t first = begin & -kLanes;
    const int64_t last = (end - 1) & -kLanes;
    update_edge(triangle.upper ? last : first);
    if (first == last) continue;
    const int64_t stride = triangle.upper ? -kLanes : kLanes;
    const int64_t far = triangle.upper ? first : last;
#pragma GCC unroll 2
    for (int64_t row = first + last - far + stride; row != far; row += stride) {
      S::store(updated(row), x + row);
    }
    update_edge(far);
  }
  for (int64_t step = columns.begin; step < columns.end && !triangle.unit_diagonal; ++step) {
    T& value = x[step - held.begin];
    value = over_pivot(value, *element_of<T>(triangle.elements, step, step));
  }
}

template <class T>
HWY_INLINE void conjugate(T* x, int64_t count) {
  if constexpr (kIsComplex<T>) {
    for (int64_t i = 0; i < count; ++i) x[i] = std::conj(x[i]);
  }
}

// Takes each column's dot product with the solved values, which are conjugated in its place. The
// latest of them are taken singly, while they are still on their way to the cache.
template <class T>
void solve_adjoint(const ColumnMajorTriangle& given, Range columns, Range held, std::byte* bytes) {
  using S = Stream<T>;
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kFewestSingles = 4;
  const ColumnMajorTriangle triangle = given;
  T* x = reinterpret_cast<T*>(bytes);
  const int64_t sign = triangle.upper ? -1 : 1;
  const int64_t ahead =
      -sign * kColumnsAhead * (triangle.elements.column_step / static_cast<int64_t>(sizeof(T)) + 1);
  conjugate(x, held.size());
  for (int64_t done = 0; done < columns.size(); ++done) {
    const int64_t step = triangle.upper ? columns.begin + done : columns.end - 1 - done;
    const T* pivot = element_of<T>(triangle.elements, step, step);
    T* own = x + (step - held.begin);
    const int64_t terms = triangle.rows_of(step).size();
    const int64_t bulk = std::max<int64_t>(terms - kFewestSingles, 0) & -kLanes;
    auto sums = S::broadcast(T(0));
    auto others = sums;
    // From the far end, so that the sum waits for the latest values last.
    int64_t at = triangle.upper ? -terms : terms + 1 - kLanes;
    for (int64_t left = bulk; left > 0; left -= kLanes, at -= sign * kLanes) {
      __builtin_prefetch(pivot + at + ahead);
      sums = std::exchange(others, plus_product(sums, S::load(own + at), S::load(pivot + at)));
    }
    T value = *own - sum_of_lanes(plus(sums, others));
    for (int64_t offset = terms - bulk; offset > 0; --offset) {
      value = less_term(value, pivot[sign * offset], own[sign * offset]);
    }
    *own = triangle.unit_diagonal ? value : over_pivot(value, *pivot);
    if (const int64_t distance = pivot_distance<T>(triangle, step); distance > 0) {
      std::swap(own[0], own[distance]);
    }
  }
  conjugate(x, held.size());
}

template <class T>
struct Find {
  static constexpr UnpackedTbsvKernels kKernels{solve_plain<T>, solve_adjoint<T>, solve_scalar<T>};
};

}  // namespace

const UnpackedTbsvKernels& find_unpacked_tbsv(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const UnpackedTbsvKernels& unpacked_tbsv_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_unpacked_tbsv)(dtype);
}

}  // namespace tensor::kernels
#endif
