#include "linalg/dense/dense_factor.h"

#include "linalg/systems.h"
#include "ops/arrange/arrange.h"

namespace tensor::linalg {
namespace {

// Rows at least this long are padded, which keeps a column out of a single cache set.
constexpr int64_t kShortestPaddedRowBytes = 512;

int64_t leading_dimension(int64_t order, DType dtype) {
  const int64_t bytes = checked_multiply(order, size_of(dtype));
  return bytes < kShortestPaddedRowBytes ? order : spread_over_sets(bytes) / size_of(dtype);
}

}  // namespace

DenseFactor::DenseFactor(Heap& heap, const View& matrices, DType dtype, DenseKind kind, Norms norms)
    : Factor(heap, batch_axes(matrices, 2).shape, stored_part(batch_axes(matrices, 2)).shape,
             column_count(matrices), dtype),
      kind_(kind),
      keeps_(norms),
      ld_(leading_dimension(order(), dtype)) {}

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

void DenseFactor::substitute(Context& context, const View& rhs, const View& solution,
                             bool adjoint) const {
  getrs(context, factors(), rhs, solution, adjoint);
}

TriangularFactors DenseFactor::factors() const {
  const int64_t size = size_of(dtype());
  const Tile elements{elements_, ld_ * size, size};
  const View batch{elements_, dtype(), held(), {batch_strides_, held().size()}};
  return {{{elements, order(), order() - 1, kind_ == DenseKind::lu}, false, false, batch},
          {{elements, order(), order() - 1, false}, true, false, batch},
          order() * ld_ * size,
          pivots_};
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

Ref<Factor> factor_dense(Context& context, const View& matrices, DType dtype, DenseKind kind,
                         Norms norms) {
  Ref<Factor> factor =
      Factor::create<DenseFactor>(context.heap(), context.heap(), matrices, dtype, kind, norms);
  static_cast<DenseFactor&>(*factor).compute_to_keep(context, matrices);
  return factor;
}

}  // namespace tensor::linalg
