#pragma once

#include <bitset>
#include <span>

#include "base/ref.h"
#include "core/tensor.h"
#include "fusion/expression.h"
#include "runtime/context.h"
#include "runtime/owned.h"

namespace tensor {

// A parsed expression. Dtypes and shapes come with each run, so it never changes.
class Program : public HeapObject<Program> {
 public:
  Program(Heap& heap, const char* source, std::span<const char* const> names);

  Ref<Tensor> run(Context& context, Tensors inputs) const;
  void run_into(Context& context, Tensors inputs, Tensor& result) const;

 private:
  using Views = SmallVector<View, fusion::kMostInputs>;

  // An input that the text never names becomes a scalar, and so has no say in the shape.
  Views views_of(Tensors inputs) const;
  Dims common_shape(const Views& inputs) const;

  fusion::Expression expression_;
  HeapVector<HeapString> names_;
  std::bitset<fusion::kMostInputs> used_;
};

}  // namespace tensor
