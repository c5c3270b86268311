#include "ops/search_reducers.h"

#include <cstring>

#include "kernels/count.h"

namespace tensor {
namespace {

bool all_are(bool truth, const std::byte* truths, int64_t count) {
  return std::memchr(truths, truth ? 0 : 1, count) == nullptr;
}

// A partial holds the positions, then the extremes, and then room for as many more.
kernels::Located located_in(std::byte* partial, int64_t width) {
  return {partial + width * sizeof(int64_t), reinterpret_cast<int64_t*>(partial)};
}

}  // namespace

TruthReducer::TruthReducer(Isa isa, bool any, const TileStep* step)
    : RecipeReducer(isa,
                    {kernels::reduce_kernels(isa, any ? TSR_MAXIMUM : TSR_MINIMUM, DType::boolean),
                     DType::boolean, DType::boolean, false},
                    step),
      any_(any) {}

bool TruthReducer::is_decided(const std::byte* partial, int64_t width) const {
  return all_are(any_, partial, width);
}

CountReducer::CountReducer(Isa isa, DType rounds_to)
    : Reducer({.takes = DType::boolean,
               .gives = DType::int64,
               .rounds_to = rounds_to,
               .is_exact = true}),
      kernels_(kernels::count_kernels(isa)) {}

void CountReducer::total(const Leaf& leaf, std::byte* partial, std::byte* /*workspace*/) const {
  leaf.total_with(kernels_, partial);
}

void CountReducer::combine(std::byte* partial, std::byte* later, int64_t width) const {
  kernels::apply_to_pair(kernels_.combine, partial, later, partial, width);
}

PositionReducer::PositionReducer(Isa isa, bool largest, DType dtype)
    : Reducer({.takes = computed_as(dtype),
               .gives = DType::int64,
               .rounds_to = DType::int64,
               .partial_size = size_of(DType::int64) + 2 * size_of(computed_as(dtype)),
               .needs_positions = true,
               .is_exact = !is_complex(dtype)}),
      extreme_(kernels::reduce_kernels(isa, largest ? TSR_MAXIMUM : TSR_MINIMUM, traits().takes)),
      locate_(kernels::locate_kernels(isa, largest, traits().takes)),
      largest_(largest) {}

void PositionReducer::total(const Leaf& leaf, std::byte* partial, std::byte* /*workspace*/) const {
  const int64_t width = leaf.width();
  const kernels::Located found = located_in(partial, width);
  const auto search = [&](auto kernel) {
    return kernel(leaf.values.start, leaf.values.row_step, leaf.size.rows, leaf.size.columns,
                  found);
  };
  if (!leaf.is_along() || !search(locate_.in_one_pass)) {
    leaf.total_with(extreme_, found.values);
    search(leaf.is_along() ? locate_.along : locate_.across);
  }
  const int64_t first = leaf.position;
  const int64_t step = leaf.position_step;
  if (step == 1) {
#pragma omp simd
    for (int64_t i = 0; i < width; ++i) found.positions[i] += first;
  } else {
    for (int64_t i = 0; i < width; ++i) found.positions[i] = first + found.positions[i] * step;
  }
}

void PositionReducer::combine(std::byte* partial, std::byte* later, int64_t width) const {
  const kernels::Located kept = located_in(partial, width);
  const kernels::Located other = located_in(later, width);
  std::byte* best = kept.values + width * size_of(traits().takes);
  kernels::apply_to_pair(extreme_.combine, kept.values, other.values, best, width);
  locate_.merge(best, other, width, kept);
}

bool PositionReducer::is_decided(const std::byte* partial, int64_t width) const {
  return traits().takes == DType::boolean &&
         all_are(largest_, partial + width * sizeof(int64_t), width);
}

void PositionReducer::finish(std::byte* partial, std::byte* answers, int64_t width) const {
  std::memcpy(answers, partial, width * sizeof(int64_t));
}

}  // namespace tensor
