#include "linalg/qr/tsqr.h"

#include <algorithm>
#include <numeric>

#include "linalg/workspace/auxiliary.h"

namespace tensor::linalg {
namespace {

// Stacking then adds a seventh to the work at most.
constexpr int64_t kLeafRowsPerColumn = 8;
// Shorter leaves would spend their time between kernels.
constexpr int64_t kShortestLeaf = 512;

// Leaves start on cache lines, and those of a stack hold whole triangles.
int64_t leaf_length(int64_t columns, int64_t line) {
  return round_up(std::max(kShortestLeaf, columns * kLeafRowsPerColumn), std::lcm(columns, line));
}

template <class T>
void flip_signs(T* x, const bool* flips, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    x[i] *= static_cast<ComponentOf<T>>(1 - 2 * static_cast<int>(flips[i]));
}

}  // namespace

template <class T>
Tsqr<T>::Tsqr(Arena& arena, int64_t rows, int64_t columns)
    : leaf_length_(leaf_length(std::clamp<int64_t>(columns, 1, rows + 1), padded<T>(1))),
      r_(arena.matrix<T>(std::min(rows, columns), columns)),
      exponents_(arena.take<int>(columns)),
      flips_(arena.take<bool>(r_.rows)),
      pivoting_(arena, columns) {
  for (int64_t leaves = 0; leaves != 1; rows = leaves * columns) {
    leaves = columns > 0 ? std::max<int64_t>(rows / leaf_length_, 1) : 1;
    levels_.push_back({arena.matrix<T>(rows, columns), arena.take<T>(leaves * r_.rows), leaves});
  }
  Reflectors<T>::reserve(arena, r_.rows, columns);
}

template <class T>
Range Tsqr<T>::leaf_rows(const Level& level, int64_t leaf) const {
  return {leaf * leaf_length_,
          leaf + 1 < level.leaves ? (leaf + 1) * leaf_length_ : level.matrix.rows};
}

template <class T>
Reflectors<T> Tsqr<T>::reflectors(const Level& level, int64_t leaf) const {
  return {level.matrix.block(leaf_rows(level, leaf), {0, r_.rows}), level.taus + leaf * r_.rows, 0};
}

// The lowest level has nearly all the work, and reports for the others.
template <class T>
template <class Body>
void Tsqr<T>::for_each_leaf(const Blas& blas, const Level& level, int64_t columns,
                            const Body& body) const {
  const Phase phase(blas.context(), 0, &level == levels_.begin() ? 1 : 0);
  const double terms =
      static_cast<double>(level.matrix.rows * r_.rows) * static_cast<double>(columns + 16);
  blas.for_each(level.leaves, terms * sizeof(T) * kNanosecondsPerTermByte,
                [&](Range some, const Blas& worker) {
                  for (int64_t leaf = some.begin; leaf < some.end; ++leaf) body(worker, leaf);
                });
}

template <class T>
bool Tsqr<T>::load(const Blas& blas, const Operand& matrix, DType dtype) const {
  blas.load(matrix, dtype, levels_[0].matrix);
  return Auxiliary<T>::normalize_columns(blas, levels_[0].matrix, exponents_);
}

template <class T>
void Tsqr<T>::factor(const Blas& blas, bool pivots) const {
  std::iota(pivoting_.order, pivoting_.order + r_.columns, 0);
  for (const Level& level : levels_) {
    const bool is_root = level.leaves == 1;
    const Matrix<T>& stack = is_root ? r_ : (&level)[1].matrix;
    blas.clear(stack);
    for_each_leaf(blas, level, r_.columns, [&](const Blas& worker, int64_t leaf) {
      const Matrix<T> a = level.matrix.block(leaf_rows(level, leaf), r_.all_columns());
      const Matrix<T> r = stack.block({leaf * r_.rows, (leaf + 1) * r_.rows}, r_.all_columns());
      T* taus = level.taus + leaf * r_.rows;
      if (is_root && pivots) {
        pivoting_.run(worker, a, taus, r, exponents_);
      } else {
        geqrf(worker, a, taus, r);
      }
    });
  }
  for (int64_t i = 0; i < r_.rows; ++i) flips_[i] = std::signbit(std::real(r_(i, i)));
  blas.for_each_column(r_.columns, r_.rows * sizeof(T), [&](Range some, const Blas&) {
    for (int64_t j = some.begin; j < some.end; ++j)
      flip_signs(r_.column(j), flips_, std::min(j + 1, r_.rows));
  });
}

template <class T>
std::byte* Tsqr<T>::reserve(Arena& arena, int64_t columns) const {
  Reflectors<T>::reserve(arena, r_.rows, columns);
  Arena room;
  for (size_t level = 1; level < levels_.size(); ++level)
    room.matrix<T>(levels_[level].matrix.rows, columns);
  return arena.take<std::byte>(room.used());
}

// A stack's rows stand for the top rows of the leaves below it.
template <class T>
void Tsqr<T>::apply(const Blas& blas, const Matrix<T>& c, std::byte* room, bool adjoint,
                    Zeros zeros) const {
  Arena arena(room);
  SmallVector<Matrix<T>, kMostLevels> stacks{c};
  const auto reflect = [&](size_t index) {
    const Level& level = levels_[index];
    for_each_leaf(blas, level, c.columns, [&](const Blas& worker, int64_t leaf) {
      reflectors(level, leaf)
          .apply(worker, stacks[index].block(leaf_rows(level, leaf), c.all_columns()), adjoint,
                 zeros);
    });
  };
  const auto move_tops = [&](size_t index, bool upwards) {
    const Level& level = levels_[index];
    blas.for_each_column(
        c.columns, level.leaves * r_.rows * sizeof(T), [&](Range some, const Blas&) {
          for (int64_t j = some.begin; j < some.end; ++j) {
            for (int64_t leaf = 0; leaf < level.leaves; ++leaf) {
              T* top = &stacks[index](leaf * leaf_length_, j);
              T* stacked = &stacks[index + 1](leaf * r_.rows, j);
              std::copy_n(upwards ? top : stacked, r_.rows, upwards ? stacked : top);
            }
          }
        });
  };

  const size_t root = levels_.size() - 1;
  for (size_t index = 0; index < root; ++index) {
    if (adjoint) reflect(index);
    stacks.push_back(arena.matrix<T>(levels_[index + 1].matrix.rows, c.columns));
    blas.clear(stacks.back());
    move_tops(index, true);
  }
  if (adjoint) reflect(root);
  blas.for_each_column(c.columns, r_.rows * sizeof(T), [&](Range some, const Blas&) {
    for (int64_t j = some.begin; j < some.end; ++j)
      flip_signs(stacks[root].column(j), flips_, r_.rows);
  });
  if (!adjoint) reflect(root);
  for (size_t index = root; index-- > 0;) {
    move_tops(index, false);
    if (!adjoint) reflect(index);
  }
}

// Unless the root has pivoted, the Q of stacked triangles is stacked triangles too.
template <class T>
void Tsqr<T>::form_q(const Blas& blas, const Matrix<T>& q, std::byte* room, bool pivoted) const {
  blas.set_identity(q);
  apply(blas, q, room, false,
        pivoted && levels_.size() > 1 ? Zeros::anywhere : Zeros::below_diagonal);
}

#define INSTANTIATE(T) template class Tsqr<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
