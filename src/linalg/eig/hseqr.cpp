#include "linalg/eig/hseqr.h"

#include <algorithm>
#include <bit>

namespace tensor::linalg {
namespace {

// An active block up to this order is one window.
constexpr int64_t kSmallBlock = 40;
// After a window gives up this share of its rows, another is better than a sweep.
constexpr double kAmpleDeflation = 0.14;
// As in francis.cpp, but for rounds of both.
constexpr int kRoundsPerException = 6;
constexpr int kRoundsBeforeLenient = 20;
constexpr int kMostRounds = 300;

// Bulges follow each other this many rows apart.
constexpr int64_t kSpacing = 3;

int64_t bulges_for(int64_t order) {
  return std::clamp<int64_t>(order / 20, 2, order < 3000 ? 32 : 64);
}

// A chain moves its own length in each window.
int64_t chain_window(int64_t bulges) { return 2 * kSpacing * bulges + 2; }

}  // namespace

template <class T>
Hseqr<T>::Hseqr(Arena& arena, int64_t order, bool multishift)
    : most_bulges_(multishift ? bulges_for(order) : 0),
      usual_window_(most_bulges_ * (order > 500 ? 3 : 2) + 2),
      window_([&] {
        const int64_t side = multishift ? std::max(kSmallBlock, 2 * usual_window_) : 0;
        return arena.matrix<T>(side, side);
      }()),
      similarity_([&] {
        const int64_t side = multishift ? std::max(window_.rows, chain_window(most_bulges_)) : 0;
        return arena.matrix<T>(side, side);
      }()),
      bordered_(arena.matrix<T>(window_.rows + 1, window_.rows + 1)),
      reflectors_(arena.matrix<T>(bordered_.rows, bordered_.rows)),
      condenser_(arena, bordered_.rows, bordered_.rows),
      product_(arena.take<T>(checked_multiply(std::max(order, bordered_.rows), similarity_.rows))),
      shifts_(arena.take<ShiftPair>(most_bulges_)) {
  Reflectors<T>::reserve(arena, window_.rows, bordered_.rows);
}

template <class T>
bool Hseqr<T>::run(const Blas& blas, const Matrix<T>& h, const Matrix<T>& z) {
  Francis<T> whole{blas.columns<T>(), h, h.all_rows(), z};
  if (most_bulges_ == 0) return whole.reduce(blas.context());
  h_ = h;
  z_ = z;
  for (int64_t end = h.rows, rounds = 0; end > 0;) {
    blas.context().checkpoint(h.rows * h.rows - end * end, h.rows * h.rows);
    const Unreported unreported(blas.context());
    if (++rounds > kMostRounds) return false;
    Range active{whole.find_split(end, rounds > kRoundsBeforeLenient), end};
    if (active.size() == 1) {
      --end;
      rounds = 0;
      continue;
    }
    const int64_t usual =
        usual_window_ * (rounds >= kRoundsPerException && rounds % 2 == 0 ? 2 : 1);
    const int64_t size =
        active.size() <= std::max(usual, std::min(kSmallBlock, h.rows / 2)) ? active.size() : usual;
    const int64_t left = deflate_early(blas, active, {end - size, end});
    if (left < 0) return false;
    end = active.end = end - (size - left);
    if (left < size) rounds = 0;
    if (static_cast<double>(size - left) > kAmpleDeflation * static_cast<double>(size) ||
        active.size() < 3)
      continue;

    if (bulges_ == 0 || (rounds > 0 && rounds % kRoundsPerException == 0)) {
      bulges_ = std::min(most_bulges_, active.size() / 2);
      for (int64_t k = 0; k < bulges_; ++k)
        shifts_[k] = whole.exceptional_shifts(end - 2 * k, active.begin);
    }
    sweep(blas, active);
  }
  return true;
}

// The window's Schur form turns the one element beside it into a spike, whose far end is often
// negligible long before any element of the subdiagonal is.
template <class T>
int64_t Hseqr<T>::deflate_early(const Blas& blas, Range active, Range window) {
  const int64_t size = window.size();
  Francis<T> schur{
      blas.columns<T>(), window_.corner(size, size), {0, size}, similarity_.corner(size, size)};
  blas.copy(h_.block(window, window), schur.h);
  blas.set_identity(schur.z);
  if (!schur.reduce(blas.context())) return -1;

  T none = 0;
  T& spike = window.begin > active.begin ? h_(window.begin, window.begin - 1) : none;
  const int64_t left = move_unconverged_up(schur, spike);
  collect_shifts(schur, left);
  if (left == size) return left;

  // Swaps may have made a block's eigenvalues real.
  for (int64_t row = left; row < size; row += schur.order_at(row)) {
    if (schur.order_at(row) == 2) schur.split_block(row);
  }
  restore_hessenberg(blas, schur, left, spike);
  for (int64_t j = 0; j < size; ++j)
    std::copy_n(schur.h.column(j), size, &h_(window.begin, window.begin + j));
  update_beside(blas, active, window, window.begin, schur.z);
  return left;
}

template <class T>
int64_t Hseqr<T>::move_unconverged_up(const Francis<T>& schur, T spike) const {
  const Matrix<T>& t = schur.h;
  int64_t left = t.rows;
  for (int64_t placed = 0; placed < left;) {
    const int64_t order = schur.order_before(left);
    int64_t row = left - order;
    double size = rough_abs(t(left - 1, left - 1));
    if (order == 2) size = rough_abs(schur.block_at(row).values[0]);
    const double tip =
        rough_abs(spike) * std::max(rough_abs(schur.z(0, row)), rough_abs(schur.z(0, left - 1)));
    if (tip <= std::max(LimitsOf<T>::min() / kEpsilon<T>,
                        kEpsilon<T> * (size > 0 ? size : rough_abs(spike)))) {
      left = row;
      continue;
    }
    for (int64_t above = 0; row > placed; row -= above) {
      above = schur.order_before(row);
      if (!schur.swap_blocks(row - above, above, order)) return left;
    }
    placed += order;
  }
  return left;
}

// The spike and the unconverged rows are reduced as one matrix, whose first row is idle.
template <class T>
void Hseqr<T>::restore_hessenberg(const Blas& blas, const Francis<T>& schur, int64_t left,
                                  T& spike) {
  if (left == 0) {
    spike = 0;
    return;
  }
  const Matrix<T> bordered = bordered_.corner(left + 1, left + 1);
  blas.clear(bordered);
  for (int64_t j = 0; j < left; ++j) {
    bordered(j + 1, 0) = spike * conjugate(schur.z(0, j));
    std::copy_n(schur.h.column(j), left, &bordered(1, j + 1));
  }
  const Reflectors<T> q = condenser_.reduce_to_hessenberg(blas, bordered, reflectors_);
  spike = bordered(1, 0);
  for (int64_t j = 0; j < left; ++j) std::copy_n(&bordered(1, j + 1), left, schur.h.column(j));
  blas.set_identity(bordered);
  q.apply(blas, bordered, false, Zeros::below_diagonal);
  const Matrix<T> u = bordered.block({1, left + 1}, {1, left + 1});
  multiply_in_place(blas, schur.h.block({0, left}, {left, schur.h.columns}), u, true);
  multiply_in_place(blas, schur.z.slice({0, left}), u, false);
}

// The eigenvalues that were the first to be moved up are the nearest to converging.
template <class T>
void Hseqr<T>::collect_shifts(const Francis<T>& schur, int64_t left) {
  bulges_ = 0;
  const T* single = nullptr;
  for (int64_t row = 0; row < left && bulges_ < most_bulges_; row += schur.order_at(row)) {
    if (schur.order_at(row) == 2) {
      shifts_[bulges_++] = schur.block_at(row).values;
    } else if (single != nullptr) {
      shifts_[bulges_++] = {*std::exchange(single, nullptr), schur.h(row, row)};
    } else {
      single = &schur.h(row, row);
    }
  }
}

// At step t, bulge b is at the active block's row t - kSpacing b.
template <class T>
void Hseqr<T>::sweep(const Blas& blas, Range active) const {
  const int64_t chain = kSpacing * (bulges_ - 1);
  const int64_t steps = active.size() - 1 + chain;
  const int64_t stride = kSpacing * bulges_ + 2;
  for (int64_t first = 0; first < steps; first += stride) {
    const int64_t end = std::min(first + stride, steps);
    const Range window{active.begin + std::max<int64_t>(first - chain, 0),
                       std::min(active.begin + end + 2, active.end)};
    const Matrix<T> u = similarity_.corner(window.size(), window.size());
    blas.set_identity(u);

    // Kernels reach up to the start of a cache line, so products must stop there.
    const int64_t top = window.begin & -padded<T>(1);
    const Francis<T> near{blas.columns<T>(), h_, {top, window.end}, u, window.begin};
    for (int64_t step = first; step < end; ++step) {
      const int64_t reach = std::min(active.begin + step + 3, window.end) - window.begin;
      for (int64_t bulge = 0; bulge < bulges_ && bulge * kSpacing <= step; ++bulge) {
        const int64_t row = active.begin + step - bulge * kSpacing;
        if (row + 1 >= active.end) continue;
        const int64_t started = std::max(row - (step - first), window.begin);
        near.chase(active, row, shifts_[bulge], {started - window.begin, reach});
      }
    }
    update_beside(blas, active, window, top, u);
  }
}

template <class T>
void Hseqr<T>::update_beside(const Blas& blas, Range active, Range window, int64_t top,
                             const Matrix<T>& u) const {
  const Range whole = z_.rows > 0 ? h_.all_rows() : active;
  multiply_in_place(blas, h_.block(window, {window.end, whole.end}), u, true);
  multiply_in_place(blas, h_.block({std::min(whole.begin, top), top}, window), u, false);
  if (z_.rows > 0) multiply_in_place(blas, z_.slice(window), u, false);
  blas.context().checkpoint();
}

// x = u^H x, or x u.
template <class T>
void Hseqr<T>::multiply_in_place(const Blas& blas, const Matrix<T>& x, const Matrix<T>& u,
                                 bool from_left) const {
  if (x.rows == 0 || x.columns == 0) return;
  const Matrix<T> old{product_, x.rows, x.columns, x.rows};
  blas.store({x.tile().transposed(), x.columns, x.rows, false}, old.data, old.ld);
  blas.multiply(x, Update::assign, from_left ? adjoint(u) : old, from_left ? old : u);
}

#define INSTANTIATE(T) template class Hseqr<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
