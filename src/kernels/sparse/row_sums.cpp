#include "kernels/sparse/row_sums.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/targets.h"
#include "kernels/totals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse/row_sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

template <class T>
T sum_in_order(const T* first, const T* end) {
  if constexpr (std::is_same_v<T, double>) {
    CompensatedSum sum{};
    for (; first < end; ++first) sum.add(*first);
    return sum.value();
  } else {
    double sum = 0;
    for (; first < end; ++first) sum += *first;
    return static_cast<T>(sum);
  }
}

// Each lane takes a row, which keeps the order of every sum. Shorter rows go on adding zeros.
template <class T>
class RowsInLanes {
  static constexpr hn::ScalableTag<double> d{};
  static constexpr hn::ScalableTag<int64_t> counts{};
  using V = hn::Vec<hn::ScalableTag<double>>;
  using Stored = Simd<T, hn::Rebind<T, hn::ScalableTag<double>>>;

 public:
  static constexpr int64_t kLanes = hn::MaxLanes(d);

  // Reads up to a vector past the last row. Returns false if a sum needs more care.
  static HWY_INLINE bool sum(const int64_t* offsets, int64_t longest, const T* values, T* sums) {
    auto left = hn::LoadU(counts, offsets + 1) - hn::LoadU(counts, offsets);
    V sum = hn::Zero(d);
    V excess = hn::Zero(d);
    for (int64_t done = 0; done < longest; done += kLanes) {
      std::array<V, kLanes> square;
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes; ++i) {
        square[i] = load(values + std::min(offsets[i] + done, offsets[kLanes]));
      }
      transpose(square);
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes; ++i) {
        const V term = hn::IfThenElseZero(hn::RebindMask(d, left > hn::Set(counts, i)), square[i]);
        const V after = sum + term;
        if constexpr (std::is_same_v<T, double>) {
          const V taken = after - sum;
          excess = excess + (((after - taken) - sum) + (taken - term));
        }
        sum = after;
      }
      left = left - hn::Set(counts, kLanes);
    }
    if constexpr (std::is_same_v<T, double>) {
      Stored::store(sum - excess, sums);
    } else {
      Stored::store(hn::DemoteTo(Stored::d, sum), sums);
    }
    return hn::AllTrue(d, excess == excess);  // NOLINT(misc-redundant-expression): false for NaN
  }

 private:
  static HWY_INLINE V load(const T* from) {
    if constexpr (std::is_same_v<T, double>) {
      return Stored::load(from);
    } else {
      return hn::PromoteTo(d, Stored::load(from));
    }
  }

  static HWY_INLINE void transpose([[maybe_unused]] std::array<V, kLanes>& square) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 3
    for (int64_t parted = 1; parted < kLanes; parted *= 2) {
      std::array<V, kLanes> next;
#pragma GCC unroll 4
      for (int64_t i = 0; i < kLanes / 2; ++i) {
        next[i] = hn::ConcatEven(d, square[2 * i + 1], square[2 * i]);
        next[kLanes / 2 + i] = hn::ConcatOdd(d, square[2 * i + 1], square[2 * i]);
      }
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes; ++i) square[i] = next[i];
    }
#endif
  }
};

template <class T>
void sum_float_rows(const RowsOfValues& shared, std::byte* result) {
  constexpr int64_t kLanes = RowsInLanes<T>::kLanes;
  // Lanes pay only if they are fairly full, and a compensated sum has more to gain.
  constexpr int64_t kFewestBusyLanes = std::is_same_v<T, double> ? 2 : 3;
  const RowsOfValues rows = shared;
  const auto* values = reinterpret_cast<const T*>(rows.values);
  auto* sums = reinterpret_cast<T*>(result);
  for (int64_t first = 0; first < rows.rows; first += kLanes) {
    const int64_t* offsets = rows.offsets + first;
    const int64_t group = std::min(kLanes, rows.rows - first);
    if (kLanes >= kFewestBusyLanes && group == kLanes && offsets[kLanes] + kLanes <= rows.count) {
      int64_t longest = 0;
      for (int64_t i = 0; i < kLanes; ++i) longest = std::max(longest, offsets[i + 1] - offsets[i]);
      if (longest * kFewestBusyLanes <= offsets[kLanes] - offsets[0] + 2 * kLanes &&
          RowsInLanes<T>::sum(offsets, longest, values, sums + first)) {
        continue;
      }
    }
    for (int64_t i = 0; i < group; ++i) {
      sums[first + i] = sum_in_order(values + offsets[i], values + offsets[i + 1]);
    }
  }
}

template <class T>
void sum_integer_rows(const RowsOfValues& shared, std::byte* result) {
  const RowsOfValues rows = shared;
  const auto* values = reinterpret_cast<const T*>(rows.values);
  for (int64_t row = 0; row < rows.rows; ++row) {
    uint64_t sum = 0;
    for (int64_t i = rows.offsets[row]; i < rows.offsets[row + 1]; ++i) {
      sum += static_cast<uint64_t>(values[i]);
    }
    reinterpret_cast<uint64_t*>(result)[row] = sum;
  }
}

}  // namespace

RowSumsKernel find_row_sums(DType dtype) {
  if (dtype == DType::float32) return sum_float_rows<float>;
  if (dtype == DType::float64) return sum_float_rows<double>;
  if (dtype == DType::int32) return sum_integer_rows<int32_t>;
  return is_integer(dtype) && size_of(dtype) == 8 ? sum_integer_rows<uint64_t> : nullptr;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

RowSumsKernel row_sums_kernel(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, find_row_sums)(dtype);
}

}  // namespace tensor::kernels
#endif
