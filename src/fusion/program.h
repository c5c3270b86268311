#pragma once

#include <cstddef>
#include <span>

#include "base/ref.h"
#include "core/tensor.h"
#include "fusion/graph.h"
#include "fusion/plan_cache.h"
#include "runtime/context.h"
#include "runtime/owned.h"

namespace tensor {

// A parsed text. Dtypes and shapes come with each run, and no run affects another's results.
class Program : public HeapObject<Program> {
 public:
  Program(Heap& heap, const char* source, std::span<const char* const> names);

  size_t result_count() const { return graph_.results().size(); }

  // Refuses any other count.
  void require_results(size_t count) const;

  void run(Context& context, Tensors inputs, std::span<Ref<Tensor>> results) const;

  // As if all inputs were read before any result is written.
  void run_into(Context& context, Tensors inputs, Tensors results) const;

  const fusion::PlanCache& plans() const { return plans_; }

 private:
  class Run;

  fusion::Graph graph_;
  size_t planning_bytes_;
  mutable fusion::PlanCache plans_;
};

}  // namespace tensor
