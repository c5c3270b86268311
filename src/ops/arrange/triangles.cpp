#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/machine.h"
#include "iter/transfer.h"
#include "ops/arrange/arrange.h"

namespace tensor {
namespace {

// Shorter rows are better copied all at once, zeros' places included, than each by a call.
constexpr int64_t kLongRowBytes = 256;

enum class Half : bool { lower, upper };

Ref<Tensor> triangle(Context& context, const View& x, int64_t k, Half half) {
  if (x.rank() < 2) fail(TSR_SHAPE_MISMATCH, "needs two axes or more, but the shape is ", x.shape);
  Ref<Tensor> result = Tensor::empty(context.heap(), x.dtype, x.shape);
  if (x.size() == 0) return result;
  const int64_t rows = x.shape[x.rank() - 2];
  const int64_t columns = x.shape.back();
  const int64_t size = x.element_size();
  const int64_t row_bytes = columns * size;
  // The column at which row 0 passes from the lower part to the upper.
  const int64_t first_edge = std::clamp(k, -rows, columns) + (half == Half::lower ? 1 : 0);

  const bool copies_rows = x.is_contiguous() && row_bytes >= kLongRowBytes;
  if (!copies_rows) {
    const Unreported copying(context);
    transfer(context, x, *result);
  }
  const double nanoseconds = static_cast<double>(x.size() * size) * kNanosecondsPerByte;
  context.parallel_for(
      context.split(x.size() / columns, nanoseconds), [&](Range all, int /*worker*/) {
        int64_t row = all.begin % rows;
        for (int64_t at = all.begin * row_bytes; at < all.end * row_bytes; at += row_bytes) {
          const int64_t edge = at + std::clamp<int64_t>(first_edge + row, 0, columns) * size;
          Range kept{at, edge};
          Range cleared{edge, at + row_bytes};
          if (half == Half::upper) std::swap(kept, cleared);
          if (copies_rows) std::memcpy(result->data + kept.begin, x.data + kept.begin, kept.size());
          if (cleared.size() > 0) std::memset(result->data + cleared.begin, 0, cleared.size());
          if (++row == rows) row = 0;
        }
      });
  return result;
}

}  // namespace

Ref<Tensor> tril(Context& context, const View& x, int64_t k) {
  return triangle(context, x, k, Half::lower);
}

Ref<Tensor> triu(Context& context, const View& x, int64_t k) {
  return triangle(context, x, k, Half::upper);
}

}  // namespace tensor
