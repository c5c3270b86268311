#include "linalg/qr/condensed.h"

#include <algorithm>

#include "base/machine.h"

namespace tensor::linalg {
namespace {

// A pass is cut into parts of this many elements or more, whatever the number of threads, and
// their sums are added in order.
constexpr int64_t kElementsPerPart = 1 << 16;
constexpr int64_t kMostParts = 16;

int64_t parts_for(int64_t elements) {
  return static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::clamp<int64_t>(elements / kElementsPerPart, 1, kMostParts)));
}

// Two columns for each step. A wider panel suits gemm, but each step must correct for all of it.
int64_t panel_for(int64_t columns) { return columns <= 96 ? 16 : columns <= 384 ? 32 : 48; }

}  // namespace

template <class T>
Condenser<T>::Condenser(Arena& arena, int64_t rows, int64_t columns)
    : left_(arena.matrix<T>(rows, std::min(panel_for(columns), 2 * columns))),
      right_(arena.matrix<T>(columns, left_.columns)),
      partial_sums_(arena.matrix<T>(rows, parts_for(checked_multiply(rows, columns)) - 1)),
      taus_(arena.take<T>(columns)),
      weights_(arena.take<T>(left_.columns)),
      column_(arena.take<T>(rows)),
      row_(arena.take<T>(columns)) {}

template <class T>
void Condenser<T>::begin(const Matrix<T>& a) {
  left_.rows = a.rows;
  right_.rows = a.columns;
  panel_ = panel_for(a.columns);
  pending_ = 0;
}

template <class T>
void Condenser<T>::blank_next_pair() const {
  for (const int64_t k : {pending_, pending_ + 1}) {
    clear(left_.column(k), {0, padded<T>(left_.rows)});
    clear(right_.column(k), {0, padded<T>(right_.rows)});
  }
}

template <class T>
void Condenser<T>::end_step(const Blas& blas, const Matrix<T>& a, int64_t first_row, int64_t done,
                            bool lower) {
  if (pending_ == panel_) {
    const Range rows{first_row, padded<T>(a.rows)};
    const Range columns{done, a.columns};
    blas.multiply(a.block(rows, columns), Update::subtract, left_.block(rows, {0, pending_}),
                  adjoint(right_.block(columns, {0, pending_})), lower);
    pending_ = 0;
  }
  if (!blas.context().is_watched()) return;
  const auto cube = [](int64_t side) { return side * side * side; };
  blas.context().checkpoint(cube(a.columns) - cube(a.columns - done), cube(a.columns));
}

template <class T>
void Condenser<T>::correct(const Blas& blas, const Matrix<T>& from, Range from_rows, const T* v,
                           const Matrix<T>& to, Range to_rows, T* y) const {
  blas.columns<T>().dots(from.part(from_rows, {0, pending_}), v, weights_);
  for (int64_t k = 0; k < pending_; ++k) weights_[k] = -weights_[k];
  blas.columns<T>().combine(to.part(to_rows, {0, pending_}), weights_, y);
}

template <class T>
void Condenser<T>::correct(const Blas& blas, const Matrix<T>& from, int64_t axis,
                           const Matrix<T>& to, Range to_rows, T* y) const {
  for (int64_t k = 0; k < pending_; ++k) weights_[k] = -conjugate(from(axis, k));
  blas.columns<T>().combine(to.part(to_rows, {0, pending_}), weights_, y);
}

// Calls body(part, parts, a vector of zeros to add to), and adds all those to y.
template <class T>
template <class Body>
void Condenser<T>::sum_parts(const Blas& blas, int64_t elements, Range rows, T* y,
                             const Body& body) const {
  const int64_t parts = parts_for(elements);
  if (parts == 1) return body(0, 1, y);
  const Unreported unreported(blas.context());
  blas.for_each(parts, static_cast<double>(elements * sizeof(T)) * kNanosecondsPerByte,
                [&](Range some, const Blas&) {
                  for (int64_t part = some.begin; part < some.end; ++part) {
                    T* sums = part == 0 ? y : partial_sums_.column(part - 1);
                    if (part > 0) clear(sums, {0, padded<T>(rows.end)});
                    body(part, parts, sums);
                  }
                });
  std::fill_n(weights_, parts - 1, T(1));
  blas.columns<T>().combine(partial_sums_.part(rows, {0, parts - 1}), weights_, y);
}

template <class T>
void Condenser<T>::dots_and_combine(const Blas& blas, const kernels::Columns<T>& a, const T* v,
                                    T* dots, const T* weights, bool chained, T* y) const {
  sum_parts(blas, a.rows.size() * a.count, a.rows, y, [&](int64_t part, int64_t parts, T* sums) {
    const Range own = part_of(a.count, round_up(ceil_divide(a.count, parts), 4), part);
    if (own.size() <= 0) return;
    blas.columns<T>().dots_and_combine({a.start + own.begin * a.ld, a.ld, a.rows, own.size()}, v,
                                       dots + own.begin, weights + own.begin, chained, sums);
  });
}

// H^H A H = A - v w^H - w v^H, where w = tau A v - |tau|^2 (v^H A v) v / 2.
template <class T>
Reflectors<T> Condenser<T>::tridiagonalize(const Blas& blas, const Matrix<T>& a, double* d,
                                           double* e) {
  const auto& kernels = blas.columns<T>();
  const int64_t n = a.rows;
  begin(a);
  for (int64_t j = 0; j < n; ++j) {
    T* v = a.column(j);
    correct(blas, right_, j, left_, {j, n}, v);
    d[j] = std::real(v[j]);
    if (j + 1 == n) break;
    const Range rest{j + 1, n};
    clear(v, {0, rest.begin});
    const Reflection<T> h = Reflectors<T>::make(blas, v, rest);
    e[j] = h.beta;
    taus_[j] = h.tau;

    blank_next_pair();
    T* w = left_.column(pending_ + 1);
    if (h.tau != T(0)) {
      sum_parts(blas, rest.size() * rest.size() / 2, rest, w,
                [&](int64_t part, int64_t parts, T* sums) {
                  const auto edge = [&](int64_t index) {
                    const double share =
                        std::sqrt(static_cast<double>(parts - index) / static_cast<double>(parts));
                    return index == parts
                               ? n
                               : (n - std::llrint(share * static_cast<double>(rest.size()))) & -4;
                  };
                  kernels.hemv(a.part({edge(part), n}, {edge(part), edge(part + 1)}), v, sums);
                });
      correct(blas, right_, rest, v, left_, rest, w);
      clear(w, {0, rest.begin});
      const T weight = narrow<T>(-0.5 * squared(h.tau) * std::real(kernels.dot(v, w, rest)));
      kernels.scale(w, rest, h.tau);
      kernels.axpy(v, rest, weight, w);
      std::copy(v + rest.begin, v + n, left_.column(pending_) + rest.begin);
      std::copy(w + rest.begin, w + n, right_.column(pending_) + rest.begin);
      std::copy(v + rest.begin, v + n, right_.column(pending_ + 1) + rest.begin);
    }
    pending_ += 2;
    end_step(blas, a, j + 1, j + 1, true);
  }
  return {a.slice({0, std::max<int64_t>(n - 1, 0)}), taus_, 1};
}

// H^H A G = A - v y^H - x u^H. The row that u comes from is A^H H e_j, so one pass finds it and
// multiplies A by it, as Howell and others showed.
template <class T>
Reflectors<T> Condenser<T>::bidiagonalize(const Blas& blas, const Matrix<T>& a, double* d,
                                          double* e, const Reflectors<T>& p) {
  const auto& kernels = blas.columns<T>();
  const int64_t m = a.rows;
  const int64_t n = a.columns;
  begin(a);
  for (int64_t j = 0; j < n; ++j) {
    const Range rows{j, m};
    T* v = a.column(j);
    correct(blas, right_, j, left_, rows, v);
    clear(v, {0, j});
    const Reflection<T> h = Reflectors<T>::make(blas, v, rows);
    d[j] = h.beta;
    taus_[j] = h.tau;
    if (j + 1 == n) break;

    const Range later{j + 1, n};
    blank_next_pair();
    T* y = right_.column(pending_);
    T* u = right_.column(pending_ + 1);
    T* x = left_.column(pending_ + 1);
    std::copy(v + j, v + m, left_.column(pending_) + j);
    std::copy_n(v, padded<T>(m), column_);
    kernels.scale(column_, rows, -h.tau);
    column_[j] += 1;
    for (int64_t c = later.begin; c < n; ++c) y[c] = conjugate(a(j, c));
    correct(blas, left_, j, right_, later, y);
    correct(blas, left_, rows, column_, right_, later, u);
    dots_and_combine(blas, a.part(rows, later), column_, row_ + later.begin, u + later.begin, true,
                     x);
    for (int64_t c = later.begin; c < n; ++c) {
      u[c] += row_[c];
      y[c] -= u[c];
    }
    clear(y, {0, h.tau != T(0) ? later.begin : n});
    clear(u, {0, later.begin});
    ++pending_;

    const Reflection<T> g = Reflectors<T>::make(blas, u, later);
    e[j] = g.beta;
    if (g.tau != T(0) && squared(g.beta) >= kTinySquares<T>) {
      kernels.axpy(a.column(j + 1), rows, -g.beta, x);
      kernels.scale(x, rows, g.factor);
    } else {
      // There is no reflection, or the product with so short a row may have underflowed.
      clear(x, {0, m});
      if (g.tau != T(0)) kernels.combine(a.part(rows, later), u + later.begin, x);
    }
    correct(blas, right_, later, u, left_, rows, x);
    kernels.scale(x, rows, g.tau);
    clear(x, {0, j + 1});
    ++pending_;
    if (p.v.columns > 0) {
      std::copy_n(u, padded<T>(n), p.v.column(j));
      p.taus[j] = g.tau;
    }
    end_step(blas, a, j + 1, j + 1, false);
  }
  return {a, taus_, 0};
}

// H^H A H = A - v y^H - x v^H, where y = tau A^H v and x = tau (A - v y^H) v.
template <class T>
Reflectors<T> Condenser<T>::reduce_to_hessenberg(const Blas& blas, const Matrix<T>& a,
                                                 const Matrix<T>& vectors) {
  const auto& kernels = blas.columns<T>();
  const int64_t n = a.rows;
  begin(a);
  for (int64_t j = 0; j < n; ++j) {
    correct(blas, right_, j, left_, a.all_rows(), a.column(j));
    if (j + 1 == n) break;
    const Range rest{j + 1, n};
    blank_next_pair();
    T* v = left_.column(pending_);
    T* x = left_.column(pending_ + 1);
    T* y = right_.column(pending_);
    std::copy(&a(rest.begin, j), a.column(j) + n, v + rest.begin);
    const Reflection<T> h = Reflectors<T>::make(blas, v, rest);
    clear(a.column(j), rest);
    a(rest.begin, j) = h.beta;
    taus_[j] = h.tau;
    std::copy_n(v, padded<T>(n), vectors.column(j));
    std::copy_n(v, n, right_.column(pending_ + 1));

    if (h.tau != T(0)) {
      dots_and_combine(blas, a.part(a.all_rows(), rest), v, y + rest.begin, v + rest.begin, false,
                       x);
      correct(blas, left_, rest, v, right_, rest, y);
      clear(y, {0, rest.begin});
      kernels.scale(y, rest, h.tau);
    }
    ++pending_;
    if (h.tau != T(0)) {
      correct(blas, right_, rest, v, left_, a.all_rows(), x);
      kernels.scale(x, a.all_rows(), h.tau);
    }
    ++pending_;
    end_step(blas, a, 0, j + 1, false);
  }
  return {vectors.corner(n, std::max<int64_t>(n - 1, 0)), taus_, 1};
}

#define INSTANTIATE(T) template class Condenser<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
