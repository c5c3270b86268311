#include "kernels/fusion/spread.h"

#include <algorithm>
#include <array>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fusion/spread.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
namespace {

using Words = Simd<int32_t>;
constexpr int64_t kLanes = Words::kLanes;

// For each length of row, the words of the source that as many vectors take. Then the pattern
// repeats, with a column's next vector.
template <int kWords, bool kRepeatsRow>
constexpr auto kPatterns = [] {
  std::array<std::array<int8_t, kLanes * kLanes / kWords>, kLanes / kWords> patterns{};
  for (size_t columns = 1; columns <= patterns.size(); ++columns) {
    for (size_t word = 0; word < columns * kLanes; ++word) {
      const size_t element = kRepeatsRow ? word / kWords % columns : word / kWords / columns;
      patterns[columns - 1][word] = static_cast<int8_t>(element * kWords + word % kWords);
    }
  }
  return patterns;
}();

template <int kWords>
void spread(const Tile& from, const Tile& to, int64_t rows, int64_t columns) {
  const bool repeats_row = from.column_step != 0;
  const int8_t* pattern =
      (repeats_row ? kPatterns<kWords, true> : kPatterns<kWords, false>)[columns - 1].data();
  const auto* source = reinterpret_cast<const int32_t*>(from.start);
  auto* target = reinterpret_cast<int32_t*>(to.start);
  const int64_t words = rows * columns * kWords;
  const int64_t whole = repeats_row ? 0 : rows * kWords / kLanes;
  const auto rest = Words::load_first(source + whole * kLanes,
                                      repeats_row ? columns * kWords : rows * kWords % kLanes);
  for (int64_t phase = 0; phase < columns; ++phase) {
    const auto lanes = hn::LoadU(hn::Rebind<int8_t, Words::D>(), pattern + phase * kLanes);
    const auto indices = hn::IndicesFromVec(Words::d, hn::PromoteTo(Words::d, lanes));
    int64_t at = phase * kLanes;
    for (int64_t i = 0; i < whole; ++i, at += columns * kLanes)
      Words::store(hn::TableLookupLanes(Words::load(source + i * kLanes), indices), target + at);
    const auto last = hn::TableLookupLanes(rest, indices);
    for (; at < words; at += columns * kLanes) Words::store(last, target + at);
  }
}

}  // namespace

CopyKernel find_spread(int64_t element_size, int64_t columns) {
  if (columns * element_size > kLanes * 4) return nullptr;
  return element_size == 4 ? spread<1> : element_size == 8 ? spread<2> : nullptr;
}
#else
CopyKernel find_spread(int64_t /*element_size*/, int64_t /*columns*/) { return nullptr; }
#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

CopyKernel spread_kernel(Isa isa, int64_t element_size, int64_t columns) {
  return TENSOR_DISPATCH(isa, find_spread)(element_size, columns);
}

}  // namespace tensor::kernels
#endif
