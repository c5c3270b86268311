#include "linalg/svd/gesdd.h"

#include <algorithm>

#include "linalg/workspace/auxiliary.h"

namespace tensor::linalg {
namespace {

int64_t longer_side(const SvdShape& shape) { return std::max(shape.rows, shape.columns); }

Vectors vectors_for(const SvdShape& shape) {
  if (shape.rows < shape.columns ? shape.wants_v : shape.wants_u) return Vectors::both;
  return shape.wants_u || shape.wants_v ? Vectors::right : Vectors::none;
}

// The choice ignores which vectors are wanted, so that the values do too.
template <class T>
std::optional<Tsqr<T>> qr_if_tall(Arena& arena, int64_t rows, int64_t columns) {
  if (rows - columns < columns * 2 / 3) return {};
  return Tsqr<T>(arena, rows, columns);
}

}  // namespace

template <class T>
Gesdd<T>::Gesdd(Arena& arena, const SvdShape& shape)
    : values(arena.take<double>(std::min(shape.rows, shape.columns))),
      is_wide_(shape.rows < shape.columns),
      order_(std::min(shape.rows, shape.columns)),
      most_(vectors_for(shape)),
      longer_(arena.matrix<T>(longer_side(shape), most_ != Vectors::both ? 0
                                                  : shape.full           ? longer_side(shape)
                                                                         : order_)),
      shorter_(arena.matrix<T>(order_, most_ != Vectors::none ? order_ : 0)),
      qr_(qr_if_tall<T>(arena, longer_.rows, order_)),
      a_(qr_ ? qr_->r() : arena.matrix<T>(longer_.rows, order_)),
      p_{arena.matrix<T>(order_, std::max<int64_t>(shorter_.columns - 1, 0)), arena.take<T>(order_),
         1},
      bidiagonal_(arena.matrix<double>(order_, 2)),
      condenser_(arena, a_.rows, order_),
      solver_(arena, Spectrum::singular_values, order_, most_) {
  if (qr_) qr_room_ = qr_->reserve(arena, longer_.columns);
  Reflectors<T>::reserve(arena, order_, std::max(longer_.columns, shorter_.columns));
}

template <class T>
bool Gesdd<T>::load(const Blas& blas, const Operand& matrix, DType dtype) {
  if (!qr_) {
    blas.load(matrix, dtype, a_);
    const std::optional<int> size = Auxiliary<T>::normalize(blas, a_);
    exponent = size.value_or(0);
    return size.has_value();
  }
  if (!qr_->load(blas, matrix, dtype)) return false;
  qr_->factor(blas, false);
  exponent = std::numeric_limits<int>::min();
  for (int64_t j = 0; j < order_; ++j) exponent = std::max(exponent, qr_->exponent(j));
  for (int64_t j = 0; j < order_; ++j)
    Auxiliary<T>::scale(blas, a_.slice({j, j + 1}), shifted(1.0, qr_->exponent(j) - exponent));
  return true;
}

// A phase's weight is about its time, in products of two squares of the shorter side.
template <class T>
bool Gesdd<T>::run(const Blas& blas, const Operand& matrix, DType dtype, bool with_vectors) {
  const Vectors wanted = with_vectors ? most_ : Vectors::none;
  const double sides = wanted == Vectors::both ? 2 : wanted == Vectors::right ? 1 : 0;
  const double tall = qr_ ? static_cast<double>(longer_.rows) / static_cast<double>(order_ + 1) : 0;
  Phases phases(blas.context(), tall * (wanted == Vectors::both ? 3 : 1) + 2.2 + 1.5 * sides);
  phases.next(tall);
  if (!load(blas, is_wide_ ? adjoint(matrix) : matrix, dtype)) return false;

  phases.next(2);
  double* d = bidiagonal_.column(0);
  const Reflectors<T> q = condenser_.bidiagonalize(blas, a_, d, bidiagonal_.column(1), p_);
  phases.next(0.2 + 0.5 * sides);
  solver_.run(blas, d, bidiagonal_.column(1), wanted,
              reinterpret_cast<ComponentOf<T>*>(shorter_.data));
  for (int64_t k = 0; k < order_; ++k) values[k] = d[solver_.ascending(order_ - 1 - k)];
  if (wanted == Vectors::none) return true;

  phases.next(1);
  solver_.gather(blas, solver_.right, order_ - 1, -1, shorter_);
  p_.apply(blas, shorter_, false);
  if (wanted == Vectors::right) {
    Auxiliary<T>::fix_signs(blas, shorter_);
    return true;
  }

  phases.next(1);
  const Matrix<T> others = longer_.slice({order_, longer_.columns});
  solver_.gather(blas, solver_.left, order_ - 1, -1, longer_.slice({0, order_}));
  blas.clear(others);
  for (int64_t j = order_; j < longer_.columns; ++j) longer_(j, j) = 1;
  blas.for_each_column(order_, 4 * order_ * sizeof(T), [&](Range some, const Blas&) {
    for (int64_t j = some.begin; j < some.end; ++j) {
      const T phase = Auxiliary<T>::fix_sign(blas, shorter_.column(j), order_);
      if (phase != T(1)) blas.columns<T>().scale(longer_.column(j), {0, order_}, phase);
    }
  });
  q.apply(blas, qr_ ? longer_.corner(order_, order_) : longer_, false);
  phases.next(2 * tall);
  if (qr_) qr_->apply(blas, longer_, qr_room_, false);
  Auxiliary<T>::fix_signs(blas, others);
  return true;
}

template <class T>
int64_t Gesdd<T>::rank(double tolerance) const {
  return std::count_if(values, values + order_,
                       [&](double value) { return value > tolerance * values[0]; });
}

#define INSTANTIATE(T) template class Gesdd<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
