#pragma once

// Tensors as batches of matrices.

#include <tensor.h>

#include <cstddef>
#include <cstdint>

#include "base/error.h"
#include "core/layout.h"
#include "iter/batch.h"
#include "iter/mover.h"

namespace tensor::linalg {

inline int64_t row_count(const View& x) { return x.shape[x.rank() - 2]; }
inline int64_t column_count(const View& x) { return x.shape.back(); }

// The bytes between neighbours along one of the last axes, where 1 is the very last.
inline int64_t step_from_end(const View& x, size_t place) {
  return broadcast_stride(x, x.rank() - place, x.rank()) * x.element_size();
}

inline Tile first_matrix(const View& x) {
  return {x.data, step_from_end(x, 2), step_from_end(x, 1)};
}

// The matrix of a batch that lies `offset` bytes after the first.
inline Tile matrix_at(const View& x, int64_t offset) {
  return {x.data + offset, step_from_end(x, 2), step_from_end(x, 1)};
}

inline void require_rank(const View& x, size_t least, const char* name, const char* form) {
  if (x.rank() < least) fail(TSR_SHAPE_MISMATCH, name, " must be ", form, ", not ", x.shape);
}

inline void require_matrices(const View& x, const char* name) {
  require_rank(x, 2, name, "[..., M, N]");
}

inline void require_squares(const View& x, const char* name) {
  if (x.rank() < 2 || row_count(x) != column_count(x))
    fail(TSR_SHAPE_MISMATCH, name, " must be square, [..., N, N], not ", x.shape);
}

// The shape that two tensors' batch axes broadcast to. The error shows the whole tensors.
struct Batched {
  const char* name;
  const View& tensor;
  size_t inner_axes;
};

inline Dims broadcast_batches(const Batched& a, const Batched& b) {
  const Extents first = batch_axes(a.tensor, a.inner_axes).shape;
  const Extents second = batch_axes(b.tensor, b.inner_axes).shape;
  for (auto i = first.rbegin(), j = second.rbegin(); i != first.rend() && j != second.rend();
       ++i, ++j) {
    if (*i == *j || *i == 1 || *j == 1) continue;
    fail(TSR_SHAPE_MISMATCH, "the batch axes of ", a.name, " ", a.tensor.shape, " and ", b.name,
         " ", b.tensor.shape, " do not broadcast: lengths ", *i, " and ", *j,
         " differ and neither is 1");
  }
  return broadcast_shapes(first, second);
}

// Which end of its row a packed diagonal that is shorter than the row keeps to.
struct Alignment {
  explicit Alignment(tsr_align align)
      : super_right(align == TSR_ALIGN_RIGHT_LEFT || align == TSR_ALIGN_RIGHT_RIGHT),
        sub_right(align == TSR_ALIGN_LEFT_RIGHT || align == TSR_ALIGN_RIGHT_RIGHT) {
    if (align < TSR_ALIGN_LEFT_RIGHT || align > TSR_ALIGN_RIGHT_RIGHT) {
      fail(TSR_INVALID_ARGUMENT, "unknown alignment ", align,
           "; name a layout, such as TSR_BANDS_BY_ROW or TSR_BANDS_BY_COLUMN");
    }
  }

  bool super_right;
  bool sub_right;
};

}  // namespace tensor::linalg
