#pragma once

#include "iter/reducer.h"
#include "kernels/reduce.h"
#include "kernels/scaled_product.h"

namespace tensor {

// Products of floats that overflow or underflow only when the answer does. Lanes and leaves group
// the factors, and a group can leave the range where the whole does not: [2, 0.5, 2, 0.5, ...].
class ProductReducer final : public Reducer {
 public:
  ProductReducer(Isa isa, DType dtype);

  size_t workspace_bytes(Sweep sweep, TileSize largest) const override;
  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override;
  void combine(std::byte* partial, std::byte* later, int64_t width) const override;
  void finish(std::byte* partial, std::byte* answers, int64_t width) const override;

 private:
  bool try_plainly(const Leaf& leaf, kernels::ScaledProducts products) const;
  void start(kernels::ScaledProducts products, int64_t width) const;
  void multiply(kernels::ScaledProducts products, kernels::ScaledProducts by, int64_t width) const;
  void total_run(const std::byte* run, int64_t length, kernels::ScaledProducts lanes) const;

  kernels::ReduceKernels plain_;
  kernels::ScaledProductKernels scaled_;
  kernels::MapKernel add_exponents_;
  int64_t size_;
};

}  // namespace tensor
