#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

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
  // A cast in place is no hazard, since each element is read before it is written.
#pragma omp simd
  for (int64_t i = done; i < count; ++i) to[i] = convert<To>(from[i]);
}

// Between integers, the sign of the target makes no difference to its bits.
template <class From, class To>
constexpr MapKernel cast_between() {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    using Source = std::conditional_t<sizeof(To) <= sizeof(From), std::make_unsigned_t<From>, From>;
    return cast<Source, std::make_unsigned_t<To>>;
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
