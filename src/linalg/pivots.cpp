#include "linalg/pivots.h"

#include <array>

#include "base/error.h"
#include "iter/loop_nest.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

template <class T>
bool is_zero(const T& value) {
  if constexpr (kIsHalf<T>) {
    return value.widen() == 0;
  } else if constexpr (std::is_same_v<T, Bool>) {
    return value.byte == 0;
  } else {
    return value == T(0);
  }
}

// The position of the first zero, or `count`.
template <class T>
int64_t find_zero(const std::byte* start, int64_t step, int64_t count) {
  int64_t i = 0;
  while (i < count && !is_zero(*reinterpret_cast<const T*>(start + i * step))) ++i;
  return i;
}

// The vector kernel for a diagonal, if there is one.
auto quick_check(Isa isa, DType dtype, int64_t step, int64_t rows) {
  const bool applies = is_inexact(dtype) && !is_half(dtype) && step == size_of(dtype) &&
                       rows >= kernels::kChunkMultiple;
  return applies ? kernels::substitution_kernels(isa, dtype).has_zero : nullptr;
}

// What a zero on the diagonal means.
struct Fault {
  tsr_status status;
  const char* matrix;
  const char* pivot;
};

[[noreturn]] void report(const Fault& fault, Extents batch, int64_t position, int64_t row) {
  Dims index(batch);
  for (size_t axis = batch.size(); axis-- > 0; position /= batch[axis]) {
    index[axis] = position % batch[axis];
  }
  fail(fault.status, batch.empty() ? "the matrix" : concatenate("matrix ", index, " of the batch"),
       " is ", fault.matrix, ": its pivot in row ", row, " is ", fault.pivot);
}

void require_no_zero(const Context& context, const Triangles& triangles, const Fault& fault) {
  const Triangle& first = triangles.first;
  const View& batch = triangles.batch;
  if (first.unit_diagonal || first.order == 0 || batch.size() == 0) return;
  const int64_t step = first.by_diagonals().column_step;
  // One small matrix is cleared sooner than a loop over its batch is planned.
  if (batch.rank() == 0 && first.order <= kCheckedElements) {
    const auto has_zero = quick_check(context.isa(), batch.dtype, step, first.order);
    if (has_zero != nullptr && !has_zero(first.elements.start, first.order)) return;
  }
  const auto find = visit(batch.dtype, []<class T>(T) { return &find_zero<T>; });

  // What a zero stride repeats is looked at once.
  const int64_t rows = step == 0 ? 1 : first.order;
  const auto has_zero = quick_check(context.isa(), batch.dtype, step, rows);
  const Dims distinct = stored_part(batch).shape;
  const std::array<const View*, 1> operands{&batch};
  const LoopNest loops(distinct, operands);
  Cursor cursor(loops, 0);
  const int64_t count = loops.iterations();
  for (int64_t position = 0, unreported = 0; position < count; ++position) {
    for (int64_t row = 0, part = 0; row < rows; row += part) {
      // The last part is never too short for the vector kernel.
      part = rows - row < 2 * kCheckedElements ? rows - row : kCheckedElements;
      const std::byte* pivots = first.elements.start + cursor.offset(0) + row * step;
      const bool cleared = has_zero != nullptr && !has_zero(pivots, part);
      const int64_t found = cleared ? part : find(pivots, step, part);
      if (found < part) report(fault, distinct, position, row + found);
      unreported += part;
      if (unreported < kCheckedElements) continue;
      context.checkpoint(position * rows + row + part, count * rows);
      unreported = 0;
    }
    cursor.advance();
  }
}

}  // namespace

void require_nonsingular(const Context& context, const Triangles& triangles) {
  require_no_zero(context, triangles, {TSR_SINGULAR, "singular", "0"});
}

void require_positive_definite(const Context& context, const Triangles& triangles) {
  require_no_zero(context, triangles,
                  {TSR_NOT_POSITIVE_DEFINITE, "not positive definite", "not positive"});
}

}  // namespace tensor::linalg
