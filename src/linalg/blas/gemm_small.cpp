#include "linalg/blas/gemm_small.h"

#include <array>

#include "linalg/blas/gemm_repair.h"
#include "linalg/blas/gemm_routes.h"

namespace tensor::linalg {
namespace {

using kernels::GemmForm;

// Copies of the operands whose rows a kernel cannot read where they lie.
class StackCopies {
 public:
  StackCopies(Isa isa, int64_t size) : isa_(isa), size_(size) {}

  // False if there is no room.
  bool make_rows_contiguous(Tile& tile, int64_t rows, int64_t columns) {
    if (tile.column_step == size_ || columns == 1) return true;
    const Tile copy = packed_tile(bytes_.data() + used_, columns, size_);
    used_ += rows * columns * size_;
    if (used_ > std::ssize(bytes_)) return false;
    Copier(isa_, size_)(tile, copy, rows, columns);
    tile = copy;
    return true;
  }

 private:
  // A 32 x 32 matrix of doubles, and a few vectors.
  alignas(kCacheLine) std::array<std::byte, 9 << 10> bytes_;
  Isa isa_;
  int64_t size_;
  int64_t used_ = 0;
};

[[gnu::always_inline]] inline GemmTile transposed(const GemmTile& product) {
  return {product.right.transposed(),
          product.left.transposed(),
          product.result.transposed(),
          {product.shape.columns, product.shape.rows, product.shape.depth},
          product.update};
}

// In these, `way` is `product` or its transpose.

[[gnu::noinline]] bool try_with_copies(const Context& context, DType dtype, GemmForm form,
                                       GemmTile way, const GemmTile& product) {
  const auto [rows, columns, depth] = way.shape;
  StackCopies copies(context.isa(), size_of(dtype));
  if (form == GemmForm::dot) {
    Tile vectors = way.right.transposed();
    if (!copies.make_rows_contiguous(way.left, rows, depth) ||
        !copies.make_rows_contiguous(vectors, columns, depth)) {
      return false;
    }
    way.right = vectors.transposed();
  } else if (!copies.make_rows_contiguous(way.right, depth, columns)) {
    return false;
  }
  run_small_gemm(context, dtype, form, way, product);
  return true;
}

[[gnu::always_inline]] inline bool try_as(const Context& context, DType dtype, GemmForm form,
                                          const GemmTile& way, const GemmTile& product) {
  const int64_t size = size_of(dtype);
  const bool is_ready = form == GemmForm::dot
                            ? way.left.column_step == size && way.right.row_step == size
                            : can_read_rows(way, size);
  if (!is_ready) return try_with_copies(context, dtype, form, way, product);
  run_small_gemm(context, dtype, form, way, product);
  return true;
}

// Too few terms to fill a vector are summed in turn, as in a strip, which reads any strides.
[[gnu::always_inline]] inline bool try_dots(const Context& context, DType dtype,
                                            const GemmTile& way, const GemmTile& product) {
  if (way.left.column_step != size_of(dtype) && !is_complex(dtype) &&
      way.shape.depth < kernels::gemm_kernels(context.isa(), dtype).strip.lanes) {
    return try_as(context, dtype, GemmForm::strips, transposed(way), product);
  }
  return try_as(context, dtype, GemmForm::dot, way, product);
}

}  // namespace

bool try_thin_or_strided_gemm(const Context& context, DType dtype, const GemmTile& product) {
  const int64_t size = size_of(dtype);
  const GemmShape& shape = product.shape;
  const GemmShape turned{shape.columns, shape.rows, shape.depth};
  if (axpy_pays(shape, size, product.right.column_step == size))
    return try_as(context, dtype, GemmForm::axpy, product, product);
  if (shape.columns == 1 && axpy_pays(turned, size, product.left.row_step == size))
    return try_as(context, dtype, GemmForm::axpy, transposed(product), product);
  if (dot_pays(shape, size, product.left.column_step == size))
    return try_dots(context, dtype, product, product);
  if (dot_pays(turned, size, product.right.row_step == size))
    return try_dots(context, dtype, transposed(product), product);
  return try_as(context, dtype, GemmForm::strips, product, product);
}

void repair_small_gemm(const Context& context, DType dtype, const GemmTile& product) {
  const Mover read(context.isa(), dtype, dtype);
  repair_overflow(
      context,
      {{product.left, read}, {product.right, read}, product.result, product.shape, product.update},
      dtype);
}

}  // namespace tensor::linalg
