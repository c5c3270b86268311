#include "kernels/linalg/columns.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/columns.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Columns are taken this many at a time, whose sums and weights fit in sixteen registers.
template <class T>
constexpr int kWidth = kIsComplex<T> ? 2 : 4;

// A sum starts afresh after this many vectors, or equal terms would pile their roundings up.
constexpr int64_t kVectorsPerSum = 32;

template <class T>
constexpr int64_t kLanes = Stream<T>::kLanes;

template <class T>
using Vector = typename Stream<T>::Vector;

// One element, with both parts of a complex one in a register where that is possible.
template <class T>
struct Element : Simd<T, hn::CappedTag<LaneOf<T>, 1>> {};

#if HWY_TARGET != HWY_SCALAR
template <class Real>
struct Element<std::complex<Real>> : Pairs<Real, Simd<Real, hn::CappedTag<Real, 2>>> {};
#endif

template <class T>
HWY_INLINE Range widened(Range rows) {
  return {rows.begin & -kLanes<T>, (rows.end + kLanes<T> - 1) & -kLanes<T>};
}

template <class T>
HWY_INLINE T product(T a, T b) {
  using S = Single<T>;
  return S::value(times(S::broadcast(a), S::broadcast(b)));
}

// A column past the last repeats it.
template <class T>
struct Group {
  HWY_INLINE Group(const Columns<T>& a, int64_t first) : used(a.count - first) {
    for (int c = 0; c < kWidth<T>; ++c)
      columns[c] = a.start + (first + std::min<int64_t>(c, used - 1)) * a.ld;
  }

  int64_t used;
  T* columns[kWidth<T>];
};

// A sum of conj(v) a. A complex one keeps two sums of the parts as they lie, and sorts them at the
// end.
template <class T, bool kIsPaired = kIsComplex<T>&& HWY_TARGET != HWY_SCALAR>
struct Dot {
  HWY_INLINE Dot() : sum(Stream<T>::broadcast(T())) {}
  HWY_INLINE void add(Vector<T> v, Vector<T> a) { sum = plus_product(sum, conjugate(v), a); }
  HWY_INLINE void add(const Dot& other) { sum = plus(sum, other.sum); }
  HWY_INLINE T total() const { return sum_of_lanes(sum); }

  Vector<T> sum;
};

#if HWY_TARGET != HWY_SCALAR
template <class T>
struct Dot<T, true> {
  using S = Simd<ComponentOf<T>>;

  HWY_INLINE Dot() : straight(hn::Zero(S::d)), crossed(straight) {}
  HWY_INLINE void add(Vector<T> v, Vector<T> a) {
    straight = hn::MulAdd(v.parts, a.parts, straight);
    crossed = hn::MulAdd(hn::Reverse2(S::d, v.parts), a.parts, crossed);
  }
  HWY_INLINE void add(const Dot& other) {
    straight = hn::Add(straight, other.straight);
    crossed = hn::Add(crossed, other.crossed);
  }
  HWY_INLINE T total() const {
    return {sum_of_lanes(straight), sum_of_lanes(hn::OddEven(crossed, hn::Neg(crossed)))};
  }

  typename S::Vector straight;
  typename S::Vector crossed;
};
#endif

// Sums v^H a for each of the vectors and each column of a group, and calls also(a row) as it goes.
template <int kVectors, class T, class Also>
HWY_INLINE void sum_group(const Group<T>& group, Range rows, const T* const* v, T* sums,
                          const Also& also) {
  using S = Stream<T>;
  constexpr int kSums = kVectors * kWidth<T>;
  Dot<T> totals[kSums];
  for (int64_t i = rows.begin; i < rows.end;) {
    const int64_t end = std::min(i + kVectorsPerSum * kLanes<T>, rows.end);
    Dot<T> parts[kSums];
#pragma GCC unroll 1
    for (; i < end; i += kLanes<T>) {
      Vector<T> terms[kVectors];
      for (int k = 0; k < kVectors; ++k) terms[k] = S::load(v[k] + i);
#pragma GCC unroll 4
      for (int c = 0; c < kWidth<T>; ++c) {
        const Vector<T> elements = S::load(group.columns[c] + i);
        for (int k = 0; k < kVectors; ++k) parts[k * kWidth<T> + c].add(terms[k], elements);
      }
      also(i);
    }
#pragma GCC unroll 8
    for (int k = 0; k < kSums; ++k) totals[k].add(parts[k]);
  }
#pragma GCC unroll 8
  for (int k = 0; k < kSums; ++k) sums[k] = totals[k].total();
}

// Adds a combination of a group's columns to one vector of y.
template <class T>
struct Combination {
  HWY_INLINE Combination(const Group<T>& of, const T* weights, T* to) : group(of), y(to) {
    for (int c = 0; c < kWidth<T>; ++c)
      factors[c] = Stream<T>::broadcast(c < group.used ? weights[c] : T());
  }

  HWY_INLINE void operator()(int64_t i) const {
    Vector<T> sum = Stream<T>::load(y + i);
    for (int c = 0; c < kWidth<T>; ++c)
      sum = plus_product(sum, factors[c], Stream<T>::load(group.columns[c] + i));
    Stream<T>::store(sum, y + i);
  }

  const Group<T>& group;
  T* y;
  Vector<T> factors[kWidth<T>];
};

template <class T>
HWY_NOINLINE void dots(const Columns<T>& given, const T* v, T* results) {
  const Columns<T> a = given;
  const Range rows = widened<T>(a.rows);
  for (int64_t first = 0; first < a.count; first += kWidth<T>) {
    const Group<T> group(a, first);
    T sums[kWidth<T>];
    sum_group<1>(group, rows, &v, sums, [](int64_t) {});
    for (int c = 0; c < kWidth<T>; ++c) {
      if (c < group.used) results[first + c] = conjugated(sums[c]);
    }
  }
}

template <class T>
HWY_NOINLINE void combine(const Columns<T>& given, const T* weights, T* y) {
  const Columns<T> a = given;
  const Range rows = widened<T>(a.rows);
  for (int64_t first = 0; first < a.count; first += kWidth<T>) {
    const Group<T> group(a, first);
    const Combination<T> add(group, weights + first, y);
#pragma GCC unroll 1
    for (int64_t i = rows.begin; i < rows.end; i += kLanes<T>) add(i);
  }
}

// Each group is combined while the next one is summed, so that memory keeps streaming.
template <class T>
void dots_and_combine(const Columns<T>& given, const T* v, T* results, const T* weights,
                      bool chained, T* y) {
  const Columns<T> a = given;
  const Range rows = widened<T>(a.rows);
  dots<T>({a.start, a.ld, a.rows, std::min<int64_t>(a.count, kWidth<T>)}, v, results);
  for (int64_t first = 0, next = kWidth<T>; first < a.count; first = next, next += kWidth<T>) {
    const Group<T> group(a, first);
    T factors[kWidth<T>] = {};
    for (int c = 0; c < kWidth<T>; ++c) {
      if (c < group.used) factors[c] = weights[first + c] + (chained ? results[first + c] : T());
    }
    if (next >= a.count)
      return combine<T>({group.columns[0], a.ld, a.rows, group.used}, factors, y);
    const Group<T> ahead(a, next);
    T sums[kWidth<T>];
    sum_group<1>(ahead, rows, &v, sums, Combination<T>(group, factors, y));
    for (int c = 0; c < kWidth<T>; ++c) {
      if (c < ahead.used) results[next + c] = conjugated(sums[c]);
    }
  }
}

template <class T>
void hemv(const Columns<T>& given, const T* v, T* y) {
  constexpr int64_t kBlock = std::max<int64_t>(kLanes<T>, kWidth<T>);
  static_assert(kHemvBlock % kBlock == 0);
  const Columns<T> a = given;
  const int64_t end = widened<T>(a.rows).end;
  for (int64_t first = 0; first < a.count; first += kWidth<T>) {
    const Group<T> group(a, first);
    const int64_t j = a.rows.begin + first;
    const int64_t top = j & -kBlock;
    const Combination<T> add(group, v + j, y);
    T sums[kWidth<T>];
    sum_group<1>(group, {top, end}, &v, sums, [&](int64_t i) HWY_ATTR {
      if (i >= top + kBlock) add(i);
    });
    for (int c = 0; c < kWidth<T>; ++c) {
      if (c < group.used) y[j + c] += conjugated(sums[c]);
    }
  }
}

template <class T>
void reflect(const Columns<T>& given, const ReflectorPair<T>& both) {
  using S = Stream<T>;
  const Columns<T> a = given;
  const ReflectorPair<T> pair = both;
  const Range rows = widened<T>(a.rows);
  for (int64_t first = 0; first < a.count; first += kWidth<T>) {
    const Group<T> group(a, first);
    T sums[2 * kWidth<T>];
    sum_group<2>(group, rows, pair.v.data(), sums, [](int64_t) {});
    Vector<T> factors[kWidth<T>][2];
#pragma GCC unroll 4
    for (int c = 0; c < kWidth<T>; ++c) {
      const T weight = product(-pair.taus[0], sums[c]);
      factors[c][0] = S::broadcast(weight);
      factors[c][1] =
          S::broadcast(product(-pair.taus[1], sums[kWidth<T> + c] + product(pair.overlap, weight)));
    }
#pragma GCC unroll 1
    for (int64_t i = rows.begin; i < rows.end; i += kLanes<T>) {
      // All are read before any is written, so a repeated column changes only once.
      const Vector<T> terms[2] = {S::load(pair.v[0] + i), S::load(pair.v[1] + i)};
      Vector<T> changed[kWidth<T>];
#pragma GCC unroll 4
      for (int c = 0; c < kWidth<T>; ++c) {
        changed[c] =
            plus_product(plus_product(S::load(group.columns[c] + i), factors[c][0], terms[0]),
                         factors[c][1], terms[1]);
      }
      for (int c = 0; c < kWidth<T>; ++c) S::store(changed[c], group.columns[c] + i);
    }
  }
}

// x_k -= (u . x) w_k, where u's first element is 1, for `count` sets of elements `step` apart.
template <class S, int kLength, class T>
HWY_INLINE void reflect_short(T* x, int64_t apart, int64_t step, int64_t count, const T (&u)[3],
                              const T (&w)[3]) {
  typename S::Vector left[kLength];
  typename S::Vector right[kLength];
  for (int k = 0; k < kLength; ++k) {
    left[k] = S::broadcast(u[k]);
    right[k] = S::broadcast(-w[k]);
  }
#pragma GCC unroll 1
  for (; count > 0; --count, x += step) {
    typename S::Vector values[kLength];
    for (int k = 0; k < kLength; ++k) values[k] = S::load(x + k * apart);
    auto sum = values[0];
    for (int k = 1; k < kLength; ++k) sum = plus_product(sum, left[k], values[k]);
    for (int k = 0; k < kLength; ++k)
      S::store(plus_product(values[k], right[k], sum), x + k * apart);
  }
}

template <class T>
void reflect_columns(const Columns<T>& a, const ShortReflector<T>& h) {
  const Range rows = widened<T>(a.rows);
  const T u[3] = {1, h.second, h.third};
  const T w[3] = {h.tau, product(h.tau, conjugated(h.second)), product(h.tau, conjugated(h.third))};
  T* x = a.start + rows.begin;
  const int64_t count = rows.size() / kLanes<T>;
  if (h.length == 2) return reflect_short<Stream<T>, 2>(x, a.ld, kLanes<T>, count, u, w);
  reflect_short<Stream<T>, 3>(x, a.ld, kLanes<T>, count, u, w);
}

template <class T>
void reflect_rows(const Columns<T>& a, const ShortReflector<T>& h) {
  const T tau = conjugated(h.tau);
  const T u[3] = {1, conjugated(h.second), conjugated(h.third)};
  const T w[3] = {tau, product(tau, h.second), product(tau, h.third)};
  T* x = a.start + a.rows.begin;
  if (h.length == 2) return reflect_short<Element<T>, 2>(x, 1, a.ld, a.count, u, w);
  reflect_short<Element<T>, 3>(x, 1, a.ld, a.count, u, w);
}

template <class T>
void rotate(T* x, T* y, Range given, ComponentOf<T> c, ComponentOf<T> s) {
  using S = Stream<T>;
  const Range rows = widened<T>(given);
#pragma GCC unroll 1
  for (int64_t i = rows.begin; i < rows.end; i += kLanes<T>) {
    const Vector<T> first = S::load(x + i);
    const Vector<T> second = S::load(y + i);
    S::store(plus(scaled_by(first, c), scaled_by(second, s)), x + i);
    S::store(minus(scaled_by(second, c), scaled_by(first, s)), y + i);
  }
}

template <class T>
void scale(T* x, Range given, T factor) {
  using S = Stream<T>;
  const Range rows = widened<T>(given);
#pragma GCC unroll 1
  for (int64_t i = rows.begin; i < rows.end; i += kLanes<T>)
    S::store(plus_product(S::broadcast(T()), S::broadcast(factor), S::load(x + i)), x + i);
}

template <class T>
void axpy(const T* x, Range given, T factor, T* y) {
  using S = Stream<T>;
  const Range rows = widened<T>(given);
#pragma GCC unroll 1
  for (int64_t i = rows.begin; i < rows.end; i += kLanes<T>)
    S::store(plus_product(S::load(y + i), S::broadcast(factor), S::load(x + i)), y + i);
}

template <class T>
T dot(const T* x, const T* y, Range given) {
  using S = Stream<T>;
  constexpr int64_t kStep = kWidth<T> * kLanes<T>;
  const Range rows = widened<T>(given);
  Dot<T> total;
  int64_t i = rows.begin;
  while (i + kStep <= rows.end) {
    const int64_t last = std::min(i + (kVectorsPerSum / 4 - 1) * kStep, rows.end - kStep);
    Dot<T> parts[kWidth<T>];
#pragma GCC unroll 1
    for (; i <= last; i += kStep) {
      for (int k = 0; k < kWidth<T>; ++k)
        parts[k].add(S::load(x + i + k * kLanes<T>), S::load(y + i + k * kLanes<T>));
    }
    for (int k = 1; k < kWidth<T>; ++k) parts[0].add(parts[k]);
    total.add(parts[0]);
  }
#pragma GCC unroll 1
  for (; i < rows.end; i += kLanes<T>) total.add(S::load(x + i), S::load(y + i));
  return total.total();
}

template <class T, class Real = ComponentOf<T>>
Real largest(const T* x, Range rows) {
  using S = Simd<Real>;
  constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  const Range parts = widened<Real>({rows.begin * kParts, rows.end * kParts});
  auto most = S::broadcast(0);
  auto spoilt = S::broadcast(0);
#pragma GCC unroll 1
  for (int64_t i = parts.begin; i < parts.end; i += kLanes<Real>) {
    const auto values = S::load(reinterpret_cast<const Real*>(x) + i);
    most = hn::Max(most, hn::Abs(values));
    spoilt = hn::Or(spoilt, hn::Sub(values, values));
  }
  return hn::GetLane(hn::MaxOfLanes(S::d, most)) + sum_of_lanes(spoilt);
}

template <class T>
constexpr ColumnKernels<T> kKernels{dots<T>,         combine<T>, dots_and_combine<T>,
                                    hemv<T>,         reflect<T>, reflect_columns<T>,
                                    reflect_rows<T>, rotate<T>,  scale<T>,
                                    axpy<T>,         dot<T>,     largest<T>};

}  // namespace

const void* find_columns(DType dtype) {
  if (dtype == DType::float32) return &kKernels<float>;
  if (dtype == DType::float64) return &kKernels<double>;
  if (dtype == DType::complex64) return &kKernels<std::complex<float>>;
  return &kKernels<std::complex<double>>;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const void* column_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_columns)(dtype);
}

}  // namespace tensor::kernels
#endif
