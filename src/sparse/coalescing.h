#pragma once

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/owned.h"

namespace tensor {

class Context;
class Pattern;

// The distinct cells of a pattern in row-major order, and which of them each entry lies in.
class Coalescing : public HeapObject<Coalescing> {
 public:
  // Holds nothing, and so records that there are no repeats.
  Coalescing();
  // If it merges entries, what it keeps comes from `heap`.
  Coalescing(Heap& heap, Context& context, const Pattern& pattern);
  ~Coalescing();

  bool merges_entries() const;
  const Pattern& cells() const { return *cells_; }

  // Each cell's total of the entries' values, in a dtype that theirs promotes to.
  Ref<Tensor> sums_of(Heap& heap, Context& context, const View& values, DType dtype) const;

 private:
  Ref<Tensor> order_;          // the entry in each cell, kept only if none share one
  Ref<Tensor> cell_of_entry_;  // kept only if some do
  Ref<Pattern> cells_;
};

}  // namespace tensor
