#pragma once

// Reductions that look for elements: any, all, count_nonzero, argmax and argmin.

#include "iter/recipe_reducer.h"
#include "kernels/locate.h"

namespace tensor {

// Whether any element is true, or whether all are.
class TruthReducer final : public RecipeReducer {
 public:
  // `step`, unless null, gives bools.
  TruthReducer(Isa isa, bool any, const TileStep* step);

  bool is_decided(const std::byte* partial, int64_t width) const override;

 private:
  bool any_;
};

class CountReducer final : public Reducer {
 public:
  CountReducer(Isa isa, DType rounds_to);

  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override;
  void combine(std::byte* partial, std::byte* later, int64_t width) const override;

 private:
  kernels::ReduceKernels kernels_;
};

// The position of the first NaN or, failing that, of the first maximum or minimum. In general a
// leaf is reduced to its extremes, which are then looked for while it is still in cache.
class PositionReducer final : public Reducer {
 public:
  PositionReducer(Isa isa, bool largest, DType dtype);

  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override;
  void combine(std::byte* partial, std::byte* later, int64_t width) const override;
  bool is_decided(const std::byte* partial, int64_t width) const override;
  void finish(std::byte* partial, std::byte* answers, int64_t width) const override;

 private:
  kernels::ReduceKernels extreme_;
  kernels::LocateKernels locate_;
  bool largest_;
};

}  // namespace tensor
