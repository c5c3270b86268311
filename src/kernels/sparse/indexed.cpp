#include "kernels/sparse/indexed.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "kernels/sparse/compensated.h"

namespace tensor::kernels {
namespace {

// In elements: more than the cache misses that a core can have in flight.
constexpr int64_t kPrefetchDistance = 64;

// Calls body(index, address) for each element. `cells` is a copy, which the body cannot alias.
template <int64_t Size, class Offset, class Body>
void for_each_cell(const Scattered<Offset> cells, const Body& body) {
  const int64_t prefetching = std::min(cells.count, cells.known - kPrefetchDistance);
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i < prefetching; ++i) {
    __builtin_prefetch(cells.base + cells.offsets[i + kPrefetchDistance] * Size);
    body(i, cells.base + cells.offsets[i] * Size);
  }
#pragma GCC unroll 4
  for (; i < cells.count; ++i) body(i, cells.base + cells.offsets[i] * Size);
}

template <int64_t Size, class Offset>
void gather_sized(const Scattered<Offset>& from, std::byte* packed) {
  for_each_cell<Size>(from, [packed](int64_t i, const std::byte* cell) {
    std::memcpy(packed + i * Size, cell, Size);
  });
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

}  // namespace

template <class Offset>
void gather(DType dtype, const Scattered<Offset>& from, std::byte* packed) {
  switch (size_of(dtype)) {
    case 1:
      return gather_sized<1>(from, packed);
    case 2:
      return gather_sized<2>(from, packed);
    case 4:
      return gather_sized<4>(from, packed);
    case 8:
      return gather_sized<8>(from, packed);
    default:
      return gather_sized<kLargestElement>(from, packed);
  }
}

template <class Offset>
void scatter_add(DType dtype, const std::byte* packed, const Scattered<Offset>& to) {
  visit(dtype, [&]<class T>(T) {
    const auto* values = reinterpret_cast<const T*>(packed);
    for_each_cell<sizeof(T)>(to, [values](int64_t i, std::byte* cell) {
      T& total = *reinterpret_cast<T*>(cell);
      total = sum(total, values[i]);
    });
  });
}

template <class Offset>
void scatter_add_compensated(DType dtype, const std::byte* packed, const Scattered<Offset>& to,
                             std::byte* lost) {
  const int64_t parts = is_complex(dtype) ? 2 : 1;
  const auto* values = reinterpret_cast<const double*>(packed);
  auto* sums = reinterpret_cast<double*>(to.base);
  auto* losses = reinterpret_cast<double*>(lost);
  for (int64_t part = 0; part < parts; ++part) {
    for (int64_t i = 0; i < to.count; ++i) {
      const int64_t at = to.offsets[i] * parts + part;
      add_compensated(values[i * parts + part], sums[at], losses[at]);
    }
  }
}

template void gather(DType, const Scattered<uint32_t>&, std::byte*);
template void gather(DType, const Scattered<int64_t>&, std::byte*);
template void scatter_add(DType, const std::byte*, const Scattered<uint32_t>&);
template void scatter_add(DType, const std::byte*, const Scattered<int64_t>&);
template void scatter_add_compensated(DType, const std::byte*, const Scattered<uint32_t>&,
                                      std::byte*);
template void scatter_add_compensated(DType, const std::byte*, const Scattered<int64_t>&,
                                      std::byte*);

}  // namespace tensor::kernels
