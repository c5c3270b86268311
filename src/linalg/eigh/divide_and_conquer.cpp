#include "linalg/eigh/divide_and_conquer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tensor::linalg {
namespace {

using kernels::kSecularGrain;

// The secular equation's vectors are made, and multiplied in, this many at a time.
constexpr int64_t kPanel = 192;

// Halves are scaled so that all roots lie below this.
constexpr double kBeyondRoots = 8;

// The pole at 0 cannot be deflated, so its z is raised to this.
constexpr double kLeastZ = kEpsilon<double> * kEpsilon<double>;

// What one pass over the secular equation takes for each pole and root.
constexpr double kNanosecondsPerPair = 0.4;

// Calls body(some of `count`, from a multiple of the grain).
template <class Body>
void for_each_grain(const Blas& blas, int64_t count, double passes, const Body& body) {
  blas.for_each(
      ceil_divide(count, kSecularGrain),
      static_cast<double>(count * count) * passes * kNanosecondsPerPair,
      [&](Range some, const Blas&) {
        body(Range{some.begin * kSecularGrain, std::min(some.end * kSecularGrain, count)});
      });
}

}  // namespace

template <class Real>
DivideAndConquer<Real>::DivideAndConquer(Arena& arena, Spectrum spectrum, int64_t order,
                                         Vectors most)
    : right(arena.matrix<Real>(order, most != Vectors::none ? order : 0)),
      left(arena.matrix<Real>(order, most == Vectors::both ? order : 0)),
      is_singular_(spectrum == Spectrum::singular_values),
      order_(order),
      z_(arena.take<double>(order)),
      first_row_(arena.take<double>(order)),
      last_row_(arena.take<double>(order)),
      supports_(arena.take<uint8_t>(order)),
      sorted_(arena.take<int64_t>(order)),
      kept_(arena.take<int64_t>(order)),
      grouped_(arena.take<int64_t>(order)),
      arrays_(arena.matrix<double>(order, kArrays)) {
  Arena spare;
  spare.take<double>(
      checked_multiply(padded<double>(order), most != Vectors::none ? std::min(order, kPanel) : 1));
  arena.want_spare(spare.used());
}

template <class Real>
void DivideAndConquer<Real>::run(const Blas& blas, double* d, const double* e, Vectors wanted,
                                 Real* room) {
  blas_ = &blas;
  wanted_ = wanted;
  d_ = d;
  e_ = e;
  room_ = room;
  if (wanted != Vectors::none) blas.set_identity(right);
  if (wanted == Vectors::both) blas.set_identity(left);
  std::fill_n(first_row_, order_, 1);
  std::fill_n(last_row_, order_, 1);

  // Blocks that stand apart keep their own scales.
  const auto share = [&](int64_t count) {
    return static_cast<double>(count) / static_cast<double>(order_);
  };
  for (int64_t begin = 0, end = 1; end <= order_; ++end) {
    if (end < order_ &&
        std::abs(e[end - 1]) >
            kEpsilon<double> / 2 * std::min(std::abs(d[end - 1]), std::abs(d[end]))) {
      continue;
    }
    solve({begin, end}, false, share(begin), share(end - begin));
    begin = end;
  }
  sort({0, order_});
}

template <class Real>
void DivideAndConquer<Real>::sort(Range columns) {
  std::iota(sorted_, sorted_ + columns.size(), columns.begin);
  std::sort(sorted_, sorted_ + columns.size(),
            [d = d_](int64_t a, int64_t b) { return d[a] < d[b] || (d[a] == d[b] && a < b); });
}

// A bidiagonal block that `is_wide` has one more column, where its null vector ends up. The work is
// this `share` of the whole, of which some is `done`.
// NOLINTBEGIN(misc-no-recursion): each level halves the order
template <class Real>
void DivideAndConquer<Real>::solve(Range columns, bool is_wide, double done, double share) {
  if (columns.size() < (is_singular_ ? 1 : 2)) return;
  const int64_t middle = columns.begin + columns.size() / 2;
  Merge halves{columns, is_singular_ ? middle + 1 : middle, columns.end + (is_wide ? 1 : 0)};
  const double beside = halves.split < halves.rows_end ? e_[halves.split - 1] : 0;
  const double diagonal = is_singular_ ? std::exchange(d_[middle], 0) : beside;
  if (!is_singular_) {
    d_[middle - 1] -= std::abs(beside);
    d_[middle] -= std::abs(beside);
  }
  constexpr double kHalfsShare = 0.2;
  solve({columns.begin, middle}, is_singular_, done, share * kHalfsShare);
  solve({halves.split, columns.end}, is_wide, done + share * kHalfsShare, share * kHalfsShare);

  double largest = std::max(std::abs(diagonal), std::abs(beside));
  for (int64_t j = columns.begin; j < columns.end; ++j)
    largest = std::max(largest, std::abs(d_[j]));
  const int exponent = exponent_of<double>(largest);
  const double shrink = power_of_two(-exponent);
  const double above = is_singular_ ? diagonal * shrink : std::sqrt(std::abs(beside) * shrink);
  const double below = is_singular_ ? beside * shrink : std::copysign(above, beside);
  for (int64_t j = columns.begin; j < halves.rows_end; ++j) {
    const bool is_top = j < halves.split;
    z_[j] =
        is_top ? above * std::exchange(last_row_[j], 0) : below * std::exchange(first_row_[j], 0);
    supports_[j] = is_top ? kTop : kBottom;
  }
  if (is_wide && std::abs(z_[columns.end]) > kLeastZ) {
    const double length = std::sqrt(squared(z_[middle]) + squared(z_[columns.end]));
    rotate(halves, middle, columns.end, z_[middle] / length, z_[columns.end] / length, false);
    z_[middle] = length;
  }
  for (int64_t j = columns.begin; j < columns.end; ++j) d_[j] *= shrink;
  const Phase phase(blas_->context(), done + 2 * share * kHalfsShare, done + share);
  merge(halves, is_singular_ ? 1 : std::sqrt(2.0) * above);
  for (int64_t j = columns.begin; j < columns.end; ++j) d_[j] *= power_of_two(exponent);
}
// NOLINTEND(misc-no-recursion)

template <class Real>
void DivideAndConquer<Real>::rotate(const Merge& halves, int64_t into, int64_t from, double c,
                                    double s, bool both) {
  for (double* row : {first_row_, last_row_}) {
    const double old = row[into];
    row[into] = c * old + s * row[from];
    row[from] = c * row[from] - s * old;
  }
  supports_[into] |= supports_[from];
  const auto turn = [&](const Matrix<Real>& q, int64_t end) {
    blas_->columns<Real>().rotate(q.column(into), q.column(from), {halves.columns.begin, end},
                                  static_cast<Real>(c), static_cast<Real>(s));
  };
  if (wanted_ != Vectors::none) turn(right, halves.rows_end);
  if (wanted_ == Vectors::both && both) turn(left, halves.columns.end);
}

// Leaves out each column that is already a vector to working precision, or becomes one by a
// rotation with its neighbour. An element of z changes the matrix by `reach` times its size.
template <class Real>
void DivideAndConquer<Real>::deflate(Merge& halves, double reach) {
  constexpr double kTolerance = kEpsilon<Real>;
  const int64_t at_zero = is_singular_ ? halves.split - 1 : -1;
  int64_t count = 0;
  if (is_singular_) kept_[count++] = at_zero;
  sort(halves.columns);
  for (int64_t place = 0; place < halves.columns.size(); ++place) {
    const int64_t j = sorted_[place];
    if (j == at_zero || std::abs(z_[j]) * reach <= kTolerance) continue;
    const int64_t previous = count > 0 ? kept_[count - 1] : j;
    const double squares = squared(z_[previous]) + squared(z_[j]);
    const double gap = d_[j] - d_[previous];
    if (count == 0 ||
        (previous == at_zero ? gap > kTolerance
                             : std::abs(gap * z_[previous] * z_[j]) > kTolerance * squares)) {
      kept_[count++] = j;
    } else if (previous == at_zero) {
      const double length = std::copysign(std::sqrt(squares), z_[at_zero]);
      rotate(halves, at_zero, j, z_[at_zero] / length, z_[j] / length, false);
      d_[j] *= std::exchange(z_[at_zero], length) / length;
    } else {
      const double length = std::sqrt(squares);
      rotate(halves, j, previous, z_[j] / length, z_[previous] / length, true);
      const double shift = gap * squared(z_[previous] / length);
      d_[j] = std::max(d_[j] - shift, d_[previous]);
      d_[previous] += shift;
      z_[j] = length;
      kept_[count - 1] = j;
    }
  }
  halves.kept = count;
}

// Products can then skip the blocks of zeros.
template <class Real>
void DivideAndConquer<Real>::group(Merge& halves) {
  for (int64_t k = 0; k < halves.kept; ++k) {
    halves.tops += supports_[kept_[k]] == kTop ? 1 : 0;
    halves.bottoms += supports_[kept_[k]] == kBottom ? 1 : 0;
  }
  int64_t next[] = {0, 0, halves.kept - halves.bottoms, halves.tops};
  for (int64_t k = 0; k < halves.kept; ++k) {
    const int64_t j = kept_[k];
    const int64_t place = next[supports_[j]]++;
    grouped_[place] = j;
    supports_[j] = kKept;
    arrays_(k, kD) = arrays_(place, kGroupedD) = d_[j];
    arrays_(k, kZ) = arrays_(place, kGroupedZ) = z_[j];
    arrays_(place, kFirst) = first_row_[j];
    arrays_(place, kLast) = last_row_[j];
  }
  for (int64_t k = halves.kept; k < padded<double>(halves.kept); ++k) {
    arrays_(k, kGroupedD) = kBeyondRoots;
    arrays_(k, kGroupedZ) = arrays_(k, kFirst) = arrays_(k, kLast) = 0;
  }
}

// The new vectors take the first columns. Calls move(from, to) for the deflated ones in their way.
template <class Real>
template <class Move>
void DivideAndConquer<Real>::for_each_displaced(const Merge& halves, const Move& move) const {
  const int64_t end = halves.columns.begin + halves.kept;
  for (int64_t from = halves.columns.begin, to = end; from < end; ++from) {
    if (supports_[from] == kKept) continue;
    while (supports_[to] != kKept) ++to;
    move(from, to++);
  }
}

template <class Real>
void DivideAndConquer<Real>::merge(Merge halves, double reach) {
  deflate(halves, reach);
  const int64_t count = halves.kept;
  if (count == 0) return;
  double& lowest_z = z_[kept_[0]];
  if (count == 1) {
    const int64_t j = kept_[0];
    d_[j] = is_singular_ ? std::abs(lowest_z) : d_[j] + squared(lowest_z);
    if (wanted_ == Vectors::both && lowest_z < 0) left(j, j) = -1;
    return;
  }
  const bool has_zero = is_singular_ && std::abs(lowest_z) < kLeastZ;
  if (has_zero) lowest_z = kLeastZ;
  group(halves);
  for_each_displaced(halves, [&](int64_t from, int64_t to) {
    for (double* values : {d_, first_row_, last_row_}) values[to] = values[from];
  });

  const Context& context = blas_->context();
  const auto& secular = kernels::secular_kernels(context.isa());
  const kernels::SecularEquation equation{count,
                                          is_singular_,
                                          arrays_.column(kD),
                                          arrays_.column(kZ),
                                          arrays_.column(kOrigins),
                                          arrays_.column(kOffsets)};
  const double side = wanted_ == Vectors::none ? 1 : 25;
  Phases phases(context, 5 + (wanted_ == Vectors::both ? 2 : 1) * side);
  phases.next(4);
  for_each_grain(*blas_, count, 4, [&](Range roots) { secular.solve(equation, roots); });
  phases.next(1);
  for_each_grain(*blas_, count, 1, [&](Range some) {
    secular.refit(equation, {count, arrays_.column(kGroupedD), arrays_.column(kGroupedZ)}, some);
  });
  for (int64_t i = 0; i < count; ++i) {
    const double origin = equation.origins[i];
    const double offset = equation.offsets[i];
    d_[halves.columns.begin + i] =
        origin + (is_singular_ ? offset / (origin + std::sqrt(origin * origin + offset)) : offset);
  }
  if (has_zero) d_[halves.columns.begin] = 0;

  phases.next(side);
  update_vectors(halves, equation, false);
  if (wanted_ != Vectors::both) return;
  phases.next(side);
  for (int64_t k = 0; k < count; ++k) arrays_(k, kGroupedZ) *= arrays_(k, kGroupedD);
  update_vectors(halves, equation, true);
}

// A left vector is the right one times d, but for -1 at the pole at 0.
template <class Real>
void DivideAndConquer<Real>::update_vectors(const Merge& halves,
                                            const kernels::SecularEquation& equation,
                                            bool is_left) {
  const Isa isa = blas_->context().isa();
  const int64_t count = halves.kept;
  const int64_t first = halves.columns.begin;
  const int64_t rows = (is_left ? halves.columns.end : halves.rows_end) - first;
  const bool multiplies = wanted_ != Vectors::none;
  const Matrix<Real> old{room_, rows, count, rows};
  Matrix<Real> q = is_left ? left : right;
  if (multiplies) {
    q = q.block({first, first + rows}, q.all_columns());
    blas_->for_each_column(count, rows * sizeof(Real), [&](Range some, const Blas&) {
      for (int64_t k = some.begin; k < some.end; ++k)
        std::copy_n(q.column(grouped_[k]), rows, old.column(k));
    });
    for_each_displaced(
        halves, [&](int64_t from, int64_t to) { std::copy_n(q.column(from), rows, q.column(to)); });
  }

  const kernels::SecularPoles poles{count, arrays_.column(kGroupedD), arrays_.column(kGroupedZ)};
  const int64_t at_zero = std::find(grouped_, grouped_ + count, kept_[0]) - grouped_;
  const auto make_vector = kernels::secular_kernels(isa).vector;
  const auto scale = kernels::column_kernels<double>(isa).scale;
  const int64_t panels = ceil_divide(count, kPanel);
  const int64_t width = round_up(ceil_divide(count, panels), kernels::kTileRows);
  const double each =
      1 + (multiplies ? static_cast<double>(rows * sizeof(Real)) * kNanosecondsPerTermByte : 0);
  blas_->for_each(
      panels, static_cast<double>(count * count) * each, [&](Range some, const Blas& worker) {
        for (int64_t panel = some.begin; panel < some.end; ++panel) {
          const Range roots = part_of(count, width, panel);
          if (roots.size() <= 0) continue;
          const Matrix<double> x{reinterpret_cast<double*>(worker.spare()), count, roots.size(),
                                 multiplies ? padded<double>(count) : 0};
          for (int64_t i = roots.begin; i < roots.end; ++i) {
            double* vector = x.column(i - roots.begin);
            const kernels::SecularSums sums = make_vector(
                equation, i, poles, arrays_.column(kFirst), arrays_.column(kLast), vector);
            const double shrink = 1 / std::sqrt(sums.squares + (is_left ? 1 : 0));
            if (multiplies) scale(vector, {0, count}, shrink);
            if (is_left) {
              vector[at_zero] = -shrink;
            } else {
              first_row_[first + i] = sums.first * shrink;
              last_row_[first + i] = sums.last * shrink;
            }
          }
          if (!multiplies) continue;
          const auto multiply = [&](Range half, Range terms) {
            worker.multiply_by_doubles(q.block(half, {first + roots.begin, first + roots.end}),
                                       old.block(half, terms), x.block(terms, x.all_columns()));
          };
          multiply({0, halves.split - first}, {0, count - halves.bottoms});
          multiply({halves.split - first, rows}, {halves.tops, count});
        }
      });
}

template class DivideAndConquer<float>;
template class DivideAndConquer<double>;

}  // namespace tensor::linalg
