#include "kernels/reduce.h"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>
#include <type_traits>

#include "base/arithmetic.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

template <class Op, class T>
constexpr T identity() {
  using Limits = std::numeric_limits<LaneOf<T>>;
  if constexpr (std::is_same_v<Op, Add>) {
    return T{0};
  } else if constexpr (std::is_same_v<Op, Multiply>) {
    return T{1};
  } else if constexpr (kIsInexact<T>) {
    const auto edge = std::is_same_v<Op, Maximum> ? -Limits::infinity() : Limits::infinity();
    if constexpr (kIsComplex<T>) {
      return {edge, edge};
    } else {
      return edge;
    }
  } else {
    return T{std::is_same_v<Op, Maximum> ? Limits::min() : Limits::max()};
  }
}

template <class Half, class V>
HWY_INLINE auto halves(Half half, V values) {
  return std::array{LowerHalf(half, values), UpperHalf(half, values)};
}

template <class Half, class V>
HWY_INLINE auto halves(Half half, Complex<V> values) {
  using Part = Complex<hn::Vec<Half>>;
  const auto re = halves(half, values.re);
  const auto im = halves(half, values.im);
  return std::array{Part{re[0], im[0]}, Part{re[1], im[1]}};
}

// Combines lane i with lane i + half until one is left.
template <class Op, class T, class D, class V>
HWY_INLINE void fold_lanes(Simd<T, D> s, V values, T* result) {
  if constexpr (Simd<T, D>::kLanes == 1) {
    s.store(values, result);
  } else {
    const Simd<T, hn::Half<D>> half;
    const auto [lower, upper] = halves(half.d, values);
    fold_lanes<Op>(half, Op::apply(half, lower, upper), result);
  }
}

// A row of accumulators whose number does not depend on the instruction set.
template <class Op, class T>
class Accumulators {
  using S = Simd<T>;
  using Vector = typename S::Vector;
  static constexpr int64_t kLanes = S::kLanes;
  static constexpr int64_t kVectors = kAccumulatorBytes / sizeof(LaneOf<T>) / kLanes;

 public:
  static constexpr int64_t kWidth = kVectors * kLanes;
  using RowMask = std::array<hn::Mask<typename S::D>, kVectors>;

  static HWY_INLINE RowMask first(int64_t count) {
    RowMask mask;
    for (int64_t i = 0; i < kVectors; ++i)
      mask[i] = hn::FirstN(S::d, std::clamp<int64_t>(count - i * kLanes, 0, kLanes));
    return mask;
  }

  HWY_INLINE Accumulators() {
    for (Vector& total : totals_) total = S::broadcast(identity<Op, T>());
  }

  HWY_INLINE void take(const T* row) {
    for (int64_t i = 0; i < kVectors; ++i) absorb(i, S::load(row + i * kLanes));
  }

  // Less than a row, as if the identity followed it.
  HWY_INLINE void take_start_of(const T* row, int64_t count) {
    for (int64_t i = 0; i < kVectors; ++i) {
      const int64_t left = std::clamp<int64_t>(count - i * kLanes, 0, kLanes);
      if (!S::kMasks && left == kLanes) {
        absorb(i, S::load(row + i * kLanes));
      } else if (S::kMasks || left > 0) {
        absorb(i, choose(hn::FirstN(S::d, left), S::load_first(row + i * kLanes, left),
                         S::broadcast(identity<Op, T>())));
      }
    }
  }

  // Pairing rows first shortens the chain of rounding errors, and of dependent instructions.
  HWY_INLINE void take_four(const T* rows) {
    for (int64_t i = 0; i < kVectors; ++i) {
      const T* top = rows + i * kLanes;
      absorb(i, Op::apply(S(), Op::apply(S(), S::load(top), S::load(top + kWidth)),
                          Op::apply(S(), S::load(top + 2 * kWidth), S::load(top + 3 * kWidth))));
    }
  }

  // A row of which some elements have been taken already.
  HWY_INLINE void take_end_of(const T* row, const RowMask& seen) {
    for (int64_t i = 0; i < kVectors; ++i) {
      totals_[i] =
          choose(seen[i], totals_[i], Op::apply(S(), totals_[i], S::load(row + i * kLanes)));
    }
  }

  // With a loop over the halves, GCC would keep the totals in memory.
  template <int64_t kHalf = kVectors / 2>
  HWY_INLINE void fold(T* result) {
    if constexpr (kHalf == 0) {
      fold_lanes<Op>(S(), totals_[0], result);
    } else {
      for (int64_t i = 0; i < kHalf; ++i) absorb(i, totals_[i + kHalf]);
      fold<kHalf / 2>(result);
    }
  }

 private:
  HWY_INLINE void absorb(int64_t i, Vector values) {
    totals_[i] = Op::apply(S(), totals_[i], values);
  }

  std::array<Vector, kVectors> totals_;
};

template <class Op, class T>
HWY_NOINLINE void along_long_runs(const std::byte* first, int64_t step, int64_t count,
                                  int64_t length, std::byte* results) {
  constexpr int64_t kWidth = Accumulators<Op, T>::kWidth;
  const auto seen = Accumulators<Op, T>::first(kWidth - length % kWidth);
  // Taking four rows at once loads lines out of order, which x86 prefetchers follow badly. So they
  // are asked for in order. A lead gains on Zen 5, and costs Zen 3 a sixth of memory's speed.
  constexpr int64_t kLeadBytes = HWY_TARGET == HWY_AVX3 ? 1024 : 0;
  const int64_t bytes = length * int64_t{sizeof(T)};
  const int64_t lead = step == bytes || bytes >= 4 * kLeadBytes ? kLeadBytes : 0;

  for (int64_t index = 0; index < count; ++index) {
    const auto* run = reinterpret_cast<const T*>(first + index * step);
    const T* end = run + length;

    Accumulators<Op, T> totals;
    if constexpr (kIsInexact<T>) {
      for (; end - run >= 4 * kWidth; run += 4 * kWidth) {
        for (size_t at = 0; HWY_ARCH_X86 && at < 4 * kWidth * sizeof(T); at += kCacheLine)
          __builtin_prefetch(reinterpret_cast<const std::byte*>(run) + lead + at);
        totals.take_four(run);
      }
    }
    for (; end - run >= kWidth; run += kWidth) totals.take(run);
    if (run != end) totals.take_end_of(end - kWidth, seen);
    totals.fold(reinterpret_cast<T*>(results) + index);
  }
}

template <class Op, class T>
void along(const std::byte* first, int64_t step, int64_t count, int64_t length,
           std::byte* results) {
  if (length >= Accumulators<Op, T>::kWidth)
    return along_long_runs<Op, T>(first, step, count, length, results);
  for (int64_t index = 0; index < count; ++index) {
    Accumulators<Op, T> totals;
    totals.take_start_of(reinterpret_cast<const T*>(first + index * step), length);
    totals.fold(reinterpret_cast<T*>(results) + index);
  }
}

// Carries kVectors of totals down some rows.
template <class Op, class T, int kVectors>
HWY_INLINE void sweep(const std::byte* first, int64_t step, int64_t rows, bool fresh, T* results) {
  using S = Simd<T>;
  std::array<typename S::Vector, kVectors> totals;
  for (int i = 0; i < kVectors; ++i) {
    totals[i] = fresh ? S::broadcast(identity<Op, T>()) : S::load(results + i * S::kLanes);
  }
  for (int64_t row = 0; row < rows; ++row) {
    const auto* values = reinterpret_cast<const T*>(first + row * step);
    for (int i = 0; i < kVectors; ++i)
      totals[i] = Op::apply(S(), totals[i], S::load(values + i * S::kLanes));
  }
  for (int i = 0; i < kVectors; ++i) S::store(totals[i], results + i * S::kLanes);
}

template <class Op, class T>
void across(const std::byte* first, int64_t step, int64_t count, int64_t length,
            std::byte* results) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  constexpr int kStripVectors = kIsComplex<T> ? 2 : 4;
  // As many rows at once as the prefetcher follows well, even at a power-of-two step.
  constexpr int64_t kStreams = 4;
  auto* totals = reinterpret_cast<T*>(results);

  if (kLanes > 1 && length < kLanes) {
    auto total = S::broadcast(identity<Op, T>());
    for (int64_t row = 0; row < count; ++row) {
      total = Op::apply(S(), total,
                        S::load_first(reinterpret_cast<const T*>(first + row * step), length));
    }
    return S::store_first(total, totals, length);
  }

  const int64_t in_strips = length - length % (kStripVectors * kLanes);
  for (int64_t row = 0; row < count; row += kStreams) {
    for (int64_t column = 0; column < in_strips; column += kStripVectors * kLanes) {
      sweep<Op, T, kStripVectors>(first + row * step + column * sizeof(T), step,
                                  std::min(kStreams, count - row), row == 0, totals + column);
    }
  }
  // The last vector may overlap the one before, whose totals it computes again.
  for (int64_t next = in_strips; next < length; next += kLanes) {
    const int64_t column = std::min(next, length - kLanes);
    sweep<Op, T, 1>(first + column * sizeof(T), step, count, true, totals + column);
  }
}

template <class Op, class T>
constexpr ReduceKernels kernels_for() {
  constexpr bool kWidens = std::is_same_v<Op, Add> || std::is_same_v<Op, Multiply>;
  if constexpr (kIsHalf<T> || (kWidens && !kIsInexact<T> && sizeof(T) < sizeof(int64_t))) {
    return {};
  } else {
    return {along<Op, KernelType<Op, T>>, across<Op, KernelType<Op, T>>};
  }
}

template <class Op, class... Types>
ReduceKernels look_up(DType dtype, std::tuple<Types...>* /*types*/) {
  static constexpr std::array kTable{kernels_for<Op, Types>()...};
  return kTable[index_of(dtype)];
}

}  // namespace

ReduceKernels find_reduce(tsr_binary_op op, DType dtype) {
  constexpr ElementTypes* kTypes = nullptr;
  if (op == TSR_ADD) return look_up<Add>(dtype, kTypes);
  if (op == TSR_MULTIPLY) return look_up<Multiply>(dtype, kTypes);
  return op == TSR_MAXIMUM ? look_up<Maximum>(dtype, kTypes) : look_up<Minimum>(dtype, kTypes);
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

ReduceKernels reduce_kernels(Isa isa, tsr_binary_op op, DType dtype) {
  ReduceKernels kernels = TENSOR_DISPATCH(isa, find_reduce)(op, dtype);
  kernels.combine = binary_kernels(isa, op, dtype)[0];
  return kernels;
}

}  // namespace tensor::kernels
#endif
