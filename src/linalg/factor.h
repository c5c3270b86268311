#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {

// A batch of factored matrices, which never changes once made. A kind of factor supplies the
// virtual functions, and the functions after the class do the rest.
//
// A matrix that the input repeats with a stride of 0 is held once. The virtual functions speak of
// the held matrices, whose batch shape has 1 along such axes and so broadcasts to the whole.
class Factor {
 public:
  Factor(const Factor&) = delete;
  Factor& operator=(const Factor&) = delete;

  // As HeapObject's, but for any kind, which must have no other base.
  template <class Kind, class... Arguments>
  static Ref<Factor> create(Heap& heap, Arguments&&... arguments) {
    void* block = heap.allocate(sizeof(Kind));
    try {
      Factor* factor = new (block) Kind(std::forward<Arguments>(arguments)...);
      factor->home_ = &heap;
      factor->bytes_ = sizeof(Kind);
      heap.retain();
      return Ref<Factor>::adopt(factor);
    } catch (...) {
      heap.deallocate(block, sizeof(Kind));
      throw;
    }
  }

  void retain() const { references_.increment(); }
  void release() const;

  DType dtype() const { return dtype_; }
  Extents shape() const { return shape_; }  // [..., N, N]
  int64_t order() const { return shape().back(); }
  Extents batch() const { return shape().first(held_.size()); }
  Extents held() const { return held_; }
  int64_t held_count() const;

  // `solution` is [..., N, M], not empty, and of this dtype or a wider one to compute in. The held
  // matrices and `rhs`, of any dtype, broadcast to it. `rhs` is exactly it or apart from it.
  // Nothing is written if this throws, unless it was cancelled.
  virtual void solve(Context& context, const View& rhs, const View& solution,
                     bool adjoint) const = 0;

  // Of U, as [held..., N] with any strides. Zeros give a determinant of 0.
  virtual Layout diagonal() const = 0;

  // Whether L has U's diagonal, as in Cholesky, and not ones.
  virtual bool shares_diagonal() const = 0;

  // The 1-norm of each matrix, as contiguous float64 [held...].
  virtual const Tensor& norms() const = 0;

  // New row-major tensors, [held..., rows, N].
  virtual Ref<Tensor> lower(Context& context) const = 0;
  virtual Ref<Tensor> upper(Context& context) const = 0;

  // A new row-major int64 [held..., N], or null if no step swapped rows.
  virtual Ref<Tensor> pivots(Context& context) const = 0;

 protected:
  // `matrices` is the input, dense or bands: [..., rows, N]. `dtype` is float32, float64,
  // complex64 or complex128.
  Factor(const View& matrices, DType dtype);
  virtual ~Factor() = default;

 private:
  mutable RefCount references_;
  Heap* home_ = nullptr;
  size_t bytes_ = 0;
  DType dtype_;
  Dims shape_;
  Dims held_;
};

namespace linalg {

Ref<Tensor> factor_solve(Context& context, const tensor::Factor& factor, const View& rhs,
                         uint32_t flags);
void factor_solve_into(Context& context, const tensor::Factor& factor, const View& rhs,
                       uint32_t flags, Tensor& result);
Ref<Tensor> factor_inv(Context& context, const tensor::Factor& factor);

Ref<Tensor> factor_lower(Context& context, const tensor::Factor& factor);
Ref<Tensor> factor_upper(Context& context, const tensor::Factor& factor);
Ref<Tensor> factor_pivots(Context& context, const tensor::Factor& factor);

// No partial product overflows or underflows.
Ref<Tensor> factor_det(Context& context, const tensor::Factor& factor);
std::array<Ref<Tensor>, 2> factor_slogdet(Context& context, const tensor::Factor& factor);

Ref<Tensor> factor_rcond(Context& context, const tensor::Factor& factor);

// Turns row-major int64 distances of swaps, [..., N], into the rows that were swapped with.
void add_row_numbers(const Context& context, const Tensor& distances);

// Row-major results for the held matrices, repeated for the whole batch.
Ref<Tensor> for_whole_batch(Context& context, const tensor::Factor& factor, Ref<Tensor> held);

}  // namespace linalg
}  // namespace tensor
