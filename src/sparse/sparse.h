#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "runtime/owned.h"
#include "sparse/lazy.h"
#include "sparse/pattern.h"

namespace tensor {

// A value for each entry of a pattern. It never changes, so threads may share it.
class Sparse : public HeapObject<Sparse> {
 public:
  // Takes over `values`, which is contiguous and of shape [count].
  Sparse(const Pattern& pattern, Ref<Tensor> values)
      : pattern_(Ref<const Pattern>::share(pattern)), values_(std::move(values)) {}

  static Ref<Sparse> from_coo(Context& context, const View& indices, const Tensor& values,
                              Extents shape);

  // Takes over row-major int64 `indices` and contiguous `values`, and checks the coordinates.
  static Ref<Sparse> adopt(Context& context, Extents shape, Ref<Tensor> indices,
                           Ref<Tensor> values);

  // The same for indices that are yet to be written.
  static Ref<Sparse> adopt(Context& context, Extents shape, const IndexWriter& writer,
                           Ref<Tensor> values);

  // The same pattern with a copy of other values.
  Ref<Sparse> with_values(Context& context, const Tensor& values) const;

  const Pattern& pattern() const { return *pattern_; }
  const View& values() const { return *values_; }
  DType dtype() const { return values_->dtype; }
  Extents shape() const { return pattern_->shape(); }
  int64_t count() const { return values_->shape[0]; }

  // One entry for each cell, with the total of its repeats in a dtype that this one's promotes to.
  Ref<Sparse> summed(Heap& heap, Context& context, const Coalescing& coalescing, DType dtype) const;

  // The same for float32 or wider, kept for later calls. Without repeats it is this tensor.
  const Sparse& without_repeats(Context& context, DType dtype) const;

  // The values in the order of pattern().compressed(row_axis), conjugated if that is 1.
  const View& compressed_values(const Context& context, size_t row_axis) const;

  // Read-only handles, which may outlive this one.
  Ref<Tensor> share_indices() const;
  Ref<Tensor> share_values() const;

  // TSR_SHAPE_MISMATCH, unless `dense` broadcasts to this shape.
  void require_covers(const View& dense) const;
  void require_matrix() const;

 private:
  static constexpr size_t kFirstKept = index_of(DType::float32);

  // Apart from the tensor, which small operations make and release by the million.
  struct SummedForms : HeapObject<SummedForms> {
    std::array<Lazy<Sparse>, kDTypes.size() - kFirstKept> by_dtype;
  };

  Ref<const Pattern> pattern_;
  Ref<Tensor> values_;
  std::array<Lazy<Tensor>, 2> compressed_values_;
  Lazy<SummedForms> summed_;
};

void require_index_dtype(const char* name, const View& indices);

// A copy of `count` values. A number stands for all of them, and becomes `number_dtype`.
Ref<Tensor> copy_values(Context& context, const Tensor& values, int64_t count, DType number_dtype);

}  // namespace tensor
