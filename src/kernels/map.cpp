#include "kernels/map.h"

#include <array>
#include <cstring>
#include <tuple>
#include <utility>

#include "kernels/operations.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/map.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// An input that is an array, or one value held in a register.
template <class T, bool kSingle>
class Source {
 public:
  HWY_INLINE explicit Source(const std::byte* start) : start_(reinterpret_cast<const T*>(start)) {}
  HWY_INLINE auto at(int64_t index) const { return Simd<T>::load(start_ + index); }

 private:
  const T* start_;
};

template <class T>
class Source<T, true> {
 public:
  HWY_INLINE explicit Source(const std::byte* start)
      : value_(Simd<T>::broadcast(*reinterpret_cast<const T*>(start))) {}
  HWY_INLINE auto at(int64_t /*index*/) const { return value_; }

 private:
  typename Simd<T>::Vector value_;
};

// What map_short needs to know of a kernel.
struct Signature {
  MapKernel kernel;
  size_t inputs;
  unsigned singles;
  size_t input_size;
  size_t result_size;
  int64_t lanes;
};

// Runs a kernel on less than one vector, through buffers, because masked loads can fault.
HWY_NOINLINE void map_short(const Signature& signature, const std::byte* const* inputs,
                            std::byte* result, int64_t count) {
  using Buffer = std::array<std::byte, 2 * HWY_MAX_BYTES>;
  alignas(HWY_MAX_BYTES) std::array<Buffer, 2> padded{};
  alignas(HWY_MAX_BYTES) Buffer answers;
  std::array<const std::byte*, 2> sources{};
  for (size_t i = 0; i < signature.inputs; ++i) {
    const bool single = (signature.singles >> i & 1U) != 0;
    if (!single) std::memcpy(padded[i].data(), inputs[i], count * signature.input_size);
    sources[i] = single ? inputs[i] : padded[i].data();
  }
  signature.kernel(sources.data(), answers.data(), signature.lanes);
  std::memcpy(result, answers.data(), count * signature.result_size);
}

// For at least one vector. Each is stored only once the next is computed, so the first and last may
// overlap their neighbours even in place. That leaves a loop with aligned stores and no remainder.
template <class Op, class T, class Answer, class... Sources>
HWY_INLINE void map_vectors(Answer* result, int64_t count, const Sources... sources) {
  constexpr int64_t kLanes = Simd<T>::kLanes;
  const Simd<T> s;
  if constexpr (kLanes == 1) {
    for (int64_t i = 0; i < count; ++i)
      Simd<Answer>::store(Op::apply(s, sources.at(i)...), result + i);
  } else {
    const int64_t last = count - kLanes;
    const auto misalignment =
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(result) / sizeof(Answer) % kLanes);
    int64_t i = last < kLanes ? kLanes : kLanes - misalignment;
    auto pending = Op::apply(s, sources.at(0)...);
    Answer* place = result;
    if constexpr (!kIsComplex<T>) {
      for (; i + kLanes < last; i += 2 * kLanes) {
        const auto low = Op::apply(s, sources.at(i)...);
        const auto high = Op::apply(s, sources.at(i + kLanes)...);
        Simd<Answer>::store(pending, place);
        Simd<Answer>::store(low, result + i);
        pending = high;
        place = result + i + kLanes;
      }
    }
    for (; i < last; i += kLanes) {
      const auto next = Op::apply(s, sources.at(i)...);
      Simd<Answer>::store(pending, place);
      pending = next;
      place = result + i;
    }
    const auto final = Op::apply(s, sources.at(last)...);
    Simd<Answer>::store(pending, place);
    Simd<Answer>::store(final, result + last);
  }
}

template <class Op, class T, unsigned kSingles, size_t... kInput>
void map(const std::byte* const* inputs, std::byte* result, int64_t count) {
  using Answer = typename Op::template Answer<T>;
  constexpr int64_t kLanes = Simd<T>::kLanes;
  if (kLanes > 1 && count < kLanes) {
    static constexpr Signature kSignature{map<Op, T, kSingles, kInput...>,
                                          sizeof...(kInput),
                                          kSingles,
                                          sizeof(T),
                                          sizeof(Answer),
                                          kLanes};
    return map_short(kSignature, inputs, result, count);
  }
  map_vectors<Op, T>(reinterpret_cast<Answer*>(result), count,
                     Source<T, (kSingles >> kInput & 1U) != 0>(inputs[kInput])...);
}

template <class Op, int kInputs, class T>
constexpr MapKernels kernels_for() {
  using U = KernelType<Op, T>;
  if constexpr (kIsHalf<T> || !Op::template kAccepts<T>) {
    return {};
  } else if constexpr (kInputs == 1) {
    return {map<Op, U, 0, 0>};
  } else {
    return {map<Op, U, 0, 0, 1>, map<Op, U, 1, 0, 1>, map<Op, U, 2, 0, 1>};
  }
}

template <class Op, int kInputs, class... Types>
MapKernels look_up(DType dtype, std::tuple<Types...>* /*types*/) {
  static constexpr std::array<MapKernels, sizeof...(Types)> kTable{
      kernels_for<Op, kInputs, Types>()...};
  return kTable[index_of(dtype)];
}

}  // namespace

#define TENSOR_LOOK_UP(code, name, Op, typing, cost) \
  case code:                                         \
    return look_up<Op, kInputs>(dtype, static_cast<ElementTypes*>(nullptr));

MapKernels find_unary(tsr_unary_op op, DType dtype) {
  constexpr int kInputs = 1;
  switch (op) {
    TENSOR_UNARY_OPS(TENSOR_LOOK_UP)
    default:
      return {};
  }
}

MapKernels find_binary(tsr_binary_op op, DType dtype) {
  constexpr int kInputs = 2;
  switch (op) {
    TENSOR_BINARY_OPS(TENSOR_LOOK_UP)
    default:
      return {};
  }
}

#undef TENSOR_LOOK_UP

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

MapKernels unary_kernels(Isa isa, tsr_unary_op op, DType dtype) {
  return TENSOR_DISPATCH(isa, find_unary)(op, dtype);
}

MapKernels binary_kernels(Isa isa, tsr_binary_op op, DType dtype) {
  return TENSOR_DISPATCH(isa, find_binary)(op, dtype);
}

}  // namespace tensor::kernels
#endif
