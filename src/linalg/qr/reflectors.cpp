#include "linalg/qr/reflectors.h"

#include <algorithm>

#include "base/machine.h"
#include "linalg/route.h"

namespace tensor::linalg {
namespace {

// Products gain once there is this much to share the cost of their triangular factor.
template <class T>
constexpr int64_t kFewestBlockedColumns = kIsComplex<T> ? 320 : 160;
constexpr int64_t kFewestBlockedRows = 128;
constexpr int64_t kFewestBlockedReflectors = 16;

// Otherwise, all of a block's reflectors pass over this much while it is in the cache.
constexpr int64_t kReflectedBytes = kL1Bytes / 2;

// What larfb works in.
template <class T>
struct BlockSpace {
  BlockSpace(Arena& arena, int64_t count, int64_t columns)
      : gram(arena.matrix<T>(count, count)),
        triangle(arena.matrix<T>(count, count)),
        dots(arena.matrix<T>(count, columns)),
        weights(arena.matrix<T>(count, columns)) {}

  Matrix<T> gram;
  Matrix<T> triangle;
  Matrix<T> dots;
  Matrix<T> weights;
};

}  // namespace

template <class T>
Reflection<T> Reflectors<T>::make(const Blas& blas, T* x, Range rows) {
  const auto& kernels = blas.columns<T>();
  T alpha = std::exchange(x[rows.begin], 0);
  double squares = kernels.sum_of_squares(x, rows);
  double unit = 1;
  if (squares < kTinySquares<T>) {
    const double others = kernels.largest(x, rows);
    if (others == 0 && std::imag(alpha) == 0) {
      x[rows.begin] = 1;
      return {0, std::real(alpha), 0};
    }
    unit = power_of_two(exponent_of<T>(others + rough_abs(alpha)));
    alpha /= narrow<ComponentOf<T>>(unit);
    kernels.scale(x, rows, narrow<T>(1 / unit));
    squares = kernels.sum_of_squares(x, rows);
  }
  Reflection<T> h = reflection_for(alpha, squares);
  kernels.scale(x, rows, h.factor);
  x[rows.begin] = 1;
  h.beta *= unit;
  h.factor /= narrow<ComponentOf<T>>(unit);
  return h;
}

template <class T>
void Reflectors<T>::reserve(Arena& arena, int64_t count, int64_t columns) {
  if (count < kFewestBlockedReflectors) return;
  Arena spare;
  static_cast<void>(BlockSpace<T>(spare, std::min(count, kBlock), columns));
  arena.want_spare(spare.used());
}

template <class T>
void Reflectors<T>::apply(const Blas& blas, const Matrix<T>& c, bool adjoint, Zeros zeros) const {
  const int64_t blocks = ceil_divide(v.columns, kBlock);
  for (int64_t step = 0; step < blocks; ++step) {
    apply_block(blas, part_of(v.columns, kBlock, adjoint ? step : blocks - 1 - step), c, adjoint,
                zeros);
    blas.context().checkpoint(step + 1, blocks);
  }
}

template <class T>
void Reflectors<T>::apply_block(const Blas& blas, Range some, const Matrix<T>& c, bool adjoint,
                                Zeros zeros) const {
  const auto first_changed = [&](int64_t j) { return zeros == Zeros::anywhere ? 0 : j + offset; };
  const Range changed{first_changed(some.begin), c.columns};
  if (changed.size() <= 0) return;
  const int64_t rows = v.rows - some.begin;
  const bool pays = changed.size() >= kFewestBlockedColumns<T> && rows >= kFewestBlockedRows;
  if (some.size() >= kFewestBlockedReflectors && prefers(blas.context(), Route::larfb, pays)) {
    take(blas.context(), Route::larfb);
    return larfb(blas, some, c.slice(changed), adjoint);
  }

  // An odd one out is paired with the identity.
  const auto& kernels = blas.columns<T>();
  std::array<kernels::ReflectorPair<T>, kBlock / 2> pairs;
  const int64_t count = ceil_divide(some.size(), 2);
  for (int64_t k = 0; k < count; ++k) {
    const int64_t low = some.begin + 2 * k;
    const int64_t high = std::min(low + 1, some.end - 1);
    const T tau = high > low ? taus[high] : 0;
    pairs[k] = adjoint
                   ? kernels::ReflectorPair<T>{{v.column(low), v.column(high)},
                                               {conjugate(taus[low]), conjugate(tau)}}
                   : kernels::ReflectorPair<T>{{v.column(high), v.column(low)}, {tau, taus[low]}};
    pairs[k].overlap = kernels.dot(pairs[k].v[1], pairs[k].v[0], {high + offset, v.rows});
  }
  const int64_t column_bytes = rows * static_cast<int64_t>(sizeof(T));
  const int64_t width = std::clamp<int64_t>(kReflectedBytes / column_bytes, 4, 32) & -4;
  blas.for_each_column(ceil_divide(changed.size(), width), width * count * column_bytes,
                       [&](Range parts, const Blas&) {
                         for (int64_t part = parts.begin; part < parts.end; ++part) {
                           const Range own = part_of(changed.size(), width, part);
                           for (int64_t step = 0; step < count; ++step) {
                             const int64_t k = adjoint ? step : count - 1 - step;
                             const int64_t low = some.begin + 2 * k;
                             const Range columns{
                                 std::max(changed.begin + own.begin, first_changed(low)),
                                 changed.begin + own.end};
                             if (columns.size() > 0)
                               kernels.reflect(c.part({low + offset, v.rows}, columns), pairs[k]);
                           }
                         }
                       });
}

// The block is I - V T V^H, for an upper triangle T.
template <class T>
void Reflectors<T>::larfb(const Blas& blas, Range some, const Matrix<T>& c, bool is_adjoint) const {
  Arena spare(blas.spare());
  const auto [gram, triangle, dots, weights] = BlockSpace<T>(spare, some.size(), c.columns);
  const Range rows{some.begin, padded<T>(v.rows)};
  const Matrix<T> vectors = v.block(rows, some);
  const Matrix<T> changed = c.block(rows, c.all_columns());

  blas.multiply(gram, Update::assign, adjoint(vectors), vectors);
  blas.clear(triangle);
  for (int64_t j = 0; j < some.size(); ++j) {
    const T tau = taus[some.begin + j];
    blas.columns<T>().combine(triangle.part({0, j}, {0, j}), gram.column(j), triangle.column(j));
    blas.columns<T>().scale(triangle.column(j), {0, j}, -tau);
    triangle(j, j) = tau;
  }
  blas.multiply(dots, Update::assign, adjoint(vectors), changed);
  blas.multiply(weights, Update::assign, is_adjoint ? adjoint(triangle) : triangle, dots);
  blas.multiply(changed, Update::subtract, vectors, weights);
}

#define INSTANTIATE(T) template struct Reflectors<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
