#pragma once

#include <cstdint>
#include <utility>

#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "runtime/owned.h"
#include "sparse/pattern.h"

namespace tensor {

// A value for each entry of a pattern. It never changes, so threads may share it.
class Sparse : public HeapObject<Sparse> {
 public:
  // Takes over `values`, which is contiguous and of shape [count].
  Sparse(const Pattern& pattern, Ref<Tensor> values)
      : pattern_(Ref<const Pattern>::share(pattern)), values_(std::move(values)) {}

  static Ref<Sparse> from_coo(Context& context, const View& indices, const View& values,
                              Extents shape);

  // Takes over row-major int64 `indices` and contiguous `values`, and checks the coordinates.
  static Ref<Sparse> adopt(Context& context, Extents shape, Ref<Tensor> indices,
                           Ref<Tensor> values);

  const Pattern& pattern() const { return *pattern_; }
  const View& values() const { return *values_; }
  DType dtype() const { return values_->dtype; }
  Extents shape() const { return pattern_->shape(); }
  int64_t count() const { return values_->shape[0]; }

  // Read-only handles, which may outlive this one.
  Ref<Tensor> share_indices() const;
  Ref<Tensor> share_values() const;

  // TSR_SHAPE_MISMATCH, unless `dense` broadcasts to this shape.
  void require_covers(const View& dense) const;

 private:
  Ref<const Pattern> pattern_;
  Ref<Tensor> values_;
};

}  // namespace tensor
