#include "linalg/dense/dense_factor.h"

#include "linalg/dense/small.h"
#include "linalg/systems.h"
#include "ops/arrange/arrange.h"

namespace tensor::linalg {
namespace {

// Rows at least this long are padded, which keeps a column out of a single cache set.
constexpr int64_t kShortestPaddedRowBytes = 512;

int64_t leading_dimension(const View& matrices, DType dtype) {
  const int64_t order = column_count(matrices);
  if (is_small(matrices)) return kernels::small_ld(order);
  const int64_t bytes = checked_multiply(order, size_of(dtype));
  return bytes < kShortestPaddedRowBytes ? order : spread_over_sets(bytes) / size_of(dtype);
}

}  // namespace

DenseFactor::DenseFactor(Heap& heap, const View& matrices, DType dtype, DenseKind kind, Norms norms)
    : SquareFactor(heap, batch_axes(matrices, 2).shape, stored_part(batch_axes(matrices, 2)).shape,
                   column_count(matrices), dtype),
      kind_(kind),
      keeps_(norms),
      ld_(leading_dimension(matrices, dtype)) {}

// Before the elements come the batch's strides, and a norm and pivots for each matrix.
size_t DenseFactor::bytes() const {
  Dims shape(held());
  shape.append(Dims{order(), ld_});
  const int64_t elements = checked_byte_count(dtype(), shape);
  const int64_t each = (keeps_ == Norms::kept ? 1 : 0) + (kind_ == DenseKind::lu ? order() : 0);
  const int64_t words = std::ssize(held()) + stored_count() * each;
  return checked_add(checked_add(elements, checked_multiply(words, sizeof(int64_t))), kCacheLine);
}

void DenseFactor::place(std::byte* memory) {
  batch_strides_ = reinterpret_cast<int64_t*>(memory);
  int64_t stride = order() * ld_;
  for (size_t axis = held().size(); axis-- > 0; stride *= std::max<int64_t>(held()[axis], 1)) {
    batch_strides_[axis] = stride;
  }
  const int64_t count = stored_count();
  int64_t* next = batch_strides_ + held().size();
  if (keeps_ == Norms::kept && count > 0) {
    norms_ = reinterpret_cast<double*>(std::exchange(next, next + count));
  }
  if (kind_ == DenseKind::lu) pivots_ = std::exchange(next, next + count * order());
  elements_ = align_to_cache_line(reinterpret_cast<std::byte*>(next));
}

void DenseFactor::compute(Context& context, const View& matrices, std::byte* memory) {
  place(memory);
  if (stored_count() == 0) return;
  const Layout stored = squares();
  factorize(context, {{matrices.data, matrices.dtype, stored.shape, matrices.strides},
                      kind_,
                      stored,
                      pivots_,
                      norms_});
}

void DenseFactor::compute_to_keep(Context& context, const View& matrices) {
  // Cholesky computes on some elements below the diagonal before it sets them.
  memory_ = (kind_ == DenseKind::lu ? Tensor::empty : Tensor::zeros)(
      context.heap(), DType::int64, Dims{ceil_divide(static_cast<int64_t>(bytes()), int64_t{8})});
  compute(context, matrices, memory_->data);
}

bool DenseFactor::try_small(const Context& context, const View& matrices, uint32_t flags,
                            std::byte* memory) {
  if (!is_small(matrices) || matrices.dtype != dtype()) return false;
  place(memory);
  is_small_ =
      try_small_factoring(context, matrices, kind_, flags, {elements_, order(), pivots_}, norms_);
  if (is_small_) vouch();
  return is_small_;
}

bool DenseFactor::try_small_solve(Context& context, const View& rhs, const View& result,
                                  bool adjoint) const {
  return is_small_ && is_small_side(rhs, dtype(), order()) &&
         try_small_getrs(context, {elements_, order(), pivots_}, rhs, result, adjoint);
}

void DenseFactor::substitute(Context& context, const View& rhs, const View& solution,
                             bool adjoint) const {
  getrs(context, factors(), rhs, solution, adjoint);
}

TriangularFactors DenseFactor::factors() const {
  return dense_triangles({elements_, dtype(), held(), {batch_strides_, held().size()}}, order(),
                         ld_, kind_, pivots_);
}

Ref<Tensor> DenseFactor::lower(Context& context) const {
  Ref<Tensor> lower = tril(context, squares(), 0);
  if (kind_ == DenseKind::lu) set_unit_diagonal(context, *lower);
  return lower;
}

Ref<Tensor> DenseFactor::upper(Context& context) const { return triu(context, squares(), 0); }

Layout DenseFactor::squares() const {
  Layout squares(View{elements_, dtype(), held(), {batch_strides_, held().size()}});
  squares.add_axis(order(), ld_);
  squares.add_axis(order(), 1);
  return squares;
}

Bands read_by(DenseKind kind, const View& matrices) {
  const Bands whole = Bands::dense(matrices, row_count(matrices), row_count(matrices));
  return kind == DenseKind::lu ? whole : whole.hermitian(kind == DenseKind::cholesky_of_upper);
}

TriangularFactors dense_triangles(const View& batch, int64_t order, int64_t ld, DenseKind kind,
                                  const int64_t* pivots) {
  const Tile elements = packed_tile(batch.data, ld, batch.element_size());
  return {{{elements, order, order - 1, kind == DenseKind::lu}, false, false, batch},
          {{elements, order, order - 1, false}, true, false, batch},
          order * elements.row_step,
          pivots};
}

Ref<SquareFactor> try_small_factor(const Context& context, const View& matrix, DenseKind kind,
                                   uint32_t flags) {
  if (!is_small(matrix)) return {};
  const int64_t order = column_count(matrix);
  const size_t room = (1 + order) * sizeof(int64_t) + kCacheLine +
                      order * kernels::small_ld(order) * matrix.element_size();
  Ref<DenseFactor> made = Factor::create_with_room<DenseFactor>(
      context.heap(), room, context.heap(), matrix, matrix.dtype, kind, Norms::kept);
  if (!made->try_small(context, matrix, flags, reinterpret_cast<std::byte*>(made.get() + 1)))
    return {};
  return made;
}

Ref<SquareFactor> factor_dense(Context& context, const View& matrices, DType dtype, DenseKind kind,
                               Norms norms) {
  Ref<DenseFactor> factor =
      Factor::create<DenseFactor>(context.heap(), context.heap(), matrices, dtype, kind, norms);
  factor->compute_to_keep(context, matrices);
  return factor;
}

}  // namespace tensor::linalg
