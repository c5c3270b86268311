#pragma once

// What every Hermitian eigenproblem does before and after its own work.

#include <cstdint>

#include "linalg/eigh/eigh.h"
#include "linalg/eigh/heevd.h"
#include "linalg/route.h"
#include "linalg/workspace/auxiliary.h"
#include "linalg/workspace/driver.h"

namespace tensor::linalg {

class EighResults {
 public:
  // Checks the request, and allocates.
  EighResults(Context& context, Extents batch, int64_t order, DType dtype,
              const EighRequest& request)
      : selection(select(context, order, request)),
        tensors{new_result(context, true, component_of(dtype), batch, {selection.wanted.size()}),
                new_result(context, request.wants_vectors, dtype, batch,
                           {order, selection.wanted.size()})} {}

  bool is_empty() const { return tensors[0]->size() == 0; }

  // Multiplies the values by 2 to the power of `exponent`, and gives the vectors their signs.
  template <class T>
  void write(const Blas& blas, const BatchItem& item, const double* values, int exponent,
             const Matrix<T>& vectors) const {
    using Real = ComponentOf<T>;
    const int64_t count = selection.wanted.size();
    Real* to = entry_of<Real>(item, *tensors[0], count);
    for (int64_t k = 0; k < count; ++k) to[k] = static_cast<Real>(shifted(values[k], exponent));
    if (!selection.has_vectors) return;
    Auxiliary<T>::fix_signs(blas, vectors);
    blas.store(vectors, entry_of<T>(item, *tensors[1], selection.order * count), count);
  }

  Selection selection;
  Eigenpairs tensors;

 private:
  static Selection select(const Context& context, int64_t order, const EighRequest& request) {
    // Bisection and inverse iteration gain below this share of the eigenvalues.
    constexpr int64_t kOrderPerBisected = 32;
    const int64_t first = request.first < 0 ? request.first + order : request.first;
    if (first < 0 || first > order || request.count < -1 || request.count > order - first) {
      fail(TSR_OUT_OF_RANGE, "first is ", request.first, " and count is ", request.count,
           ", but there are ", order, " eigenvalues");
    }
    const int64_t count = request.count == -1 ? order - first : request.count;
    const bool bisects = prefers(context, Route::stebz, count <= order / kOrderPerBisected);
    if (bisects) take(context, Route::stebz);
    return {order, {first, first + count}, request.wants_vectors, bisects};
  }
};

}  // namespace tensor::linalg
