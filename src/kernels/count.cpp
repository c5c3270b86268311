#include "kernels/count.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/count.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

void count_along(const std::byte* first, int64_t step, int64_t count, int64_t length,
                 std::byte* results) {
  const Simd<Bool> s;
  constexpr int64_t kLanes = Simd<Bool>::kLanes;
  const hn::Repartition<uint64_t, Simd<Bool>::D> wide;
  for (int64_t index = 0; index < count; ++index) {
    const auto* run = reinterpret_cast<const Bool*>(first + index * step);
    const auto at = [&](int64_t i) HWY_ATTR { return hn::Min(s.load(run + i), hn::Set(s.d, 1)); };
    auto sums = hn::Zero(wide);
    int64_t i = 0;
    for (; i + 4 * kLanes <= length; i += 4 * kLanes) {
      const auto bytes =
          hn::Add(hn::Add(at(i), at(i + kLanes)), hn::Add(at(i + 2 * kLanes), at(i + 3 * kLanes)));
      sums = hn::Add(sums, hn::SumsOf8(bytes));
    }
    for (; i + kLanes <= length; i += kLanes) sums = hn::Add(sums, hn::SumsOf8(at(i)));
    uint64_t total = hn::GetLane(hn::SumOfLanes(wide, sums));
    for (; i < length; ++i) total += run[i].byte != 0 ? 1 : 0;
    reinterpret_cast<uint64_t*>(results)[index] = total;
  }
}

void count_across(const std::byte* first, int64_t step, int64_t count, int64_t length,
                  std::byte* results) {
  constexpr int64_t kStrip = 1024;
  std::array<uint8_t, kStrip> counts;
  for (int64_t column = 0; column < length; column += kStrip) {
    const int64_t width = std::min(kStrip, length - column);
    std::memset(counts.data(), 0, width);
    for (int64_t row = 0; row < count; ++row) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(first + row * step) + column;
#pragma omp simd
      for (int64_t i = 0; i < width; ++i) counts[i] += bytes[i] != 0 ? 1 : 0;
    }
    int64_t* totals = reinterpret_cast<int64_t*>(results) + column;
#pragma omp simd
    for (int64_t i = 0; i < width; ++i) totals[i] = counts[i];
  }
}

}  // namespace

ReduceKernels find_count() { return {count_along, count_across}; }

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

ReduceKernels count_kernels(Isa isa) {
  ReduceKernels kernels = TENSOR_DISPATCH(isa, find_count)();
  kernels.combine = binary_kernels(isa, TSR_ADD, DType::int64)[0];
  return kernels;
}

}  // namespace tensor::kernels
#endif
