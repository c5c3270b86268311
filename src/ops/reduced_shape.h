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

// The dtype of a sum or a product.
constexpr DType total_dtype(DType x) {
  if (is_inexact(x)) return x;
  return kind_of(x) == Kind::unsigned_integer ? DType::uint64 : DType::int64;
}

// The dtype of a mean, in which variances and norms are computed too.
constexpr DType inexact_for(DType x) { return is_inexact(x) ? x : DType::float64; }

// Writes the answer for no elements to every result.
void fill_with(Context& context, std::complex<double> answer, const View& result);

}  // namespace tensor
