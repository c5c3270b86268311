// Makes the kernels of a family from its rows in operations.h and its functors.
#if defined(TENSOR_KERNELS_ELEMENTWISE_TABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TENSOR_KERNELS_ELEMENTWISE_TABLE_INL_H
#undef TENSOR_KERNELS_ELEMENTWISE_TABLE_INL_H
#else
#define TENSOR_KERNELS_ELEMENTWISE_TABLE_INL_H
#endif

#include <array>
#include <cstring>
#include <tuple>
#include <type_traits>

#include "kernels/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

inline constexpr Isa kIsa = HWY_TARGET == HWY_STATIC_TARGET ? Isa::baseline
                            : HWY_TARGET == HWY_AVX2        ? Isa::avx2
                                                            : Isa::avx512;

// The functor Op with its two operands exchanged, which uses Op's kernels.
template <class Op>
struct Mirrored : Op {
  using Mirror = Op;
};

// The loops are never inlined, or this would hold a second copy of each.
template <MapKernel kKernel>
void exchanged(const std::byte* const* inputs, std::byte* result, int64_t count) {
  const std::array swapped{inputs[1], inputs[0]};
  kKernel(swapped.data(), result, count);
}

// For the functors that say `kKeeps<T>`: their answer is their input.
template <size_t kSize>
void kept(const std::byte* const* inputs, std::byte* result, int64_t count) {
  if (inputs[0] != result) std::memcpy(result, inputs[0], count * kSize);
}

// The four things that a functor may add to those of Functor.
template <class Op, class T>
concept Keeps = Op::template kKeeps<T>;
template <class Op>
concept Commutes = Op::kCommutes;
template <class Op>
concept TakesHalves = Op::kTakesHalves;
template <class Op, class T>
concept HasComplexLoop = kIsComplex<T> && requires {
  Op::template complex_loop<T, 0>(nullptr, nullptr, 0);
};

template <class Op, class First, class T, unsigned kSingles, size_t... kInput>
constexpr MapKernel kernel_for() {
  constexpr Looping kLooping = Op::template kLooping<T>;
  if constexpr (Keeps<Op, T>) {
    return kept<sizeof(T)>;
  } else if constexpr (HasComplexLoop<Op, T>) {
    return Op::template complex_loop<T, kSingles>;
  } else if constexpr (kLooping == Looping::shared && kIsa != Isa::baseline) {
    return nullptr;
  } else if constexpr (requires { typename Op::Mirror; }) {
    return exchanged<kernel_for<typename Op::Mirror, T, First, (3 - kSingles) % 3, 0, 1>()>;
  } else if constexpr (Commutes<Op> && kSingles == 0b01) {
    return exchanged<kernel_for<Op, T, First, 0b10, 0, 1>()>;
  } else if constexpr (kLooping == Looping::streamed) {
    return streamed<Op, T, kSingles, kInput...>;
  } else if constexpr (kLooping == Looping::computed) {
    return computed<Op, T, kSingles, kInput...>;
  } else if constexpr (kLooping == Looping::compiled) {
    return compiled<Op, First, T, kSingles, kInput...>;
  } else {
    return shared<Op, First, T, kSingles, kInput...>;
  }
}

template <class Op, class First, class Second>
constexpr FewKernels binary_kernels_for() {
  return {kernel_for<Op, First, Second, 0b00, 0, 1>(), kernel_for<Op, First, Second, 0b01, 0, 1>(),
          kernel_for<Op, First, Second, 0b10, 0, 1>()};
}

template <class Op, int kInputs, class T>
constexpr FewKernels kernels_for() {
  using U = KernelType<Op, T>;
  if constexpr ((kIsHalf<T> && !TakesHalves<Op>) || !Op::template kAccepts<T>) {
    return {};
  } else if constexpr (kInputs == 1) {
    return {kernel_for<Op, U, U, 0, 0>()};
  } else {
    FewKernels kernels = binary_kernels_for<Op, U, U>();
    // A functor may look at a single second operand and choose a faster way to the same bits.
    if constexpr (requires { Op::template with_single<U>(nullptr, nullptr, 0); }) {
      kernels[0b10] = Op::template with_single<U>;
    }
    return kernels;
  }
}

template <class Op, int kInputs, class... Types>
const FewKernels& look_up(DType dtype, std::tuple<Types...>* /*types*/) {
  static constexpr std::array<FewKernels, sizeof...(Types)> kTable{
      kernels_for<Op, kInputs, Types>()...};
  return kTable[index_of(dtype)];
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#ifndef TENSOR_DEFINE_FAMILY

#define TENSOR_LOOK_UP(code, name, Op, inputs, typing, cost) \
  case code:                                                 \
    return look_up<Op, inputs>(dtype, static_cast<ElementTypes*>(nullptr));

// For each target, after the functors.
#define TENSOR_DEFINE_FAMILY(find, OPS)             \
  const FewKernels& find(int32_t op, DType dtype) { \
    switch (op) {                                   \
      OPS(TENSOR_LOOK_UP)                           \
      default:                                      \
        return kNoKernels;                          \
    }                                               \
  }

// Once.
#define TENSOR_EXPORT_FAMILY(find)                                                             \
  const tensor::kernels::FewKernels& tensor::kernels::find(Isa isa, int32_t op, DType dtype) { \
    return TENSOR_DISPATCH(isa, find)(op, dtype);                                              \
  }

#endif

#endif
