#pragma once

#include <complex>
#include <cstdint>

#include "core/layout.h"
#include "runtime/context.h"

namespace tensor {

// The checked axes and flags of a reduction, and the shape of its result.
class ReducedShape {
 public:
  ReducedShape(const View& x, AxisList axes, uint32_t flags);

  AxisSet axes() const { return axes_; }
  Extents shape() const { return shape_; }

  // How many elements lie behind each result.
  int64_t count() const { return count_; }

  // For reductions that have no identity; `what` names the answer.
  void require_elements(const char* what) const;

  // A result as the planner takes it, with the reduced axes at length 1.
  Layout with_reduced_axes(const View& result) const;

 private:
  Extents input_;
  AxisSet axes_;
  bool keeps_axes_;
  int64_t count_ = 1;
  Dims shape_;
};

// Writes the answer for no elements to every result.
void fill_with(Context& context, std::complex<double> answer, const View& result);

}  // namespace tensor
