#include "kernels/locate.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/locate.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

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
    return equal | is_nan ? found : std::numeric_limits<int64_t>::max();
  };
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) {
    const int64_t first = position(kept, i);
    const int64_t second = position(other, i);
    kept.positions[i] = first < second ? first : second;
  }
  std::memcpy(kept.values, best, width * sizeof(T));
}

template <class T>
constexpr LocateKernels kKernels{along<T>, across<T>, merge<T>};

void count_along(const std::byte* first, int64_t step, int64_t count, int64_t length,
                 std::byte* results) {
  const Simd<Bool> s;
  constexpr int64_t kLanes = Simd<Bool>::kLanes;
  const hn::Repartition<uint64_t, Simd<Bool>::D> wide;
  for (int64_t index = 0; index < count; ++index) {
    const auto* run = reinterpret_cast<const Bool*>(first + index * step);
    const auto at = [&](int64_t i) HWY_ATTR { return truth(s, s.load(run + i)); };
    auto sums = hn::Zero(wide);
    int64_t i = 0;
    for (; i + 4 * kLanes <= length; i += 4 * kLanes) {
      const auto bytes =
          hn::Add(hn::Add(at(i), at(i + kLanes)), hn::Add(at(i + 2 * kLanes), at(i + 3 * kLanes)));
      sums = hn::Add(sums, hn::SumsOf8(bytes));
    }
    for (; i + kLanes <= length; i += kLanes) sums = hn::Add(sums, hn::SumsOf8(at(i)));
    uint64_t total = hn::GetLane(hn::SumOfLanes(wide, sums));
    for (; i < length; ++i) total += run[i].byte != 0 ? 1 : 0;
    reinterpret_cast<uint64_t*>(results)[index] = total;
  }
}

void count_across(const std::byte* first, int64_t step, int64_t count, int64_t length,
                  std::byte* results) {
  constexpr int64_t kStrip = 1024;
  std::array<uint8_t, kStrip> counts;
  for (int64_t column = 0; column < length; column += kStrip) {
    const int64_t width = std::min(kStrip, length - column);
    std::memset(counts.data(), 0, width);
    for (int64_t row = 0; row < count; ++row) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(first + row * step) + column;
#pragma omp simd
      for (int64_t i = 0; i < width; ++i) counts[i] += bytes[i] != 0 ? 1 : 0;
    }
    int64_t* totals = reinterpret_cast<int64_t*>(results) + column;
#pragma omp simd
    for (int64_t i = 0; i < width; ++i) totals[i] = counts[i];
  }
}

}  // namespace

LocateKernels find_locate(DType dtype) {
  return visit(dtype, []<class T>(T) -> LocateKernels {
    if constexpr (kIsHalf<T>) {
      return {};
    } else {
      return kKernels<KernelType<Add, T>>;
    }
  });
}

ReduceKernels find_count() { return {count_along, count_across}; }

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

LocateKernels locate_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, find_locate)(dtype);
}

ReduceKernels count_kernels(Isa isa) {
  ReduceKernels kernels = TENSOR_DISPATCH(isa, find_count)();
  kernels.combine = binary_kernels(isa, TSR_ADD, DType::int64)[0];
  return kernels;
}

}  // namespace tensor::kernels
#endif
