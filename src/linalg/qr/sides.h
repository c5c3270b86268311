#pragma once

// Right-hand sides for a batch of factored matrices. All that share a matrix follow one factoring,
// and go through scratch some columns at a time.

#include <algorithm>
#include <cstdint>

#include "linalg/parts.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"

namespace tensor::linalg {

class RightHandSides {
 public:
  // For matrices that take `rows` to `result_rows`. It checks the shapes, and allocates the result.
  RightHandSides(Context& context, const Batched& matrices, int64_t rows, int64_t result_rows,
                 const char* name, const View& rhs, DType dtype);

  // The matrices' batch shape, with as many axes as the result's.
  Extents batch() const { return own_; }
  const Ref<Tensor>& result() const { return result_; }

  // How many columns go at once.
  int64_t width() const { return width_; }
  // And how many each matrix has in all.
  double columns_each() const { return columns_each_; }

  // Loads each set of columns into the top of `work`, scales them, and calls solve(those columns).
  // What that leaves at their top is unscaled and stored, perhaps in single precision. Row i is
  // divided by 2 to the power of row_exponents[i], unless those are null.
  template <class T, class Solve>
  Outcome for_each(const Blas& blas, const BatchItem& item, const Matrix<T>& work, int* exponents,
                   const Solve& solve, const int* row_exponents) const {
    const View rhs = sides_.rhs;
    const View result = sides_.result;
    const int64_t columns = width_ > 0 ? column_count(rhs) : 0;
    const Batch sharing(shared_);
    for (BatchItem other(sharing, 0); other.number() < sharing.items(); other.advance()) {
      const auto offset = [&](const View& x) {
        return item.offset(batch_axes(x, 2)) + other.offset(batch_axes(x, 2));
      };
      for (int64_t first = 0; first < columns; first += width_) {
        const double total = static_cast<double>(sharing.items()) * static_cast<double>(columns);
        const Matrix<T> x = work.slice({0, std::min(width_, columns - first)});
        const auto done = static_cast<double>(other.number() * columns + first);
        const Phase phase(blas.context(), done / total,
                          (done + static_cast<double>(x.columns)) / total);
        blas.load({matrix_at(rhs, offset(rhs)).corner(0, first), row_count(rhs), x.columns, false},
                  rhs.dtype, x);
        if (!Auxiliary<T>::normalize_columns(blas, x, exponents, kHeight))
          return Outcome::rhs_not_finite;
        solve(x);

        std::byte* to = result.data + offset(result) + first * result.element_size();
        using Narrow = std::conditional_t<kIsComplex<T>, std::complex<float>, float>;
        const bool fits =
            result.dtype == dtype_of<T>()
                ? store(blas, x, exponents, row_exponents, reinterpret_cast<T*>(to))
                : store(blas, x, exponents, row_exponents, reinterpret_cast<Narrow*>(to));
        if (!fits) return Outcome::overflowed;
      }
    }
    return Outcome::done;
  }

 private:
  // Columns are scaled to 2 to this power, where small elements last and a solve still has room to
  // grow.
  static constexpr int kHeight = 80;

  template <class T, class Stored>
  bool store(const Blas& blas, const Matrix<T>& x, const int* exponents, const int* row_exponents,
             Stored* to) const {
    const View result = sides_.result;
    bool is_finite = true;
    for (int64_t i = 0, rows = row_count(result), step = column_count(result); i < rows;
         ++i, to += step) {
      for (int64_t j = 0; j < x.columns; ++j) {
        to[j] = narrow<Stored>(
            shifted(x(i, j), exponents[j] - (row_exponents != nullptr ? row_exponents[i] : 0)));
        is_finite &= std::isfinite(std::real(to[j])) && std::isfinite(std::imag(to[j]));
      }
      if (i % kCheckedRows == 0) blas.context().checkpoint();
    }
    return is_finite;
  }

  Ref<Tensor> result_;
  Sides sides_;
  Dims own_;
  Dims shared_;  // the batch axes along which a matrix is broadcast
  int64_t width_;
  double columns_each_;
};

}  // namespace tensor::linalg
