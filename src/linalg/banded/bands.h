#pragma once

#include <tensor.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/ref.h"
#include "core/tensor.h"
#include "iter/batch.h"
#include "iter/mover.h"
#include "runtime/context.h"

namespace tensor::linalg {

// Square matrices that are zero away from their diagonal, wherever the rest of them is stored. The
// offset of element [i, j] is i - j.
struct Bands {
  // Diagonals in which an element's address is linear in its offset and its column.
  struct Part {
    Tile diagonals;  // [offset, j]; addresses outside the part mean nothing
    View batch;      // the batch axes alone, with the elements' dtype
    bool conjugated = false;
    bool real_only = false;

    Mover mover(Isa isa, DType to) const {
      return {isa, real_only ? component_of(batch.dtype) : batch.dtype, to, conjugated};
    }
  };
  enum PartName : uint8_t { kUpper, kMain, kLower };

  // These check their arguments.
  static Bands packed(const View& bands, tsr_align align, int64_t below);
  static Bands dense(const View& matrix, int64_t below, int64_t above);
  static Bands tridiagonal(const View& lower, const View& main, const View& upper);

  Range offsets(size_t part) const {
    if (part == kMain) return {0, 1};
    return part == kUpper ? Range{-above, 0} : Range{1, below + 1};
  }
  int64_t count() const { return above + 1 + below; }

  // Calls visit(row, address) for each element in column j of the first matrix.
  template <class Visit>
  void walk_column(int64_t j, const Visit& visit) const {
    for (size_t part = 0; part < parts.size(); ++part) {
      const Range own = offsets(part);
      for (int64_t offset = std::max(own.begin, -j); offset < std::min(own.end, order - j);
           ++offset) {
        visit(j + offset, parts[part].diagonals.at(offset, j));
      }
    }
  }

  // The shape that the parts' batch axes broadcast to, with 1 where all only repeat themselves.
  Dims distinct_batch() const;

  Bands transposed() const;
  Bands adjoint() const;

  // The Hermitian matrices that one triangle describes. As in LAPACK, the imaginary parts of their
  // diagonals are ignored.
  Bands hermitian(bool from_upper) const;

  // The first matrix of an item, alone. Here and below, its batch must have merged no axes.
  Bands entry(const BatchItem& item) const;

  // Whether every diagonal is contiguous, and holds values of `dtype` as they are.
  bool has_plain_runs(DType dtype) const;

  int64_t order;
  int64_t below;  // both less than the order, or 0
  int64_t above;
  std::array<Part, 3> parts;
};

// Copies bands to scratch, in the dtype that is computed in. It never touches their padding.
class BandPacker {
 public:
  BandPacker(Isa isa, const Bands& bands, DType dtype);

  // Element [offset, j] goes to [offset, j - columns.begin] of `to`, which for an interleaved item
  // is a run with a value for each lane. Places outside the matrix are left as they are.
  void pack(const BatchItem& item, Range columns, const Tile& to) const {
    for (size_t part = 0; part < movers_.size(); ++part) pack_part(part, item, columns, to);
  }
  void pack_part(size_t part, const BatchItem& item, Range columns, const Tile& to) const;

 private:
  const Bands& bands_;
  int64_t size_;
  std::array<Mover, 3> movers_;
};

// New row-major bands, [batch..., above + 1 + below, N], and zeros where `from` has nothing.
Ref<Tensor> pack_bands(Context& context, const Bands& from, Extents batch, DType dtype,
                       tsr_align align, int64_t below, int64_t above);

// New row-major matrices, [batch..., N, N].
Ref<Tensor> unpack_bands(Context& context, const Bands& from, Extents batch, DType dtype);

Ref<Tensor> banded_from_dense(Context& context, const View& matrix, tsr_align align, int64_t below,
                              int64_t above);
Ref<Tensor> banded_to_dense(Context& context, const View& bands, tsr_align align, int64_t below);

}  // namespace tensor::linalg
