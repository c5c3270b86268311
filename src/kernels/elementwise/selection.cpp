#include <array>
#include <bit>
#include <tuple>

#include "kernels/elementwise/families.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/selection.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Stands for a complex dtype, which is aligned only as its parts are.
template <class Word>
struct Pair {
  Word low;
  Word high;
};

// It only moves bits, so dtypes of one size share kernels.
struct Where : Functor {
  template <class T>
  static constexpr Looping kLooping = Looping::compiled;

  // Masks, because a branch on the condition would be mispredicted wherever this stays scalar.
  template <class T>
  static HWY_INLINE T element(uint8_t condition, T a, T b) {
    if constexpr (std::is_class_v<T>) {
      return {element(condition, a.low, b.low), element(condition, a.high, b.high)};
    } else {
      const auto mask = static_cast<T>(T{0} - static_cast<T>(condition != 0));
      return b ^ ((a ^ b) & mask);
    }
  }
};

struct Clip : Functor {
  template <class T>
  static constexpr Looping kLooping = Looping::computed;

  template <class S, class V>
  static HWY_INLINE V apply(S s, V x, V low, V high) {
    return Minimum::apply(s, Maximum::apply(s, x, low), high);
  }
};

// Either of the last two inputs may be single.
template <class Op, class First, class T>
constexpr MapKernels ternary_kernels_for() {
  MapKernels kernels{};
  if constexpr (!kIsHalf<T>) {
    kernels[0b000] = kernel_for<Op, First, T, 0b000, 0, 1, 2>();
    kernels[0b010] = kernel_for<Op, First, T, 0b010, 0, 1, 2>();
    kernels[0b100] = kernel_for<Op, First, T, 0b100, 0, 1, 2>();
    kernels[0b110] = kernel_for<Op, First, T, 0b110, 0, 1, 2>();
    // Clipping to two numbers is common enough for the longer loop.
    if constexpr (std::is_same_v<Op, Clip> && std::is_arithmetic_v<T>)
      kernels[0b110] = streamed<Op, T, 0b110, 0, 1, 2>;
  }
  return kernels;
}

template <class... Types>
constexpr auto clip_table(std::tuple<Types...>* /*types*/) {
  return std::array{ternary_kernels_for<Clip, Types, Types>()...};
}

template <class... Types>
constexpr auto where_table() {
  return std::array{ternary_kernels_for<Where, uint8_t, Types>()...};
}

}  // namespace

MapKernels find_where(DType dtype) {
  static constexpr auto kTable =
      where_table<uint8_t, uint16_t, uint32_t, uint64_t, Pair<uint32_t>, Pair<uint64_t>>();
  const int by_size = std::countr_zero(static_cast<uint64_t>(size_of(dtype)));
  return kTable[is_complex(dtype) ? by_size + 1 : by_size];
}

MapKernels find_clip(DType dtype) {
  static constexpr auto kTable = clip_table(static_cast<ElementTypes*>(nullptr));
  return kTable[index_of(dtype)];
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace tensor::kernels {

MapKernels where_kernels(Isa isa, DType dtype) { return TENSOR_DISPATCH(isa, find_where)(dtype); }

MapKernels clip_kernels(Isa isa, DType dtype) { return TENSOR_DISPATCH(isa, find_clip)(dtype); }

}  // namespace tensor::kernels
#endif
