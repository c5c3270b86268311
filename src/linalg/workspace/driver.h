#pragma once

// Runs a decomposition on each matrix of a batch, and names the first that fails.
//
// A routine is a class template over the four dtypes. Its constructor takes an Arena and the
// problem, and `Outcome run(const Blas&, const BatchItem&)` does one matrix.

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <limits>

#include "core/tensor.h"
#include "kernels/linalg/small_decompositions.h"
#include "linalg/systems.h"
#include "linalg/workspace/blas.h"

namespace tensor::linalg {

enum class Outcome : uint8_t {
  done,
  not_finite,
  rhs_not_finite,
  b_not_finite,
  b_not_definite,
  not_converged,
  overflowed,
};

// The first failure in row-major order, whichever thread meets it.
class FirstFailure {
 public:
  void note(int64_t position, Outcome outcome);
  bool precedes(int64_t position) const { return first_ / kOutcomes < position; }
  void raise(Extents batch) const;

 private:
  static constexpr int64_t kOutcomes = 8;
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  std::atomic<int64_t> first_ = kNone;
};

struct Job {
  Extents batch;
  DType dtype;  // to compute in
  int64_t rows;
  int64_t columns;
  double cost;  // as a multiple of the product of a matrix with its adjoint
};

// Calls body(arena, blas, first item, end) for stretches of the batch.
using Stretch = void (*)(const void* problem, Arena arena, const Blas& blas, BatchItem& item,
                         int64_t end, FirstFailure& failure);
void run_job(Context& context, const Job& job, const Arena& needs, const void* problem,
             Stretch stretch);

// Takes all its memory first. The batch has merged no axes.
template <class Routine, class Problem>
void run_routine(Context& context, const Job& job, const Problem& problem) {
  Arena needs;
  static_cast<void>(Routine(needs, problem));
  run_job(context, job, needs, &problem,
          [](const void* erased, Arena arena, const Blas& blas, BatchItem& item, int64_t end,
             FirstFailure& failure) {
            Routine routine(arena, *static_cast<const Problem*>(erased));
            for (; item.number() < end && !failure.precedes(item.number()); item.advance())
              failure.note(item.number(), routine.run(blas, item));
          });
}

template <template <class> class Routine, class Problem>
void for_each_matrix(Context& context, const Job& job, const Problem& problem) {
  visit_computed(job.dtype, [&]<class T>(T) { run_routine<Routine<T>>(context, job, problem); });
}

// Whether the kernels with a matrix in each lane suit a batch, or else the blocked routines.
bool takes_lanes(const Context& context, const View& matrices);

// Those kernels' results, row-major and perhaps null.
struct LaneResults {
  const Tensor* left;
  const Tensor* values;
  const Tensor* right;
};

// `options` needs only the members that are the kernel's own.
void run_in_lanes(
    Context& context, const View& matrices, const LaneResults& results,
    kernels::SmallDecompositionKernels::Kernel kernels::SmallDecompositionKernels::*kernel,
    const kernels::SmallGroup& options);

// An item's matrix in x, which is [..., rows, columns].
inline Operand matrix_of(const BatchItem& item, const View& x) {
  return {matrix_at(x, item.offset(batch_axes(x, 2))), row_count(x), column_count(x), false};
}

// An item's `count` elements in a row-major result.
template <class T>
T* entry_of(const BatchItem& item, const Tensor& result, int64_t count) {
  return result.as<T>() + item.number() * count;
}

// [batch..., inner...], or null unless it is wanted.
Ref<Tensor> new_result(Context& context, bool wanted, DType dtype, Extents batch,
                       std::initializer_list<int64_t> inner);

// Refuses NaN, and gives a negative one its default.
double resolve_tolerance(double tolerance, DType dtype, const View& matrices);

}  // namespace tensor::linalg
