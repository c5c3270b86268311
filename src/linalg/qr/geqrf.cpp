#include "linalg/qr/geqrf.h"

#include <algorithm>
#include <numeric>

#include "linalg/workspace/auxiliary.h"

namespace tensor::linalg {
namespace {

// Within a block, reflectors are applied to later columns this many at a time, and within that in
// pairs.
constexpr int64_t kPanel = 16;

// The share of the work that is done after some steps.
void report(const Context& context, int64_t done, int64_t steps, int64_t rows, int64_t columns) {
  if (!context.is_watched()) return;
  const auto left = [&](int64_t step) {
    return static_cast<double>(rows - step) * static_cast<double>(columns - step) *
           static_cast<double>(steps - step);
  };
  constexpr int64_t kWhole = 1 << 20;
  context.checkpoint(static_cast<int64_t>((1 - left(done) / left(0)) * kWhole), kWhole);
}

}  // namespace

template <class T>
void geqrf(const Blas& blas, const Matrix<T>& a, T* taus, const Matrix<T>& r) {
  const int64_t steps = std::min(a.rows, a.columns);
  const auto& kernels = blas.columns<T>();
  const Reflectors<T> q{a, taus, 0};
  for (int64_t first = 0; first < steps; first += q.kBlock) {
    const Range block{first, std::min(first + q.kBlock, steps)};
    for (int64_t start = block.begin; start < block.end; start += kPanel) {
      const Range panel{start, std::min(start + kPanel, block.end)};
      for (int64_t j = panel.begin; j < panel.end; ++j) {
        std::copy_n(a.column(j), j, r.column(j));
        clear(a.column(j), {0, j});
        const Reflection<T> h = Reflectors<T>::make(blas, a.column(j), {j, a.rows});
        taus[j] = h.tau;
        r(j, j) = h.beta;
        if (j + 1 == panel.end) break;
        if ((j - panel.begin) % 2 == 0) {
          const T weight =
              conjugate(h.tau) * kernels.dot(a.column(j), a.column(j + 1), {j, a.rows});
          kernels.axpy(a.column(j), {j, a.rows}, -weight, a.column(j + 1));
        } else {
          const T overlap = kernels.dot(a.column(j), a.column(j - 1), {j, a.rows});
          kernels.reflect(a.part({j - 1, a.rows}, {j + 1, panel.end}),
                          {{a.column(j - 1), a.column(j)},
                           {conjugate(taus[j - 1]), conjugate(h.tau)},
                           overlap});
        }
      }
      q.apply_block(blas, panel, a.slice({panel.end, block.end}), true, Zeros::anywhere);
    }
    q.apply_block(blas, block, a.slice({block.end, a.columns}), true, Zeros::anywhere);
    report(blas.context(), block.end, steps, a.rows, a.columns);
  }
  if (a.columns > steps) blas.copy(a.slice({steps, a.columns}), r.slice({steps, a.columns}));
}

template <class T>
int64_t Geqp3<T>::longest(Range columns, const int* exponents) const {
  int64_t best = columns.begin;
  for (int64_t j = best + 1; j < columns.end; ++j) {
    const int gap = exponents != nullptr ? exponents[order[j]] - exponents[order[best]] : 0;
    // Shifting only upwards keeps a tiny column ahead of an empty one.
    if (shifted(lengths_[j], std::max(gap, 0)) > shifted(lengths_[best], std::max(-gap, 0)))
      best = j;
  }
  return best;
}

template <class T>
void Geqp3<T>::run(const Blas& blas, const Matrix<T>& a, T* taus, const Matrix<T>& r,
                   const int* exponents, int64_t* rows) const {
  const int64_t steps = std::min(a.rows, a.columns);
  std::iota(order, order + a.columns, 0);
  blas.for_each_column(a.columns, a.rows * sizeof(T), [&](Range some, const Blas&) {
    for (int64_t j = some.begin; j < some.end; ++j)
      measured_[j] = lengths_[j] = Auxiliary<T>::length(blas, a.column(j), a.all_rows());
  });
  for (int64_t k = 0; k < steps; ++k) {
    const int64_t pivot = longest({k, a.columns}, exponents);
    if (pivot != k) {
      std::swap_ranges(a.column(k), a.column(k) + a.rows, a.column(pivot));
      std::swap_ranges(r.column(k), r.column(k) + k, r.column(pivot));
      std::swap(order[k], order[pivot]);
      lengths_[pivot] = lengths_[k];
      measured_[pivot] = measured_[k];
    }
    if (rows != nullptr) {
      const T* x = a.column(k);
      const int64_t row = std::max_element(x + k, x + a.rows,
                                           [](T p, T q) { return rough_abs(p) < rough_abs(q); }) -
                          x;
      for (int64_t j = 0; j < a.columns; ++j) std::swap(a(k, j), a(row, j));
      std::swap(rows[k], rows[row]);
    }
    const Reflection<T> h = Reflectors<T>::make(blas, a.column(k), {k, a.rows});
    taus[k] = h.tau;
    r(k, k) = h.beta;

    // Row k moves to R at once, so that the columns' lengths can be summed again.
    blas.for_each_column(a.columns - k - 1, (a.rows - k) * sizeof(T), [&](Range some, const Blas&) {
      for (int64_t first = k + 1 + some.begin; first <= k + some.end; first += kPanel) {
        const Range own{first, std::min(first + kPanel, k + 1 + some.end)};
        blas.columns<T>().reflect(a.part({k, a.rows}, own),
                                  {{a.column(k), a.column(k)}, {conjugate(h.tau), 0}, 0});
        for (int64_t j = own.begin; j < own.end; ++j) {
          r(k, j) = std::exchange(a(k, j), 0);
          if (lengths_[j] == 0) continue;
          // Drmac and Bujanovic's test of whether shortening has left enough digits.
          const double kept = std::max(0.0, 1 - squared(WideOf<T>(r(k, j)) / lengths_[j]));
          lengths_[j] *= std::sqrt(kept);
          if (squared(squared(lengths_[j] / measured_[j])) <= kEpsilon<T>)
            measured_[j] = lengths_[j] = Auxiliary<T>::length(blas, a.column(j), {k + 1, a.rows});
        }
      }
    });
    report(blas.context(), k + 1, steps, a.rows, a.columns);
  }
}

#define INSTANTIATE(T)                                                      \
  template void geqrf(const Blas&, const Matrix<T>&, T*, const Matrix<T>&); \
  template class Geqp3<T>;
TENSOR_FOR_EACH_COMPUTED(INSTANTIATE)

}  // namespace tensor::linalg
