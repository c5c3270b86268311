#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/layout.h"
#include "iter/tiling.h"
#include "runtime/context.h"

namespace tensor {

// One contiguous lane of each operand or, for short lanes, a row-major matrix with one a column.
struct SortLanes {
  const std::byte* input;
  std::byte* values;  // null unless wanted, as are the indices
  int64_t* indices;
  std::byte* work;
  Context* threads;  // null if they are all busy with other lanes
};

// Brings the lanes along one axis to a sort, and takes its answers to the results.
class SortPlan {
 public:
  // The results have the shape of x but for their length along the axis. None is empty, and one may
  // be null. All three must outlive the plan.
  SortPlan(Context& context, const View& x, size_t axis, const View* values, const View* indices);

  // How many lanes come side by side: 1, or a power of two that kColumnGroup divides.
  int64_t columns() const { return columns_; }

  // Calls body(SortLanes), which must not throw, until all are done.
  template <class Body>
  void run(int64_t work_bytes, const Body& body) const {
    run_erased(work_bytes, &body, [](const void* erased, const SortLanes& lanes) {
      (*static_cast<const Body*>(erased))(lanes);
    });
  }

 private:
  static constexpr int64_t kInPlace = -1;
  static constexpr size_t kOperands = 3;  // the input, the values and the indices

  using ErasedBody = void (*)(const void* body, const SortLanes& lanes);
  void run_erased(int64_t work_bytes, const void* body, ErasedBody call) const;
  void run_batches(Range batches, std::byte* memory, Context* threads, const void* body,
                   ErasedBody call) const;
  Tile packed(size_t operand, std::byte* memory) const;

  Context& context_;
  size_t axis_;
  std::array<const View*, kOperands> operands_;
  std::array<int64_t, kOperands> buffers_;  // offsets in a worker's memory, or kInPlace
  Tiling batches_;                          // with a row for each lane
  int64_t columns_ = 1;
  int64_t buffer_bytes_ = 0;
};

}  // namespace tensor
