#include "ops/sum_reducers.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "iter/scaled_leaf.h"
#include "ops/headroom.h"

namespace tensor {
namespace {

// Rounding one term near 2^63 costs a total this small a quarter of its digits.
constexpr double kCancelledTotal = 0x1p48;

}  // namespace

FloatSumReducer::FloatSumReducer(Isa isa, const ReduceRecipe& recipe, int64_t count)
    : RecipeReducer({.takes = recipe.accumulates,
                     .gives = recipe.accumulates,
                     .rounds_to = recipe.rounds_to,
                     .folds = true,
                     .mends = true,
                     .only_adds = true},
                    isa, recipe, count) {}

void FloatSumReducer::total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const {
  if (leaf.factor != 1) return total_scaled(*this, leaf, partial, workspace);
  RecipeReducer::total(leaf, partial, workspace);
}

void FloatSumReducer::mend(const std::byte* /*partial*/, std::byte* answers, int64_t /*width*/,
                           const Retry& retry) const {
  if (component_of(traits().gives) == DType::float32) return mend_parts<float>(answers, retry);
  mend_parts<double>(answers, retry);
}

template <class Real>
void FloatSumReducer::mend_parts(std::byte* answers, const Retry& retry) const {
  const int64_t each = is_complex(traits().gives) ? 2 : 1;
  const std::span parts(reinterpret_cast<Real*>(answers) + each * retry.results.begin,
                        each * retry.results.size());
  if (std::ranges::all_of(parts, [](Real part) { return std::isfinite(part); })) return;

  const Headroom<Real> headroom(count());
  std::byte* totals = retry.total(headroom.factor());
  finish(totals, totals, retry.results.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    if (std::isfinite(parts[i])) continue;
    parts[i] = headroom.restored(reinterpret_cast<const Real*>(totals)[i], averages());
  }
}

// A partial holds the rounded totals, and then the wrapped ones.
Int64SumReducer::Int64SumReducer(Isa isa, const ReduceRecipe& recipe, int64_t count)
    : Reducer({.takes = DType::int64,
               .gives = DType::float64,
               .rounds_to = recipe.rounds_to,
               .partial_size = sizeof(double) + sizeof(int64_t),
               .copies_leaves = true}),
      cast_(kernels::cast_kernel(isa, DType::int64, DType::float64), DType::int64, DType::float64),
      rounded_(isa, recipe, &cast_, count),
      wrapped_(kernels::reduce_kernels(isa, TSR_ADD, DType::int64)) {}

size_t Int64SumReducer::workspace_bytes(Sweep sweep, TileSize largest) const {
  return rounded_.workspace_bytes(sweep, largest);
}

void Int64SumReducer::total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const {
  rounded_.total(leaf, partial, workspace);
  leaf.total_with(wrapped_, partial + leaf.width() * sizeof(double));
}

void Int64SumReducer::combine(std::byte* partial, std::byte* later, int64_t width) const {
  rounded_.combine(partial, later, width);
  const int64_t plane = width * size_of(DType::float64);
  kernels::apply_to_pair(wrapped_.combine, partial + plane, later + plane, partial + plane, width);
}

void Int64SumReducer::finish(std::byte* partial, std::byte* answers, int64_t width) const {
  const auto* rounded = reinterpret_cast<const double*>(partial);
  const auto* wrapped = reinterpret_cast<const int64_t*>(rounded + width);
  auto* totals = reinterpret_cast<double*>(answers);
  for (int64_t i = 0; i < width; ++i)
    totals[i] =
        std::abs(rounded[i]) < kCancelledTotal ? static_cast<double>(wrapped[i]) : rounded[i];
  rounded_.finish(answers, answers, width);
}

}  // namespace tensor
