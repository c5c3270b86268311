#include "kernels/locate.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "base/arithmetic.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/locate.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

constexpr size_t kLeadBytes = 1024;

template <class T>
using Single = Simd<T, hn::CappedTag<LaneOf<T>, 1>>;

template <class T, class D, class V>
HWY_INLINE auto matches(Simd<T, D> s, V x, V extreme) {
  if constexpr (kIsComplex<T>) {
    return hn::Or(hn::And(hn::Eq(x.re, extreme.re), hn::Eq(x.im, extreme.im)), has_nan(x));
  } else if constexpr (kIsInexact<T>) {
    return hn::Or(hn::Eq(x, extreme), hn::IsNaN(x));
  } else {
    return hn::Eq(kIsBool<T> ? truth(s, x) : x, extreme);
  }
}

template <class T>
HWY_INLINE int64_t first_match(const T* run, int64_t length, const T& value) {
  const Simd<T> s;
  constexpr int64_t kLanes = Simd<T>::kLanes;
  const auto extreme = s.broadcast(value);
  const auto at = [&](int64_t i) HWY_ATTR { return matches(s, s.load(run + i), extreme); };
  int64_t i = 0;
  for (; i + 4 * kLanes <= length; i += 4 * kLanes) {
    const auto any =
        hn::Or(hn::Or(at(i), at(i + kLanes)), hn::Or(at(i + 2 * kLanes), at(i + 3 * kLanes)));
    if (!hn::AllFalse(s.d, any)) break;
  }
  for (; i + kLanes <= length; i += kLanes) {
    if (const intptr_t lane = hn::FindFirstTrue(s.d, at(i)); lane >= 0) return i + lane;
  }
  // The last vector overlaps elements that are known not to match.
  if (length >= kLanes) return length - kLanes + hn::FindFirstTrue(s.d, at(length - kLanes));
  const Single<T> one;
  while (i + 1 < length &&
         hn::AllFalse(one.d, matches(one, one.load(run + i), one.broadcast(value)))) {
    ++i;
  }
  return i;
}

template <class T>
void along(const std::byte* first, int64_t step, int64_t count, int64_t length, Located extremes) {
  for (int64_t run = 0; run < count; ++run) {
    extremes.positions[run] = first_match(reinterpret_cast<const T*>(first + run * step), length,
                                          reinterpret_cast<const T*>(extremes.values)[run]);
  }
}

template <bool kLargest, class V>
HWY_INLINE V better(V a, V b) {
  return kLargest ? hn::Max(a, b) : hn::Min(a, b);
}

// For lanes that hold no NaN.
template <bool kLargest, class D>
HWY_INLINE hn::TFromD<D> best_lane(D /*d*/, hn::Vec<D> values) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::GetLane(values);
  } else {
    const hn::Half<D> half;
    return best_lane<kLargest>(half,
                               better<kLargest>(LowerHalf(half, values), UpperHalf(half, values)));
  }
}

// Each lane notes the first block in which it met its extreme, so only one block is read again.
template <class T, bool kLargest>
bool in_one_pass(const std::byte* first, int64_t step, int64_t count, int64_t length,
                 Located extremes) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  // Even bytes can number the blocks of a leaf.
  constexpr int64_t kBlock = std::max<int64_t>(8 * kLanes, sizeof(T) == 1 ? 256 : 0);
  if constexpr (kLanes == 1 || !std::is_arithmetic_v<T>) {
    return false;
  } else {
    const hn::RebindToUnsigned<typename S::D> numbers;
    using Number = hn::TFromD<decltype(numbers)>;
    constexpr Number kLastNumber = std::numeric_limits<Number>::max();
    if (length < 2 * kBlock || static_cast<uint64_t>((length - 1) / kBlock) > kLastNumber)
      return false;

    for (int64_t index = 0; index < count; ++index) {
      const auto* run = reinterpret_cast<const T*>(first + index * step);
      auto best = S::load(run);
      auto poison = hn::Zero(S::d);
      auto number = hn::Zero(numbers);
      auto found = number;
      const auto four = [&](const T* at) HWY_ATTR {
        const std::array v{S::load(at), S::load(at + kLanes), S::load(at + 2 * kLanes),
                           S::load(at + 3 * kLanes)};
        // A sum shows NaN more cheaply than comparisons do.
        if constexpr (kIsInexact<T>)
          poison = hn::Add(poison, hn::Add(hn::Add(v[0], v[1]), hn::Add(v[2], v[3])));
        return better<kLargest>(better<kLargest>(v[0], v[1]), better<kLargest>(v[2], v[3]));
      };
      for (int64_t next = 0; next < length; next += kBlock) {
        const T* block = run + std::min(next, length - kBlock);
        // The loads below come out of order, which x86 prefetchers follow badly.
        for (size_t at = 0; HWY_ARCH_X86 != 0 && at < kBlock * sizeof(T); at += kCacheLine)
          __builtin_prefetch(reinterpret_cast<const std::byte*>(block) + kLeadBytes + at);
        auto local = four(block);
        for (int64_t i = 4 * kLanes; i < kBlock; i += 4 * kLanes)
          local = better<kLargest>(local, four(block + i));
        const auto merged = better<kLargest>(best, local);
        found = hn::IfThenElse(hn::RebindMask(numbers, hn::Eq(merged, best)), found, number);
        best = merged;
        number = hn::Add(number, hn::Set(numbers, 1));
      }
      if constexpr (kIsInexact<T>) {
        if (!hn::AllFalse(S::d, hn::IsNaN(poison))) return false;
      }

      const T extreme = best_lane<kLargest>(S::d, best);
      const auto holds = hn::RebindMask(numbers, hn::Eq(best, S::broadcast(extreme)));
      const Number earliest =
          best_lane<false>(numbers, hn::IfThenElse(holds, found, hn::Set(numbers, kLastNumber)));
      const int64_t start = std::min<int64_t>(earliest * kBlock, length - kBlock);
      reinterpret_cast<T*>(extremes.values)[index] = extreme;
      extremes.positions[index] = start + first_match(run + start, kBlock, extreme);
    }
    return true;
  }
}

// Goes up kVectors of columns, so that the first match is the last to be noted.
template <int kVectors, class T, class D>
HWY_INLINE void climb(Simd<T, D> s, const std::byte* first, int64_t step, int64_t rows,
                      int64_t column, Located extremes) {
  constexpr int64_t kLanes = Simd<T, D>::kLanes;
  const hn::RebindToUnsigned<D> numbers;
  std::array<typename Simd<T, D>::Vector, kVectors> wanted;
  std::array<hn::Vec<decltype(numbers)>, kVectors> found;
  auto number = hn::Set(numbers, rows - 1);
  for (int i = 0; i < kVectors; ++i) {
    wanted[i] = s.load(reinterpret_cast<const T*>(extremes.values) + column + i * kLanes);
    found[i] = number;
  }
  for (int64_t row = rows - 1; row-- > 0;) {
    const T* values = reinterpret_cast<const T*>(first + row * step) + column;
    number = hn::Sub(number, hn::Set(numbers, 1));
    for (int i = 0; i < kVectors; ++i) {
      const auto match = matches(s, s.load(values + i * kLanes), wanted[i]);
      found[i] = hn::IfThenElse(hn::RebindMask(numbers, match), number, found[i]);
    }
  }
  std::array<hn::TFromD<decltype(numbers)>, kVectors * kLanes> lanes;
  for (int i = 0; i < kVectors; ++i) hn::StoreU(found[i], numbers, lanes.data() + i * kLanes);
#pragma omp simd
  for (int64_t i = 0; i < kVectors * kLanes; ++i) extremes.positions[column + i] = lanes[i];
}

template <class T>
void across(const std::byte* first, int64_t step, int64_t count, int64_t length, Located extremes) {
  // Rows may share a cache set, so each line is used whole while it is there.
  constexpr int kVectors = Simd<T>::kLanes * sizeof(T) < 64 ? 2 : 1;
  constexpr int64_t kStrip = kVectors * Simd<T>::kLanes;
  if (length < kStrip) {
    for (int64_t column = 0; column < length; ++column)
      climb<1>(Single<T>(), first, step, count, column, extremes);
    return;
  }
  for (int64_t next = 0; next < length; next += kStrip)
    climb<kVectors>(Simd<T>(), first, step, count, std::min(next, length - kStrip), extremes);
}

template <class T>
void merge(const std::byte* best, Located other, int64_t width, Located kept) {
  constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  using Lane = LaneOf<T>;
  const auto* extremes = reinterpret_cast<const Lane*>(best);
  const auto position = [&](Located side, int64_t i) HWY_ATTR {
    bool equal = true;
    bool is_nan = false;
    for (int64_t part = 0; part < kParts; ++part) {
      const Lane value = reinterpret_cast<const Lane*>(side.values)[i * kParts + part];
      equal &= value == extremes[i * kParts + part];
      if constexpr (kIsInexact<T>) is_nan |= __builtin_isnan(value) != 0;
    }
    const int64_t found = side.positions[i];
    return (equal | is_nan) ? found : std::numeric_limits<int64_t>::max();
  };
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) {
    const int64_t first = position(kept, i);
    const int64_t second = position(other, i);
    kept.positions[i] = first < second ? first : second;
  }
  std::memcpy(kept.values, best, width * sizeof(T));
}

}  // namespace

LocateKernels find_locate(bool largest, DType dtype) {
  return visit(dtype, [&]<class T>(T) -> LocateKernels {
    if constexpr (kIsHalf<T>) {
      return {};
    } else {
      using Bits = KernelType<Add, T>;
      return {largest ? in_one_pass<T, true> : in_one_pass<T, false>, along<Bits>, across<Bits>,
              merge<Bits>};
    }
  });
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

LocateKernels locate_kernels(Isa isa, bool largest, DType dtype) {
  return TENSOR_DISPATCH(isa, find_locate)(largest, dtype);
}

}  // namespace tensor::kernels
#endif
