#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/arithmetic.h"
#include "core/convert.h"
#include "kernels/map.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cast.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Between float16 and float32 the vector targets have an instruction. Returns how many it did.
template <class From, class To>
HWY_INLINE int64_t cast_in_hardware(const From* from, To* to, int64_t count) {
  constexpr bool kWidens = std::is_same_v<From, Float16> && std::is_same_v<To, float>;
  constexpr bool kNarrows = std::is_same_v<From, float> && std::is_same_v<To, Float16>;
  int64_t done = 0;
  if constexpr (HWY_TARGET != HWY_SCALAR && (kWidens || kNarrows)) {
    const hn::ScalableTag<std::conditional_t<kWidens, To, From>> wide;
    const hn::Rebind<hwy::float16_t, decltype(wide)> narrow;
    constexpr int64_t kLanes = hn::MaxLanes(wide);
    for (; done + kLanes <= count; done += kLanes) {
      if constexpr (kWidens) {
        const auto halves = hn::LoadU(narrow, reinterpret_cast<const hwy::float16_t*>(from + done));
        hn::StoreU(hn::PromoteTo(wide, halves), wide, to + done);
      } else {
        const auto halves = hn::DemoteTo(narrow, hn::LoadU(wide, from + done));
        hn::StoreU(halves, narrow, reinterpret_cast<hwy::float16_t*>(to + done));
      }
    }
  }
  return done;
}

// AVX2 cannot convert to 64-bit integers, but adding 1.5 * 2^52 leaves a moderate one in the sum's
// low bits. Returns how many it did.
template <class From, class To>
HWY_INLINE int64_t cast_by_addition(const From* from, To* to, int64_t count) {
  const hn::ScalableTag<hwy::FloatFromSize<sizeof(To)>> reals;
  const hn::Rebind<To, decltype(reals)> integers;
  const hn::Rebind<From, decltype(reals)> source;
  constexpr int64_t kLanes = hn::MaxLanes(reals);
  const auto rounder = hn::Set(reals, 0x1.8p52);
  const auto lowest = hn::Set(reals, std::is_signed_v<To> ? -0x1p51 : 0);
  int64_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    auto whole = hn::Zero(reals);
    if constexpr (std::is_same_v<From, float>) {
      whole = hn::Trunc(hn::PromoteTo(reals, hn::LoadU(source, from + done)));
    } else {
      whole = hn::Trunc(hn::LoadU(source, from + done));
    }
    if (hn::AllTrue(reals, hn::And(hn::Ge(whole, lowest), whole < hn::Set(reals, 0x1p51)))) {
      hn::StoreU(hn::BitCast(integers, whole + rounder) - hn::BitCast(integers, rounder), integers,
                 to + done);
    } else {
      for (int64_t i = done; i < done + kLanes; ++i) to[i] = convert<To>(from[i]);
    }
  }
  return done;
}

// The compiler's vectors spend most of a saturating cast on masks. Where a float holds both ends of
// the integer's range, clamping first leaves it a plain conversion. Returns how many it did.
template <class From, class To>
HWY_INLINE int64_t cast_clamped(const From* from, To* to, int64_t count) {
  using S = Simd<From>;
  constexpr int64_t kBlock = S::kLanes * sizeof(From) / sizeof(To);
  const auto lowest = S::broadcast(std::numeric_limits<To>::min());
  const auto highest = S::broadcast(std::numeric_limits<To>::max());
  int64_t done = 0;
  for (; done + kBlock <= count; done += kBlock) {
    std::array<From, kBlock> clamped;
    for (int64_t i = 0; i < kBlock; i += S::kLanes) {
      const auto x = S::load(from + done + i);
      S::store(hn::IfThenElseZero(hn::Eq(x, x), hn::Min(hn::Max(x, lowest), highest)), &clamped[i]);
    }
#pragma omp simd
    for (int64_t i = 0; i < kBlock; ++i) to[done + i] = static_cast<To>(clamped[i]);
  }
  return done;
}

// Float32 does not hold the largest int32, but values that large are rare. Returns how many it did.
template <class From, class To>
HWY_INLINE int64_t cast_if_in_range(const From* from, To* to, int64_t count) {
  using S = Simd<From>;
  constexpr int64_t kBlock = 2 * S::kLanes;
  const auto limit = S::broadcast(-static_cast<From>(std::numeric_limits<To>::min()));
  int64_t done = 0;
  for (; done + kBlock <= count; done += kBlock) {
    // Unlike a maximum, a sum keeps NaN.
    const auto sizes = hn::Abs(S::load(from + done)) + hn::Abs(S::load(from + done + S::kLanes));
    if (!hn::AllTrue(S::d, sizes < limit)) break;
#pragma omp simd
    for (int64_t i = 0; i < kBlock; ++i) to[done + i] = static_cast<To>(from[done + i]);
  }
  return done;
}

// Highway has few of these conversions and rounds some wrongly, so the compiler vectorises them.
template <class From, class To>
void cast(const std::byte* const* inputs, std::byte* result, int64_t count) {
  const auto* from = reinterpret_cast<const From*>(inputs[0]);
  auto* to = reinterpret_cast<To*>(result);
  int64_t done = cast_in_hardware(from, to, count);
  if constexpr (HWY_TARGET == HWY_AVX2 && std::is_floating_point_v<From> &&
                std::is_integral_v<To> && sizeof(To) == sizeof(double)) {
    done = cast_by_addition(from, to, count);
  }
  if constexpr (HWY_TARGET != HWY_SCALAR && std::is_floating_point_v<From> &&
                std::is_integral_v<To> && sizeof(To) < sizeof(From)) {
    done = cast_clamped(from, to, count);
  }
  if constexpr (HWY_TARGET != HWY_SCALAR && std::is_same_v<From, float> &&
                std::is_same_v<To, int32_t>) {
    done = cast_if_in_range(from, to, count);
  }
  // A cast in place is no hazard, since each element is read before it is written.
#pragma omp simd
  for (int64_t i = done; i < count; ++i) to[i] = convert<To>(from[i]);
}

// For float64 on its way to float16: the digits that float32 lacks set its last bit, so that only
// the second cast rounds. What is denormal in float32 is 0 in float16 anyway.
[[maybe_unused]] void cast_to_odd(const std::byte* const* inputs, std::byte* result,
                                  int64_t count) {
  constexpr uint64_t kBeyondFloat = (uint64_t{1} << 29) - 1;
  const auto* from = reinterpret_cast<const double*>(inputs[0]);
  auto* to = reinterpret_cast<float*>(result);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<uint64_t>(from[i]);
    const uint64_t odd = (bits | ((bits & kBeyondFloat) + kBeyondFloat)) & ~kBeyondFloat;
    to[i] = static_cast<float>(std::bit_cast<double>(odd));
  }
}

// Two casts in turn, so that one of them can use the instruction for float16.
template <class From, class To, MapKernel kFirst>
void cast_through_float(const std::byte* const* inputs, std::byte* result, int64_t count) {
  constexpr int64_t kBlock = 512;
  alignas(kCacheLine) std::array<float, kBlock> floats;
  auto* between = reinterpret_cast<std::byte*>(floats.data());
  for (int64_t done = 0; done < count; done += kBlock) {
    const std::byte* from = inputs[0] + done * sizeof(From);
    kFirst(&from, between, std::min(kBlock, count - done));
    cast<float, To>(&between, result + done * sizeof(To), std::min(kBlock, count - done));
  }
}

template <class T>
constexpr bool kGoesThroughFloat =
    HWY_TARGET != HWY_SCALAR&& std::is_arithmetic_v<T> && !std::is_same_v<T, float>;

// Between integers, the sign of the target makes no difference to its bits.
template <class From, class To>
constexpr MapKernel cast_between() {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    using Source = std::conditional_t<sizeof(To) <= sizeof(From), std::make_unsigned_t<From>, From>;
    return cast<Source, std::make_unsigned_t<To>>;
  } else if constexpr (std::is_same_v<From, Float16> && kGoesThroughFloat<To>) {
    return cast_through_float<From, To, cast<From, float>>;
  } else if constexpr (std::is_same_v<To, Float16> && kGoesThroughFloat<From>) {
    // Integers that float32 rounds are far beyond float16.
    return cast_through_float < From, To,
           std::is_integral_v<From> ? cast<From, float> : cast_to_odd > ;
  } else {
    return cast<From, To>;
  }
}

template <size_t... kPair>
constexpr auto cast_table(std::index_sequence<kPair...> /*pairs*/) {
  return std::array{cast_between<std::tuple_element_t<kPair / kDTypes.size(), ElementTypes>,
                                 std::tuple_element_t<kPair % kDTypes.size(), ElementTypes>>()...};
}

}  // namespace

MapKernel find_cast(DType from, DType to) {
  static constexpr auto kTable =
      cast_table(std::make_index_sequence<kDTypes.size() * kDTypes.size()>());
  return kTable[index_of(from) * kDTypes.size() + index_of(to)];
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

MapKernel cast_kernel(Isa isa, DType from, DType to) {
  return TENSOR_DISPATCH(isa, find_cast)(from, to);
}

}  // namespace tensor::kernels
#endif
