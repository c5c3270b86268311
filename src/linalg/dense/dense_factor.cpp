#include "linalg/dense/dense_factor.h"

#include "linalg/systems.h"
#include "ops/arrange/arrange.h"

namespace tensor::linalg {
namespace {

// Rows at least this long are padded, which keeps a column out of a single cache set.
constexpr int64_t kShortestPaddedRowBytes = 512;

class DenseFactor final : public Factor {
 public:
  DenseFactor(Context& context, const View& matrices, DType dtype, DenseKind kind, Norms norms)
      : Factor(context.heap(), batch_axes(matrices, 2).shape,
               stored_part(batch_axes(matrices, 2)).shape, column_count(matrices), dtype) {
    const int64_t bytes = checked_multiply(order(), size_of(dtype));
    Dims shape(held());
    shape.push_back(order());
    if (kind == DenseKind::lu) pivots_ = Tensor::empty(context.heap(), DType::int64, shape);
    shape.push_back(bytes < kShortestPaddedRowBytes ? order()
                                                    : spread_over_sets(bytes) / size_of(dtype));
    // Cholesky computes on some elements below the diagonal before it sets them.
    padded_ = (pivots_ ? Tensor::empty : Tensor::zeros)(context.heap(), dtype, shape);
    if (padded_->size() == 0) return;
    if (norms == Norms::kept) norms_ = Tensor::empty(context.heap(), DType::float64, held());
    shape[shape.size() - 1] = order();
    factorize(context, {{matrices.data, matrices.dtype, shape, matrices.strides},
                        kind,
                        {padded_->data, dtype, shape, padded_->strides},
                        pivots(),
                        this->norms()});
  }

  void substitute(Context& context, const View& rhs, const View& solution,
                  bool adjoint) const override {
    getrs(context, factors(), rhs, solution, adjoint);
  }

  TriangularFactors factors() const override {
    const Tile elements = first_matrix(*padded_);
    const View batch = batch_axes(*padded_, 2);
    return {{{elements, order(), order() - 1, static_cast<bool>(pivots_)}, false, false, batch},
            {{elements, order(), order() - 1, false}, true, false, batch},
            order() * column_count(*padded_) * size_of(dtype()),
            pivots()};
  }

  std::optional<BandForm> form() const override { return {}; }
  double* norms() const override { return norms_ ? norms_->as<double>() : nullptr; }

  Ref<Tensor> lower(Context& context) const override {
    Ref<Tensor> lower = tril(context, squares(), 0);
    if (pivots_) set_unit_diagonal(context, *lower);
    return lower;
  }

  Ref<Tensor> upper(Context& context) const override { return triu(context, squares(), 0); }

 private:
  int64_t* pivots() const { return pivots_ ? pivots_->as<int64_t>() : nullptr; }

  Layout squares() const {
    Layout squares(*padded_);
    squares.shape[squares.shape.size() - 1] = order();
    return squares;
  }

  Ref<Tensor> padded_;  // [held..., N, leading dimension]
  Ref<Tensor> pivots_;
  Ref<Tensor> norms_;
};

}  // namespace

Ref<Factor> factor_dense(Context& context, const View& matrices, DType dtype, DenseKind kind,
                         Norms norms) {
  return Factor::create<DenseFactor>(context.heap(), context, matrices, dtype, kind, norms);
}

}  // namespace tensor::linalg
