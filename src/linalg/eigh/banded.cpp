// Banded and tridiagonal Hermitian eigenproblems.

#include <algorithm>
#include <optional>

#include "kernels/scalar/arithmetic.h"
#include "linalg/banded/bands.h"
#include "linalg/eigh/results.h"

namespace tensor::linalg {
namespace {

struct Problem {
  const Bands& bands;
  const BandPacker& packer;
  const EighResults& results;
  bool is_dense;
};

template <class T>
class BandedEigh {
 public:
  using Wide = WideOf<T>;

  BandedEigh(Arena& arena, const Problem& problem)
      : problem_(problem),
        diagonals_(arena.matrix<Wide>(problem.bands.order,
                                      std::max<int64_t>(problem.bands.below, 1) + 1)) {
    Selection selection = problem.results.selection;
    const int64_t bandwidth = diagonals_.columns - 1;
    if (problem.is_dense) {
      dense_.emplace(arena, selection);
      return;
    }
    if (bandwidth > 1) {
      hbtrd_.emplace(arena, selection.order, bandwidth);
      if (std::exchange(selection.has_vectors, false)) {
        iteration_.emplace(arena, selection.order, bandwidth, selection.wanted.size());
        vectors_ = arena.matrix<T>(selection.order, selection.wanted.size());
      }
    }
    tridiagonal_.emplace(arena, selection);
  }

  Outcome run(const Blas& blas, const BatchItem& item) {
    const std::optional<int> exponent = load(blas, item);
    if (!exponent) return Outcome::not_finite;
    const Stevd<T>* solved = nullptr;
    if (dense_ && solve_dense(blas, *dense_)) solved = &dense_->tridiagonal;
    if (tridiagonal_ && solve_band(blas, *tridiagonal_)) solved = &*tridiagonal_;
    if (solved == nullptr) return Outcome::not_converged;
    problem_.results.write(blas, item, solved->values, *exponent,
                           iteration_ ? vectors_ : solved->vectors);
    return Outcome::done;
  }

 private:
  std::optional<int> load(const Blas& blas, const BatchItem& item) const {
    const auto& kernels = kernels::column_kernels<Wide>(blas.context().isa());
    const Range all{0, diagonals_.ld * diagonals_.columns};
    clear(diagonals_.data, all);
    for (const size_t part : {Bands::kMain, Bands::kLower})
      problem_.packer.pack_part(part, item, diagonals_.all_rows(), diagonals_.tile().transposed());
    const double largest = kernels.largest(diagonals_.data, all);
    if (std::isnan(largest)) return {};
    const int exponent = exponent_of<double>(largest);
    kernels.scale(diagonals_.data, all, power_of_two(-exponent));
    return exponent;
  }

  bool solve_dense(const Blas& blas, Heevd<T>& heevd) const {
    blas.clear(heevd.matrix);
    for (int64_t j = 0; j < diagonals_.rows; ++j) {
      for (int64_t k = 0; k < std::min(diagonals_.columns, diagonals_.rows - j); ++k)
        heevd.matrix(j + k, j) = narrow<T>(diagonals_(j, k));
    }
    Auxiliary<T>::mirror(blas, heevd.matrix);
    return heevd.run(blas);
  }

  bool solve_band(const Blas& blas, Stevd<T>& stevd) const {
    double* d = stevd.diagonals.column(0);
    double* e = stevd.diagonals.column(1);
    if (!hbtrd_) {
      for (int64_t j = 0; j < diagonals_.rows; ++j) {
        d[j] = std::real(diagonals_(j, 0));
        e[j] = kIsComplex<T> ? scalar::abs(diagonals_(j, 1)) : std::real(diagonals_(j, 1));
      }
      if (!stevd.run(blas)) return false;
      if constexpr (kIsComplex<T>) restore_phases(blas, stevd.vectors);
      return true;
    }
    Phases phases(blas.context(), 10);
    phases.next(8);
    hbtrd_->run(blas.context(), diagonals_, d, e);
    phases.next(1);
    if (!stevd.run(blas)) return false;
    if (!iteration_) return true;
    phases.next(1);
    if (!iteration_->run(blas.context(), diagonals_, stevd.values)) return false;
    blas.load(iteration_->vectors, dtype_of<Wide>(), vectors_);
    return true;
  }

  // A complex tridiagonal matrix is that of its magnitudes, turned by a diagonal of phases.
  void restore_phases(const Blas& blas, const Matrix<T>& vectors) const {
    Wide* phases = diagonals_.column(0);
    phases[0] = 1;
    for (int64_t i = 1; i < vectors.rows && vectors.columns > 0; ++i) {
      const Wide beside = diagonals_(i - 1, 1);
      const Wide turned = phases[i - 1] * shifted(beside, -exponent_of<double>(rough_abs(beside)));
      phases[i] = beside != 0.0 ? turned / std::sqrt(squared(turned)) : 1;
    }
    blas.for_each_column(vectors.columns, vectors.rows * sizeof(T), [&](Range some, const Blas&) {
      for (int64_t j = some.begin; j < some.end; ++j) {
        for (int64_t i = 0; i < vectors.rows; ++i)
          vectors(i, j) = narrow<T>(phases[i] * static_cast<double>(std::real(vectors(i, j))));
      }
    });
  }

  const Problem& problem_;
  Matrix<Wide> diagonals_;
  std::optional<Heevd<T>> dense_;
  std::optional<Hbtrd<Wide>> hbtrd_;
  std::optional<Stevd<T>> tridiagonal_;
  std::optional<InverseIteration<Wide>> iteration_;
  Matrix<T> vectors_{};
};

Eigenpairs solve(Context& context, const Bands& bands, Extents batch, DType given,
                 const EighRequest& request) {
  const DType dtype = factored_as(given);
  const EighResults results(context, batch, bands.order, dtype, request);
  if (results.is_empty()) return results.tensors;

  // Many vectors take as much memory as the dense matrix, which is then the quickest way. So it is
  // for a band that is this wide a share of it.
  constexpr int64_t kOrderPerDiagonal = 32;
  const bool has_many_vectors = request.wants_vectors && !results.selection.bisects;
  const bool is_dense =
      bands.below > 1 &&
      (has_many_vectors ||
       !prefers(context, Route::hbtrd, bands.below <= bands.order / kOrderPerDiagonal));
  if (bands.below > 1 && !is_dense) take(context, Route::hbtrd);
  const BandPacker packer(context.isa(), bands,
                          is_complex(dtype) ? DType::complex128 : DType::float64);
  const int64_t width = is_dense || has_many_vectors ? bands.order : 1;
  const double cost =
      width > 1 ? 4 : static_cast<double>(results.selection.wanted.size() * bands.count());
  for_each_matrix<BandedEigh>(context, {batch, dtype, bands.order, width, cost},
                              Problem{bands, packer, results, is_dense});
  return results.tensors;
}

}  // namespace

Eigenpairs eigh_banded(Context& context, const View& bands, tsr_align align,
                       const EighRequest& request) {
  require_known_flags(request.flags, TSR_UPPER);
  require_rank(bands, 2, "bands", "[..., K, N]");
  const bool upper = request.flags == TSR_UPPER;
  const int64_t below = upper ? 0 : std::max<int64_t>(row_count(bands) - 1, 0);
  return solve(context, Bands::packed(bands, align, below).hermitian(upper),
               batch_axes(bands, 2).shape, bands.dtype, request);
}

Eigenpairs eigh_tridiagonal(Context& context, const View& diagonal, const View& lower,
                            const EighRequest& request) {
  const Bands bands = Bands::tridiagonal(lower, diagonal, lower).hermitian(false);
  return solve(context, bands, broadcast_batches({"diagonal", diagonal, 1}, {"lower", lower, 1}),
               promote(diagonal.dtype, lower.dtype), request);
}

}  // namespace tensor::linalg
