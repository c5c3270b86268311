#include "linalg/eigh/heevd.h"

#include <algorithm>

namespace tensor::linalg {

// Divide and conquer works in the vectors' memory, so that has room for all.
template <class T>
Stevd<T>::Stevd(Arena& arena, const Selection& selection)
    : diagonals(arena.matrix<double>(selection.order, 2)),
      values(arena.take<double>(selection.wanted.size())),
      vectors(arena.matrix<T>(selection.order, !selection.has_vectors ? 0
                                               : selection.bisects    ? selection.wanted.size()
                                                                      : selection.order)),
      selection_(selection) {
  vectors.columns = std::min(vectors.columns, selection.wanted.size());
  if (!selection.bisects) {
    all_.emplace(arena, Spectrum::eigenvalues, selection.order,
                 selection.has_vectors ? Vectors::right : Vectors::none);
  } else if (selection.has_vectors) {
    few_.emplace(arena, selection.order, 1, vectors.columns);
  }
}

template <class T>
bool Stevd<T>::run(const Blas& blas) {
  const Range wanted = selection_.wanted;
  if (all_) {
    double* d = diagonals.column(0);
    all_->run(blas, d, diagonals.column(1), selection_.has_vectors ? Vectors::right : Vectors::none,
              reinterpret_cast<ComponentOf<T>*>(vectors.data));
    for (int64_t k = 0; k < wanted.size(); ++k) values[k] = d[all_->ascending(wanted.begin + k)];
    all_->gather(blas, all_->right, wanted.begin, 1, vectors);
    return true;
  }
  Phases phases(blas.context(), few_ ? 2 : 1);
  phases.next(1);
  stebz(blas, diagonals, wanted, values);
  if (!few_) return true;
  phases.next(1);
  if (!few_->run(blas.context(), diagonals, values)) return false;
  blas.load(few_->vectors, DType::float64, vectors);
  return true;
}

template <class T>
Heevd<T>::Heevd(Arena& arena, const Selection& selection)
    : matrix(arena.matrix<T>(selection.order, selection.order)),
      tridiagonal(arena, selection),
      condenser_(arena, selection.order, selection.order) {
  Reflectors<T>::reserve(arena, selection.order, tridiagonal.vectors.columns);
}

template <class T>
bool Heevd<T>::run(const Blas& blas) {
  const Matrix<T>& vectors = tridiagonal.vectors;
  const double share = static_cast<double>(vectors.columns) / static_cast<double>(matrix.rows);
  Phases phases(blas.context(), 1.15 + 1.6 * share);
  phases.next(1);
  const Reflectors<T> q = condenser_.tridiagonalize(blas, matrix, tridiagonal.diagonals.column(0),
                                                    tridiagonal.diagonals.column(1));
  phases.next(0.15 + 0.6 * share);
  if (!tridiagonal.run(blas)) return false;
  phases.next(share);
  q.apply(blas, vectors, false);
  return true;
}

#define INSTANTIATE(T)     \
  template class Stevd<T>; \
  template class Heevd<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
