#pragma once

#include <tensor.h>

#include <array>
#include <cstdint>

#include "core/overlap.h"
#include "linalg/banded/bands.h"
#include "linalg/systems.h"

namespace tensor::linalg {

// The matrices of a product or a solve, checked, with the tensors that they came in.
class BandedOperand {
 public:
  BandedOperand(const View& bands, tsr_align align, int64_t below, uint32_t flags)
      : BandedOperand(Bands::packed(bands, align, below), flags) {
    tensors_.push_back({"bands", &bands, 2});
  }

  BandedOperand(const View& lower, const View& main, const View& upper, uint32_t flags)
      : BandedOperand(Bands::tridiagonal(lower, main, upper), flags) {
    tensors_ = {{"diagonal", &main, 1}, {"lower", &lower, 1}, {"upper", &upper, 1}};
    for (size_t i = 0; i < tensors_.size(); ++i) {
      broadcast_batches(tensors_[i], tensors_[(i + 1) % tensors_.size()]);
    }
  }

  // Already the adjoint, if that was asked for.
  const Bands& bands() const { return bands_; }

  DType dtype() const {
    DType common = DType::boolean;
    for (const Given& given : tensors_) common = promote(common, given.tensor->dtype);
    return common;
  }

  Dims result_shape(const char* name, const View& operand) const {
    Dims shape;
    for (const Given& given : tensors_) {
      shape = broadcast_shapes(shape, applied_shape(given, bands_.order, name, operand));
    }
    return shape;
  }

  bool may_overlap(const View& result) const {
    return std::ranges::any_of(
        tensors_, [&](const Given& given) { return tensor::may_overlap(*given.tensor, result); });
  }

 private:
  struct Given {
    const char* name;
    const View* tensor;
    size_t inner_axes;

    operator Batched() const { return {name, *tensor, inner_axes}; }
  };

  BandedOperand(const Bands& bands, uint32_t flags)
      : bands_((flags & TSR_ADJOINT) != 0 ? bands.adjoint() : bands) {
    require_known_flags(flags, TSR_ADJOINT);
  }

  Bands bands_;
  SmallVector<Given, 3> tensors_;
};

}  // namespace tensor::linalg
