#include "kernels/sparse/indexed.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace tensor::kernels {
namespace {

// In elements: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 64;

template <int64_t Size, class Offset>
void gather(const std::byte* base, const Offset* offsets, int64_t count, int64_t known,
            std::byte* packed) {
  const int64_t prefetching = std::min(count, known - kPrefetchDistance);
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i < prefetching; ++i) {
    __builtin_prefetch(base + offsets[i + kPrefetchDistance] * Size);
    std::memcpy(packed + i * Size, base + offsets[i] * Size, Size);
  }
#pragma GCC unroll 4
  for (; i < count; ++i) std::memcpy(packed + i * Size, base + offsets[i] * Size, Size);
}

template <class T>
T sum(T a, T b) {
  if constexpr (std::is_same_v<T, Bool>) {
    return {static_cast<uint8_t>((a.byte | b.byte) != 0)};
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  } else if constexpr (kIsHalf<T>) {
    return T::from(a.widen() + b.widen());
  } else {
    return a + b;
  }
}

template <class T>
void scatter_add(const std::byte* packed, const int64_t* offsets, int64_t count, std::byte* base) {
  const auto* values = reinterpret_cast<const T*>(packed);
  auto* cells = reinterpret_cast<T*>(base);
  for (int64_t i = 0; i < count; ++i) {
    if (i + kPrefetchDistance < count) __builtin_prefetch(cells + offsets[i + kPrefetchDistance]);
    cells[offsets[i]] = sum(cells[offsets[i]], values[i]);
  }
}

}  // namespace

template <class Offset>
GatherKernel<Offset> gather_kernel(int64_t element_size) {
  switch (element_size) {
    case 1:
      return gather<1, Offset>;
    case 2:
      return gather<2, Offset>;
    case 4:
      return gather<4, Offset>;
    case 8:
      return gather<8, Offset>;
    default:
      return gather<kLargestElement, Offset>;
  }
}

template GatherKernel<uint32_t> gather_kernel(int64_t element_size);
template GatherKernel<int64_t> gather_kernel(int64_t element_size);

ScatterAddKernel scatter_add_kernel(DType dtype) {
  return visit(dtype, []<class T>(T) -> ScatterAddKernel { return scatter_add<T>; });
}

}  // namespace tensor::kernels
