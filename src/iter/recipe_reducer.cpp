#include "iter/recipe_reducer.h"

#include <algorithm>
#include <utility>

#include "base/arithmetic.h"

namespace tensor {
namespace {

ReducerTraits traits_of(const ReduceRecipe& recipe, const TileStep* step) {
  ReducerTraits traits{recipe.accumulates, recipe.accumulates, recipe.rounds_to};
  if (step != nullptr) {
    traits.takes = step->traits().takes;
    traits.extra_nanoseconds = step->traits().nanoseconds_per_element;
  }
  traits.folds = traits.takes == recipe.accumulates;
  traits.is_exact = step == nullptr && !is_inexact(recipe.accumulates);
  return traits;
}

ReduceTile rows_of(const ReduceTile& tile, int64_t first, int64_t count) {
  ReduceTile part = tile;
  part.size.rows = count;
  part.values.start = tile.values.at(first, 0);
  part.first_row += first;
  return part;
}

// Takes each `group` rows of a packed tile as one.
ReduceTile regrouped(ReduceTile tile, int64_t group) {
  tile.size = {tile.size.rows / group, tile.size.columns * group};
  tile.values.row_step *= group;
  return tile;
}

size_t fold_bytes(int64_t row_bytes) {
  return round_up<size_t>(kFoldedRows * row_bytes, kCacheLine);
}

}  // namespace

void MapStep::apply(const ReduceTile& tile, std::byte* packed, std::byte* /*workspace*/) const {
  auto [rows, columns] = tile.size;
  if (tile.values.row_step == columns * size_of(traits().takes)) columns *= std::exchange(rows, 1);
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte* values = tile.values.at(row, 0);
    kernel_(&values, packed + row * columns * answer_size_, columns);
  }
}

RecipeReducer::RecipeReducer(Isa isa, const ReduceRecipe& recipe, const TileStep* step,
                             int64_t count)
    : Reducer(traits_of(recipe, step)),
      isa_(isa),
      recipe_(recipe),
      step_(step),
      count_(count),
      size_(size_of(recipe.accumulates)) {}

RecipeReducer::RecipeReducer(const ReducerTraits& traits, Isa isa, const ReduceRecipe& recipe,
                             int64_t count)
    : Reducer(traits),
      isa_(isa),
      recipe_(recipe),
      step_(nullptr),
      count_(count),
      size_(size_of(recipe.accumulates)) {}

// The workspace holds the folded rows, the step's own workspace, and a tile of its values.
size_t RecipeReducer::workspace_bytes(Sweep sweep, TileSize largest) const {
  const size_t folded = sweep == Sweep::folded ? fold_bytes(largest.columns * size_) : 0;
  if (step_ == nullptr) return folded;
  return folded + round_up(step_->traits().workspace_bytes, kCacheLine) +
         std::min(kStepTileBytes, largest.rows * largest.columns * size_);
}

void RecipeReducer::total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const {
  if (leaf.sweep == Sweep::folded && leaf.size.rows >= kFoldedRows) {
    fold(leaf, partial, workspace);
  } else {
    total_tile(leaf, leaf.is_along(), partial, workspace);
  }
}

void RecipeReducer::combine(std::byte* partial, std::byte* later, int64_t width) const {
  kernels::apply_to_pair(recipe_.kernels.combine, partial, later, partial, width);
}

void RecipeReducer::finish(std::byte* partial, std::byte* answers, int64_t width) const {
  if (!recipe_.averages) return;
  const DType part = component_of(recipe_.accumulates);
  const auto as_double = static_cast<double>(count_);
  const auto as_float = static_cast<float>(count_);
  const void* divisor = part == DType::float64 ? static_cast<const void*>(&as_double) : &as_float;
  kernels::apply_to_pair(kernels::binary_kernels(isa_, TSR_DIVIDE, part)[0b10], partial, divisor,
                         answers, width * size_ / size_of(part));
}

const std::byte* RecipeReducer::values_of(const ReduceTile& tile, std::byte* workspace) const {
  if (step_ == nullptr) return tile.values.start;
  std::byte* packed = workspace + round_up(step_->traits().workspace_bytes, kCacheLine);
  step_->apply(tile, packed, workspace);
  return packed;
}

void RecipeReducer::total_tile(const ReduceTile& tile, bool along, std::byte* totals,
                               std::byte* workspace) const {
  const kernels::ReduceKernel kernel = along ? recipe_.kernels.along : recipe_.kernels.across;
  const auto [rows, columns] = tile.size;
  if (step_ == nullptr)
    return kernel(tile.values.start, tile.values.row_step, rows, columns, totals);

  const int64_t row_bytes = columns * size_;
  const int64_t most = kStepTileBytes / row_bytes;
  for (int64_t first = 0; first < rows; first += most) {
    const int64_t count = std::min(most, rows - first);
    const std::byte* values = values_of(rows_of(tile, first, count), workspace);
    if (along || first == 0) {
      kernel(values, row_bytes, count, columns, totals + first * size_);
      continue;
    }
    // `across` takes rows in order, so carrying on one at a time changes no bit.
    for (int64_t row = 0; row < count; ++row) {
      kernels::apply_to_pair(recipe_.kernels.combine, totals, values + row * row_bytes, totals,
                             columns);
    }
  }
}

void RecipeReducer::fold(const Leaf& leaf, std::byte* totals, std::byte* workspace) const {
  const auto [length, width] = leaf.size;
  std::byte* folded = workspace;
  workspace += fold_bytes(width * size_);
  const auto absorb = [&](const std::byte* from, int64_t rows, std::byte* to) {
    kernels::apply_to_pair(recipe_.kernels.combine, folded, from, to, rows * width);
  };
  total_tile(regrouped(leaf, kFoldedRows), false, folded, workspace);
  if (const int64_t left = length % kFoldedRows; left != 0)
    absorb(values_of(regrouped(rows_of(leaf, length - left, left), left), workspace), left, folded);
  for (int64_t half = kFoldedRows / 2; half > 0; half /= 2)
    absorb(folded + half * width * size_, half, half == 1 ? totals : folded);
}

}  // namespace tensor
