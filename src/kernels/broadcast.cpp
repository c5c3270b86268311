#include "kernels/broadcast.h"

#include "base/arithmetic.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/broadcast.cpp"
#include <hwy/foreach_target.h>

#include "kernels/functors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

constexpr int64_t kLeadBytes = 1024;

// A row's first and last vectors may overlap their neighbours, which leaves aligned stores between
// them. Each is stored only after the next is computed, so that this also works in place.
template <class Op, class T, size_t kSingles, bool kPrefetches>
HWY_INLINE void apply_to_row(const T* first, const T* second, T* result, const std::byte* streamed,
                             int64_t columns) {
  using S = Simd<T>;
  constexpr int64_t kLanes = S::kLanes;
  const auto single = S::broadcast(kSingles == 0b01 ? *first : *second);
  auto pending = Op::apply(S(), kSingles == 0b01 ? single : S::load(first),
                           kSingles == 0b10 ? single : S::load(second));
  T* place = result;
  const auto advance = [&](int64_t i) HWY_ATTR {
    const auto next = Op::apply(S(), kSingles == 0b01 ? single : S::load(first + i),
                                kSingles == 0b10 ? single : S::load(second + i));
    S::store(pending, place);
    pending = next;
    place = result + i;
  };
  const int64_t last = columns - kLanes;
  const auto skew = static_cast<int64_t>(reinterpret_cast<uintptr_t>(result) / sizeof(T) % kLanes);
  int64_t i = kLanes - skew;
  for (constexpr int64_t kTurn = 2 * kCacheLine / sizeof(T); i + kTurn <= last; i += kTurn) {
    for (size_t at = 0; kPrefetches && at < kTurn * sizeof(T); at += kCacheLine) {
      __builtin_prefetch(streamed + i * int64_t{sizeof(T)} + kLeadBytes + at);
      if (kPrefetchesResult)
        __builtin_prefetch(reinterpret_cast<std::byte*>(result + i) + 2 * kLeadBytes + at);
    }
    for (int64_t at = 0; at < kTurn; at += kLanes) advance(i + at);
  }
  for (; i < last; i += kLanes) advance(i);
  advance(last);
  S::store(pending, place);
}

template <class Op, class T, size_t kSingles, bool kPrefetches = false>
HWY_NOINLINE void apply_to_tiles(const BroadcastTiles& given, int64_t rows, int64_t columns) {
  if constexpr (HWY_ARCH_X86 && !kPrefetches) {
    if (given.streamed != nullptr)
      return apply_to_tiles<Op, T, kSingles, true>(given, rows, columns);
  }
  // Copies, which no store through a vector pointer can alias.
  const BroadcastTiles tiles = given;
  const Tile streamed = kPrefetches ? *given.streamed : given.result;
  for (int64_t row = 0; row < rows; ++row) {
    apply_to_row<Op, T, kSingles, kPrefetches>(reinterpret_cast<const T*>(tiles.first.at(row, 0)),
                                               reinterpret_cast<const T*>(tiles.second.at(row, 0)),
                                               reinterpret_cast<T*>(tiles.result.at(row, 0)),
                                               streamed.at(row, 0), columns);
  }
}

template <class Op, class T>
BroadcastKernel find_variant(size_t singles) {
  if (singles == 0b00) return apply_to_tiles<Op, T, 0b00>;
  if (singles == 0b01) return apply_to_tiles<Op, T, 0b01>;
  return singles == 0b10 ? apply_to_tiles<Op, T, 0b10> : nullptr;
}

template <class T>
BroadcastKernel find_operation(int32_t op, size_t singles) {
  if constexpr (Simd<T>::kLanes > 1) {
    if (op == TSR_ADD) return find_variant<Add, T>(singles);
    if (op == TSR_SUBTRACT) return find_variant<Subtract, T>(singles);
    if (op == TSR_MULTIPLY) return find_variant<Multiply, T>(singles);
    if (op == TSR_DIVIDE) return find_variant<Divide, T>(singles);
  }
  return nullptr;
}

}  // namespace

BroadcastKernel find_broadcast(int32_t op, DType dtype, size_t singles) {
  if (dtype == DType::float32) return find_operation<float>(op, singles);
  return dtype == DType::float64 ? find_operation<double>(op, singles) : nullptr;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

BroadcastKernel broadcast_kernel(Isa isa, int32_t op, DType dtype, size_t singles) {
  return TENSOR_DISPATCH(isa, find_broadcast)(op, dtype, singles);
}

}  // namespace tensor::kernels
#endif
