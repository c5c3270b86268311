#include "ops/product_reducer.h"

#include <algorithm>
#include <cstring>

#include "base/range_watch.h"

namespace tensor {
namespace {

using kernels::ScaledProducts;

// A run is multiplied as rows of this many, enough for several of the widest vectors.
constexpr int64_t kRunLanes = 32;

// A partial holds the exponents, then the significands, and then room for as many more.
ScaledProducts products_in(std::byte* partial, int64_t width) {
  return {partial + width * sizeof(int64_t), reinterpret_cast<int64_t*>(partial)};
}

}  // namespace

ProductReducer::ProductReducer(Isa isa, DType dtype)
    : Reducer({.takes = computed_as(dtype),
               .gives = computed_as(dtype),
               .rounds_to = dtype,
               .partial_size = size_of(DType::int64) + 2 * size_of(computed_as(dtype))}),
      plain_(kernels::reduce_kernels(isa, TSR_MULTIPLY, traits().takes)),
      scaled_(kernels::scaled_product_kernels(isa, traits().takes)),
      add_exponents_(kernels::binary_kernels(isa, TSR_ADD, DType::int64)[0]),
      size_(size_of(traits().takes)) {}

size_t ProductReducer::workspace_bytes(Sweep /*sweep*/, TileSize /*largest*/) const {
  return kRunLanes * traits().partial_size;
}

void ProductReducer::total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const {
  const int64_t width = leaf.width();
  const ScaledProducts products = products_in(partial, width);
  if (try_plainly(leaf, products)) return;
  if (!leaf.is_along()) {
    start(products, width);
    return scaled_.multiply(leaf.values.start, leaf.values.row_step, leaf.length(), width,
                            products);
  }
  const ScaledProducts lanes = products_in(workspace, kRunLanes);
  for (int64_t row = 0; row < width; ++row) {
    total_run(leaf.values.at(row, 0), leaf.length(), lanes);
    std::memcpy(products.significands + row * size_, lanes.significands, size_);
    products.exponents[row] = lanes.exponents[0];
  }
}

void ProductReducer::combine(std::byte* partial, std::byte* later, int64_t width) const {
  const ScaledProducts products = products_in(partial, width);
  const ScaledProducts by = products_in(later, width);
  std::byte* trial = products.significands + width * size_;
  const RangeWatch watch;
  kernels::apply_to_pair(plain_.combine, products.significands, by.significands, trial, width);
  if (watch.tripped()) return multiply(products, by, width);
  std::memcpy(products.significands, trial, width * size_);
  kernels::apply_to_pair(add_exponents_, partial, later, partial, width);
}

void ProductReducer::finish(std::byte* partial, std::byte* answers, int64_t width) const {
  scaled_.round(products_in(partial, width), width, answers);
}

// The answers alone would not show that a lane lost digits as a denormal and then grew again.
bool ProductReducer::try_plainly(const Leaf& leaf, ScaledProducts products) const {
  std::fill_n(products.exponents, leaf.width(), 0);
  const RangeWatch watch;
  leaf.total_with(plain_, products.significands);
  return !watch.tripped();
}

void ProductReducer::start(ScaledProducts products, int64_t width) const {
  std::fill_n(products.exponents, width, 0);
  visit(traits().takes, [&]<class T>(T) {
    if constexpr (std::is_floating_point_v<ComponentOf<T>>)
      std::fill_n(reinterpret_cast<T*>(products.significands), width, T{1});
  });
}

void ProductReducer::multiply(ScaledProducts products, ScaledProducts by, int64_t width) const {
  scaled_.multiply(by.significands, 0, 1, width, products);
#pragma omp simd
  for (int64_t i = 0; i < width; ++i) products.exponents[i] += by.exponents[i];
}

// Leaves the run's product in the first lane.
void ProductReducer::total_run(const std::byte* run, int64_t length, ScaledProducts lanes) const {
  const int64_t rows = length / kRunLanes;
  start(lanes, kRunLanes);
  scaled_.multiply(run, kRunLanes * size_, rows, kRunLanes, lanes);
  scaled_.multiply(run + rows * kRunLanes * size_, 0, 1, length % kRunLanes, lanes);
  for (int64_t half = kRunLanes / 2; half > 0; half /= 2)
    multiply(lanes, {lanes.significands + half * size_, lanes.exponents + half}, half);
}

}  // namespace tensor
