#include "kernels/linalg/unpacked_tbsv.h"

#include <algorithm>
#include <array>
#include <complex>
#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/unpacked_tbsv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"
#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// The mask of a Stream's first `count` elements. The count may be out of range by a few.
template <class T>
HWY_INLINE auto first_elements(int64_t count) {
  using Bits = hwy::MakeSigned<LaneOf<T>>;
  constexpr int64_t kSet = 32;
  constexpr int64_t kLanesEach = Simd<T>::kLanes / Stream<T>::kLanes;
  alignas(kCacheLine) static constexpr auto kMasks = [] {
    std::array<Bits, 2 * kSet> masks{};
    std::fill_n(masks.begin(), kSet, -1);
    return masks;
  }();
  const hn::RebindToSigned<typename Simd<T>::D> bits;
  return hn::MaskFromVec(
      hn::BitCast(Simd<T>::d, hn::LoadU(bits, kMasks.data() + (kSet - count * kLanesEach))));
}

#if HWY_TARGET != HWY_SCALAR
using HWY_NAMESPACE::choose;
using linalg::minus_product;

template <class M, class V>
HWY_INLINE Paired<V> choose(M mask, Paired<V> yes, Paired<V> no) {
  return {choose(mask, yes.parts, no.parts)};
}

template <class V>
HWY_INLINE Paired<V> minus_product(Paired<V> sum, Paired<V> a, Paired<V> b) {
  const V imaginary = hn::OddEven(a.parts, hn::Neg(hn::DupOdd(a.parts)));
  return {hn::NegMulAdd(imaginary, hn::Reverse2(hn::DFromV<V>(), b.parts),
                        hn::NegMulAdd(hn::DupEven(a.parts), b.parts, sum.parts))};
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
HWY_INLINE int64_t swap_distance(const UnpackedSteps& steps, const T* pivot) {
  const std::byte* place = reinterpret_cast<const std::byte*>(pivot) + steps.pivots_offset;
  return static_cast<int64_t>(*reinterpret_cast<const LaneOf<T>*>(place));
}

// How many elements on to prefetch, because the gaps between columns mislead the prefetchers.
template <class T>
int64_t prefetch_lead(const UnpackedSteps& steps) {
  constexpr int64_t kLeadBytes = 4096;
  constexpr int64_t kFewestColumns = 6;
  constexpr int64_t kSize = sizeof(T);
  const int64_t columns = std::max(kLeadBytes / ((steps.bandwidth + 1) * kSize), kFewestColumns);
  return columns * (steps.elements.row_step + steps.elements.column_step) / kSize;
}

// Subtracts each solved value's multiple of its column. Every step places its vectors alike and
// stores only whole ones, so that each load is forwarded from a store before it. Row i is at place
// kSign * i, in x and in a column, and a vector is named by its lowest place.
template <class T, int kSign>
class ColumnSteps {
  using S = Stream<T>;
  using Vector = typename S::Vector;
  static constexpr int64_t kLanes = S::kLanes;

  // So many columns share each load and store of x, and the wait for it.
  static constexpr int kBlock = kIsComplex<T> ? 2 : 4;

 public:
  HWY_INLINE ColumnSteps(const UnpackedSteps& steps, std::byte* x, std::byte* solved)
      : steps_(steps),
        x_(reinterpret_cast<T*>(x)),
        solved_(reinterpret_cast<T*>(solved)),
        skew_(static_cast<int64_t>(reinterpret_cast<uintptr_t>(x) / sizeof(T) % kLanes)),
        lead_(prefetch_lead<T>(steps)) {}

  HWY_INLINE void run() const {
    int64_t step = 0;
    if (kSign > 0 && steps_.pivots_offset != 0) {
      for (; step < steps_.count; ++step) take_with_swap(step);
    } else if (steps_.bandwidth >= kBlock) {
      for (; step + kBlock <= steps_.count; step += kBlock) take<kBlock>(step);
    }
    for (; step < steps_.count; ++step) take<1>(step);
  }

 private:
  HWY_INLINE const T* column(int64_t step) const { return element_of<T>(steps_.elements, 0, step); }
  HWY_INLINE int64_t last_row(int64_t step) const {
    return std::min(step + steps_.bandwidth, steps_.room);
  }
  HWY_INLINE int64_t vector_of(int64_t row) const {
    return ((kSign * row + skew_) & -kLanes) - skew_;
  }

  // Of a vector, the rows up to `last` from `fresh` and the rest from `old`.
  static HWY_INLINE Vector up_to(int64_t last, int64_t vector, Vector fresh, Vector old) {
    if constexpr (kSign > 0) {
      return choose(first_elements<T>(last + 1 - vector), fresh, old);
    } else {
      return choose(first_elements<T>(-last - vector), old, fresh);
    }
  }

  // Updates the rows below some steps. Those beside them in the first vector are already spent.
  template <int kColumns>
  HWY_INLINE void update(int64_t step, const Vector* factors) const {
    const int64_t edge = vector_of(last_row(step) + 1);
    const int64_t last = vector_of(last_row(step + kColumns - 1));
    const auto updated = [&](Vector values, int k, int64_t vector) HWY_ATTR {
      const T* coefficients = column(step + k) + vector;
      __builtin_prefetch(coefficients + lead_);
      return minus_product(values, factors[k], S::load(coefficients));
    };
    int64_t vector = vector_of(step + kColumns);
    for (; vector != edge; vector += kSign * kLanes) {
      Vector values = S::load(x_ + vector);
#pragma GCC unroll 4
      for (int k = 0; k < kColumns; ++k) values = updated(values, k, vector);
      S::store(values, x_ + vector);
    }
    for (; kSign * vector <= kSign * last; vector += kSign * kLanes) {
      Vector values = S::load(x_ + vector);
#pragma GCC unroll 4
      for (int k = 0; k < kColumns; ++k)
        values = up_to(last_row(step + k), vector, updated(values, k, vector), values);
      S::store(values, x_ + vector);
    }
  }

  template <int kColumns>
  HWY_INLINE void take(int64_t step) const {
    T values[kColumns];
    Vector factors[kColumns];
#pragma GCC unroll 4
    for (int i = 0; i < kColumns; ++i) {
      T value = x_[kSign * (step + i)];
#pragma GCC unroll 4
      for (int k = 0; k < i; ++k)
        value = less_term(value, values[k], column(step + k)[kSign * (step + i)]);
      if (!steps_.unit_diagonal) value = over_pivot(value, column(step + i)[kSign * (step + i)]);
      solved_[kSign * (step + i)] = values[i] = value;
      factors[i] = S::broadcast(values[i]);
    }
    update<kColumns>(step, factors);
  }

  // The vector that takes the displaced row is computed apart and stored last. Storing that one
  // element first would hold up the load around it, and asking whether to would be mispredicted.
  HWY_INLINE void take_with_swap(int64_t step) const {
    const int64_t other = step + swap_distance(steps_, column(step) + step);
    const Vector factor = S::broadcast(x_[other]);
    const int64_t vector = vector_of(other);
    const int64_t lane = other - vector;
    const Vector swapped = choose(hn::AndNot(first_elements<T>(lane), first_elements<T>(lane + 1)),
                                  S::broadcast(x_[step]), S::load(x_ + vector));
    const Vector fresh = minus_product(swapped, factor, S::load(column(step) + vector));
    std::memcpy(solved_ + step, x_ + other, sizeof(T));
    update<1>(step, &factor);
    const int64_t last = std::min<int64_t>(last_row(step), vector + kLanes);
    S::store(up_to(last, vector, fresh, swapped), x_ + vector);
  }

  const UnpackedSteps steps_;
  T* x_;
  T* solved_;
  int64_t skew_;
  int64_t lead_;
};

template <class T>
void solve_by_columns(const UnpackedSteps& steps, std::byte* x, std::byte* solved) {
  if (steps.elements.row_step > 0) return ColumnSteps<T, 1>(steps, x, solved).run();
  ColumnSteps<T, -1>(steps, x, solved).run();
}

// The sum of a[i] * x[i] at `count` places before 0, or after it if kSign is negative. It starts
// from the far end, so that it waits for the latest values last.
template <class T, int kSign>
HWY_INLINE T dot_product(const T* a, const T* x, int64_t count, int64_t lead) {
  using S = Stream<T>;
  constexpr int64_t kLanes = S::kLanes;
  constexpr int64_t kNearest = kSign > 0 ? -kLanes : 1;
  const int64_t whole = (count - 1) & -kLanes;
  const auto zeros = S::broadcast(T(0));
  const auto with_products = [&](typename S::Vector sums, int64_t at) HWY_ATTR {
    __builtin_prefetch(a + at + lead);
    return plus_product(sums, S::load(x + at), S::load(a + at));
  };
  int64_t at = kNearest - kSign * whole;
  const auto farthest = with_products(zeros, at);
  auto sums = kSign > 0 ? choose(first_elements<T>(kLanes + whole - count), zeros, farthest)
                        : choose(first_elements<T>(count - whole), farthest, zeros);
  auto others = zeros;
  while (at != kNearest) {
    at += kSign * kLanes;
    others = std::exchange(sums, with_products(others, at));
  }
  return sum_of_lanes(plus(sums, others));
}

// Takes each row's dot product with the solved values. The latest of them are taken singly, while
// they are still on their way to the cache. A swap puts such a value anywhere in the band.
template <class T, int kSign>
void take_rows(const UnpackedSteps& given, std::byte* bytes) {
  constexpr int64_t kSingles = kIsComplex<T> ? 3 : 7;
  const UnpackedSteps steps = given;
  const int64_t most_alone = (steps.pivots_offset != 0 ? 2 : 1) * (kSingles + 1);
  const int64_t lead = prefetch_lead<T>(steps);
  T* own = reinterpret_cast<T*>(bytes);
  T previous = own[-kSign];
  for (int64_t step = 0; step < steps.count; ++step, own += kSign) {
    const T* pivot = element_of<T>(steps.elements, step, step);
    const int64_t terms = std::min(steps.bandwidth, steps.room + step);
    const auto take = [&](T value, int64_t offset) HWY_ATTR {
      return less_term(value, pivot[-kSign * offset], own[-kSign * offset]);
    };
    T value = *own;
    if (terms > most_alone) {
      const T far = dot_product<T, kSign>(pivot - kSign * kSingles, own - kSign * kSingles,
                                          terms - kSingles, lead);
#pragma GCC unroll 8
      for (int64_t offset = kSingles; offset > 1; --offset) value = take(value, offset);
      value -= far;
    } else {
      for (int64_t offset = terms; offset > 1; --offset) value = take(value, offset);
    }
    if (terms > 0) value = less_term(value, pivot[-kSign], previous);
    *own = previous = steps.unit_diagonal ? value : over_pivot(value, *pivot);
    if (steps.pivots_offset == 0) continue;
    std::swap(previous, own[-kSign * swap_distance(steps, pivot)]);
    *own = previous;
  }
}

template <class T>
void solve_by_rows(const UnpackedSteps& steps, std::byte* x) {
  (steps.elements.column_step > 0 ? take_rows<T, 1> : take_rows<T, -1>)(steps, x);
}

template <class T>
struct Find {
  static constexpr UnpackedTbsvKernels kKernels{solve_by_columns<T>, solve_by_rows<T>,
                                                solve_scalar<T>};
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
