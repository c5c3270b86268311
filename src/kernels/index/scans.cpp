#include "kernels/index/scans.h"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/index/lane_orders.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/index/scans.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

using Bytes = Simd<uint8_t>;
using Words = Simd<int64_t>;

// Truth values are gathered in a word, so that only one branch in so many is mispredicted.
constexpr int64_t kWordBits = 64;

template <class D>
HWY_INLINE uint64_t bits_of(D d, hn::Mask<D> mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

HWY_INLINE uint64_t true_bits(const std::byte* mask) {
  uint64_t zeros = 0;
  for (int64_t i = 0; i < kWordBits; i += Bytes::kLanes) {
    const auto bytes = Bytes::load(reinterpret_cast<const uint8_t*>(mask + i));
    zeros |= bits_of(Bytes::d, hn::Eq(bytes, hn::Zero(Bytes::d))) << i;
  }
  return ~zeros;
}

// With more bits set than this, a word is listed faster byte by byte than bit by bit.
constexpr int kDenseWord = 12;

// Lists the bits that are set. It may write anything from there up to `end`.
HWY_INLINE int64_t* list_bits(uint64_t bits, int64_t first, int64_t* next, const int64_t* end) {
  if (std::popcount(bits) <= kDenseWord || end - next < kWordBits) {
    for (; bits != 0; bits &= bits - 1) *next++ = first + std::countr_zero(bits);
    return next;
  }
  const hn::Rebind<int32_t, Words::D> narrow;
#pragma GCC unroll 2
  for (int64_t bit = 0; bit < kWordBits; bit += 8, bits >>= 8) {
    const int32_t* lanes = kLaneOrders<8, 1>[~bits & 0xFF].data();
    for (int64_t i = 0; i < 8; i += Words::kLanes) {
      const auto listed = hn::PromoteTo(Words::d, hn::LoadU(narrow, lanes + i));
      Words::store(hn::Add(listed, Words::broadcast(first + bit)), next + i);
    }
    next += std::popcount(bits & 0xFF);
  }
  return next;
}

Bounds bounds(const int64_t* values, int64_t count) {
  // Independent chains hide the latency of a comparison and a blend.
  constexpr int64_t kChains = 4;
  Bounds found{values[0], values[0]};
  int64_t i = 0;
  if (constexpr int64_t kStep = kChains * Words::kLanes; count >= kStep) {
    std::array<Words::Vector, kChains> lowest;
    lowest.fill(Words::broadcast(values[0]));
    std::array<Words::Vector, kChains> highest = lowest;
    for (; i + kStep <= count; i += kStep) {
      for (int64_t chain = 0; chain < kChains; ++chain) {
        const auto next = Words::load(values + i + chain * Words::kLanes);
        lowest[chain] = hn::Min(lowest[chain], next);
        highest[chain] = hn::Max(highest[chain], next);
      }
    }
    for (int64_t chain = 1; chain < kChains; ++chain) {
      lowest[0] = hn::Min(lowest[0], lowest[chain]);
      highest[0] = hn::Max(highest[0], highest[chain]);
    }
    found = {hn::GetLane(hn::MinOfLanes(Words::d, lowest[0])),
             hn::GetLane(hn::MaxOfLanes(Words::d, highest[0]))};
  }
  for (; i < count; ++i) {
    found = {std::min(found.lowest, values[i]), std::max(found.highest, values[i])};
  }
  return found;
}

int64_t count_true(const std::byte* mask, int64_t count) {
  int64_t total = 0;
  int64_t i = 0;
  for (; i + kWordBits <= count; i += kWordBits) total += std::popcount(true_bits(mask + i));
  for (; i < count; ++i) total += mask[i] != std::byte{0} ? 1 : 0;
  return total;
}

void find_true(const std::byte* mask, int64_t count, int64_t first, std::span<int64_t> positions) {
  int64_t* next = positions.data();
  const int64_t* end = next + positions.size();
  int64_t i = 0;
  for (; i + kWordBits <= count; i += kWordBits) {
    next = list_bits(true_bits(mask + i), first + i, next, end);
  }
  for (; next < end; ++i) {
    *next = first + i;
    next += mask[i] != std::byte{0} ? 1 : 0;
  }
}

int64_t find_at_most(const int64_t* keys, int64_t count, int64_t limit, int64_t* positions) {
  const auto limits = Words::broadcast(limit);
  int64_t* next = positions;
  int64_t i = 0;
  for (; i + kWordBits <= count; i += kWordBits) {
    uint64_t larger = 0;
#pragma GCC unroll 16
    for (int64_t bit = 0; bit < kWordBits; bit += Words::kLanes) {
      larger |= bits_of(Words::d, hn::Gt(Words::load(keys + i + bit), limits)) << bit;
    }
    next = list_bits(~larger, i, next, positions + count);
  }
  for (; i < count; ++i) {
    if (keys[i] <= limit) *next++ = i;
  }
  return next - positions;
}

void lower(const int64_t* keys, int64_t count, int64_t* HWY_RESTRICT minima) {
  for (int64_t i = 0; i < count; ++i) minima[i] = keys[i] < minima[i] ? keys[i] : minima[i];
}

void pack(const int64_t* keys, int64_t count, KeyPacking packing, int index_shift,
          int64_t* HWY_RESTRICT entries) {
  for (int64_t i = 0; i < count; ++i) {
    entries[i] = packing.entry(keys[i], static_cast<uint64_t>(i) >> index_shift);
  }
}

void unpack(int64_t* entries, int64_t count, KeyPacking packing) {
  for (int64_t i = 0; i < count; ++i) entries[i] = packing.index(entries[i]);
}

int64_t find_tie(const int64_t* entries, int64_t count, int64_t distance, KeyPacking packing) {
  constexpr int64_t kLanes = Words::kLanes;
  const auto indices = Words::broadcast(static_cast<int64_t>(packing.index_mask));
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const auto here = hn::Or(Words::load(entries + i), indices);
    const auto further = hn::Or(Words::load(entries + i + distance), indices);
    if (!hn::AllFalse(Words::d, hn::Eq(here, further))) break;
  }
  while (i < count && !packing.tied(entries[i], entries[i + distance])) ++i;
  return i;
}

}  // namespace

const ScanKernels& find_scan_kernels() {
  static constexpr ScanKernels kKernels{bounds, count_true, find_true, find_at_most,
                                        lower,  pack,       unpack,    find_tie};
  return kKernels;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const ScanKernels& scan_kernels(Isa isa) { return TENSOR_DISPATCH(isa, find_scan_kernels)(); }

}  // namespace tensor::kernels
#endif
