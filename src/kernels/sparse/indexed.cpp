#include "kernels/sparse/indexed.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "base/machine.h"
#include "kernels/totals.h"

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

// A sum that waits on its own store is slow, so runs of equal offsets keep theirs in a register.
// That pays if they are long enough to cover a mispredicted branch at each end. The first few
// decide.
template <class Offset>
bool has_long_runs(const Scattered<Offset>& cells) {
  constexpr int64_t kSample = 64;
  constexpr int64_t kMostRuns = 5;
  if (cells.count <= kSample) return false;
  int runs = 0;
  for (int64_t i = 0; i < kSample; ++i) runs += cells.offsets[i] != cells.offsets[i + 1] ? 1 : 0;
  return runs <= kMostRuns;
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

template <class T, class Offset>
void add_runs(const T* values, const Scattered<Offset> to) {
  for (int64_t i = 0; i < to.count;) {
    const Offset offset = to.offsets[i];
    T total = reinterpret_cast<T*>(to.base)[offset];
    for (; i < to.count && to.offsets[i] == offset; ++i) total = sum(total, values[i]);
    reinterpret_cast<T*>(to.base)[offset] = total;
  }
}

template <class Offset>
void add_compensated_runs(const double* values, int64_t parts, const Scattered<Offset> to,
                          double* excesses) {
  auto* sums = reinterpret_cast<double*>(to.base);
  for (int64_t part = 0; part < parts; ++part) {
    for (int64_t i = 0; i < to.count;) {
      const Offset offset = to.offsets[i];
      const int64_t at = offset * parts + part;
      CompensatedSum total{sums[at], excesses[at]};
      do {
        total.add(values[i++ * parts + part]);
      } while (i < to.count && to.offsets[i] == offset);
      sums[at] = total.sum;
      excesses[at] = total.excess;
    }
  }
}

// The arithmetic costs more than reaching the cells, so two parts share a vector unless they share
// a cell or need care.
template <int64_t kParts, class Offset>
void add_compensated_pairs(const double* values, const Scattered<Offset> to, double* excesses) {
  using Pair [[gnu::vector_size(2 * sizeof(double))]] = double;
  auto* sums = reinterpret_cast<double*>(to.base);
  const auto place_of = [&](size_t i) {
    return int64_t{to.offsets[i / kParts]} * kParts + int64_t(i % kParts);
  };
  const auto add_one = [&](size_t i) {
    const int64_t at = place_of(i);
    CompensatedSum total{sums[at], excesses[at]};
    total.add(values[i]);
    sums[at] = total.sum;
    excesses[at] = total.excess;
  };
  const size_t count = to.count * kParts;
  // Prefetching costs more than it saves unless the sums, and so the offsets, are large.
  constexpr int64_t kCachedSums = kL2Bytes / (2 * sizeof(double));
  const bool is_far =
      count > 1 && place_of(0) + place_of(count / 2) + place_of(count - 1) > kCachedSums;
  for (size_t i = 0; i + 1 < count; i += 2) {
    if (is_far && i + kPrefetchDistance + 1 < count) {
      for (const int64_t ahead :
           {place_of(i + kPrefetchDistance), place_of(i + kPrefetchDistance + 1)}) {
        __builtin_prefetch(sums + ahead);
        __builtin_prefetch(excesses + ahead);
      }
    }
    const int64_t a = place_of(i);
    const int64_t b = place_of(i + 1);
    const Pair sum{sums[a], sums[b]};
    const Pair term{values[i], values[i + 1]};
    const Pair after = sum + term;
    const Pair taken = after - sum;
    const Pair excess = Pair{excesses[a], excesses[b]} + (((after - taken) - sum) + (taken - term));
    if (a == b || std::isunordered(excess[0], excess[1])) [[unlikely]] {
      add_one(i);
      add_one(i + 1);
      continue;
    }
    sums[a] = after[0];
    sums[b] = after[1];
    excesses[a] = excess[0];
    excesses[b] = excess[1];
  }
  if (count % 2 != 0) add_one(count - 1);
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
    if (has_long_runs(to)) return add_runs(values, to);
    for_each_cell<sizeof(T)>(to, [values](int64_t i, std::byte* cell) {
      T& total = *reinterpret_cast<T*>(cell);
      total = sum(total, values[i]);
    });
  });
}

template <class Offset>
void scatter_add_compensated(DType dtype, const std::byte* packed, const Scattered<Offset>& to,
                             std::byte* excess) {
  const auto* values = reinterpret_cast<const double*>(packed);
  auto* excesses = reinterpret_cast<double*>(excess);
  if (has_long_runs(to))
    return add_compensated_runs(values, is_complex(dtype) ? 2 : 1, to, excesses);
  if (is_complex(dtype)) return add_compensated_pairs<2>(values, to, excesses);
  add_compensated_pairs<1>(values, to, excesses);
}

void subtract_excess(const double* excess, int64_t count, double* sums) {
  for (int64_t i = 0; i < count; ++i) sums[i] = CompensatedSum{sums[i], excess[i]}.value();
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
