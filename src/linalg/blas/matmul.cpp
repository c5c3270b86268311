#include "linalg/blas/matmul.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "core/overlap.h"
#include "core/promotion.h"
#include "iter/transfer.h"
#include "linalg/blas/gemm.h"
#include "linalg/blas/gemm_small.h"
#include "linalg/matrices.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

DType dtype_for(const View& a, const View& b, const Tensor* result) {
  const DType operands = promote(a.dtype, b.dtype);
  if (result == nullptr || result->dtype == operands) return operands;
  require_castable(operands, result->dtype);
  return product_dtype(operands, result->dtype);
}

// A sum of zeros and ones in float32 is 0 only if every term is, however many there are.
DType accumulator_of(DType dtype) {
  if (dtype == DType::boolean) return DType::float32;
  return is_integer(dtype) && size_of(dtype) < 4 ? DType::int32 : computed_as(dtype);
}

// The checked operands of a call, with its result if that is given.
class Matmul {
 public:
  Matmul(Isa isa, const View& a, const View& b, uint32_t flags, const Tensor* result)
      : dtype(dtype_for(a, b, result)),
        computed_(accumulator_of(dtype)),
        a_(a),
        b_(b),
        read_a_(isa, a.dtype, computed_, (flags & TSR_ADJOINT) != 0),
        read_b_(isa, b.dtype, computed_),
        adjoint_((flags & TSR_ADJOINT) != 0) {
    require_known_flags(flags, TSR_ADJOINT);
    require_rank(a, 1, "a", "[..., M, K] or [K]");
    require_rank(b, 1, "b", "[..., K, N] or [K]");
    const bool turned = adjoint_ && a.rank() > 1;
    const int64_t depth = turned ? row_count(a) : column_count(a);
    const int64_t b_depth = b.shape[b.rank() - inner_axes(b)];
    if (depth != b_depth) {
      fail(TSR_SHAPE_MISMATCH, adjoint_ ? "the adjoint of a " : "a ", a.shape, " has ", depth,
           " columns, but b ", b.shape, " has ", b_depth, " rows");
    }
    shape = broadcast_batches({"a", a, inner_axes(a)}, {"b", b, inner_axes(b)});
    lengths_ = {1, 1, depth};
    if (a.rank() > 1) shape.push_back(lengths_.rows = turned ? column_count(a) : row_count(a));
    if (b.rank() > 1) shape.push_back(lengths_.columns = column_count(b));
    if (result != nullptr) result->require_writable(shape);
  }

  bool uses_onednn(Context& context, const View& result) const {
    if (result.size() == 0 || lengths_.depth == 0) return false;
    const int64_t segments = depth_segments(context, lengths_.depth, result.size(), computed_);
    return suits_onednn(
        context, is_direct(result) ? batch(result, segments) : batch(stage(nullptr), segments));
  }

  void run(Context& context, const View& result) const {
    if (result.size() == 0) return;
    if (lengths_.depth == 0) {
      alignas(double) std::array<std::byte, kLargestElement> zero{};
      return transfer(context, {zero.data(), result.dtype, {}, {}}, result);
    }
    const int64_t segments = depth_segments(context, lengths_.depth, result.size(), computed_);
    if (segments > 1 || !is_direct(result)) return run_staged(context, result, segments);
    gemm(context, batch(result, 1));
  }

  DType dtype;
  Dims shape;

 private:
  static size_t inner_axes(const View& x) { return std::min<size_t>(x.rank(), 2); }

  Layout stage(const std::byte* scratch) const {
    checked_byte_count(computed_, shape);
    return Layout::row_major(scratch, computed_, shape);
  }

  bool is_direct(const View& result) const {
    return result.dtype == computed_ && dtype == computed_ &&
           (result.data == nullptr || (!may_overlap(a_, result) && !may_overlap(b_, result)));
  }

  GemmBatch batch(const View& result, int64_t segments) const {
    const bool has_rows = a_.rank() > 1;
    const bool has_columns = b_.rank() > 1;
    Tile left = has_rows ? first_matrix(a_) : Tile{a_.data, 0, step_from_end(a_, 1)};
    if (has_rows && adjoint_) left = left.transposed();
    const Tile right = has_columns ? first_matrix(b_) : Tile{b_.data, step_from_end(b_, 1), 0};
    const Tile target{result.data, has_rows ? step_from_end(result, has_columns ? 2 : 1) : 0,
                      has_columns ? step_from_end(result, 1) : 0};
    return {{{left, read_a_}, {right, read_b_}, target, lengths_, Update::assign},
            batch_axes(a_, inner_axes(a_)),
            batch_axes(b_, inner_axes(b_)),
            batch_axes(result, inner_axes(a_) + inner_axes(b_) - 2),
            segments};
  }

  // Not inlined, so that other calls do not pay for its stack frame.
  [[gnu::noinline]] void run_staged(Context& context, const View& result, int64_t segments) const {
    const int64_t bytes = checked_byte_count(computed_, shape);
    const Scratch scratch(context.heap(), checked_multiply(bytes, segments));
    const Layout sums = stage(scratch.of());
    gemm(context, batch(sums, segments));
    transfer(context, sums, result);
  }

  DType computed_;
  const View& a_;
  const View& b_;
  Mover read_a_;
  Mover read_b_;
  bool adjoint_;
  GemmShape lengths_;
};

// A call on two small matrices or vectors of one dtype, if that is what it has been given.
class SmallMatmul {
 public:
  [[gnu::always_inline]] SmallMatmul(const Context& context, const View& a, const View& b,
                                     uint32_t flags)
      : dtype_(a.dtype), size_(a.element_size()) {
    const bool is_real = dtype_ == DType::float64 ||
                         (dtype_ == DType::float32 && context.backend() != TSR_BACKEND_ONEDNN);
    if (!(is_real ? flags == 0 || flags == TSR_ADJOINT : is_complex(dtype_) && flags == 0)) return;
    if (b.dtype != dtype_ || a.rank() - 1 > 1 || b.rank() - 1 > 1) return;
    has_rows_ = a.rank() == 2;
    has_columns_ = b.rank() == 2;
    const size_t inner = has_rows_ && flags == 0 ? 1 : 0;
    const GemmShape shape{has_rows_ ? a.shape[1 - inner] : 1, has_columns_ ? b.shape[1] : 1,
                          a.shape[inner]};
    if (shape.depth != b.shape[0] || !is_small(shape)) return;
    product_ = {{a.data, has_rows_ ? a.strides[1 - inner] * size_ : 0, a.strides[inner] * size_},
                {b.data, b.strides[0] * size_, has_columns_ ? b.strides[1] * size_ : size_},
                packed_tile(nullptr, shape.columns, size_),
                shape,
                Update::assign};
    applies_ = prefers(context, Route::gemm_small, true);
  }

  explicit operator bool() const { return applies_; }

  [[gnu::always_inline]] Ref<Tensor> make_result(Heap& heap) const {
    const std::array lengths{product_.shape.rows, product_.shape.columns};
    return Tensor::empty(heap, dtype_, Extents(lengths).subspan(has_rows_ ? 0 : 1, rank()));
  }

  [[gnu::always_inline]] bool can_write(const Tensor& result) const {
    const auto [rows, columns, depth] = product_.shape;
    if (result.dtype != dtype_ || result.rank() != rank() ||
        (has_rows_ && result.shape[0] != rows) ||
        (has_columns_ && result.shape.back() != columns)) {
      return false;
    }
    const auto begin = reinterpret_cast<uintptr_t>(result.data);
    const Footprint written{begin, begin + rows * product_.result.row_step};
    return result.is_contiguous() && result.is_writable() &&
           is_apart(product_.left, rows, depth, written) &&
           is_apart(product_.right, depth, columns, written);
  }

  [[gnu::always_inline]] bool try_run(const Context& context, const View& result) {
    product_.result.start = result.data;
    take(context, Route::gemm_small);
    return try_small_gemm(context, dtype_, product_);
  }

 private:
  size_t rank() const { return (has_rows_ ? 1 : 0) + (has_columns_ ? 1 : 0); }

  // Operands that run backwards are left to the long way.
  bool is_apart(const Tile& x, int64_t rows, int64_t columns, const Footprint& other) const {
    const auto begin = reinterpret_cast<uintptr_t>(x.start);
    const uintptr_t end = begin + (rows - 1) * x.row_step + (columns - 1) * x.column_step + size_;
    return (x.row_step | x.column_step) >= 0 && (end <= other.begin || other.end <= begin);
  }

  DType dtype_;
  int64_t size_;
  bool has_rows_ = false;
  bool has_columns_ = false;
  bool applies_ = false;
  kernels::GemmTile product_;
};

// The long ways are not inlined, so that short calls do not pay for their stack frames.

[[gnu::noinline]] Ref<Tensor> multiply(Context& context, const View& a, const View& b,
                                       uint32_t flags) {
  const Matmul call(context.isa(), a, b, flags, nullptr);
  Ref<Tensor> result = Tensor::empty(context.heap(), call.dtype, call.shape);
  call.run(context, *result);
  return result;
}

[[gnu::noinline]] void multiply_into(Context& context, const View& a, const View& b, uint32_t flags,
                                     Tensor& result) {
  Matmul(context.isa(), a, b, flags, &result).run(context, result);
}

}  // namespace

Ref<Tensor> matmul(Context& context, const View& a, const View& b, uint32_t flags) {
  SmallMatmul small(context, a, b, flags);
  if (!small) return multiply(context, a, b, flags);
  Ref<Tensor> result = small.make_result(context.heap());
  if (!small.try_run(context, *result)) multiply_into(context, a, b, flags, *result);
  return result;
}

void matmul_into(Context& context, const View& a, const View& b, uint32_t flags, Tensor& result) {
  SmallMatmul small(context, a, b, flags);
  if (!small || !small.can_write(result) || !small.try_run(context, result))
    multiply_into(context, a, b, flags, result);
}

tsr_backend matmul_backend(Context& context, const View& a, const View& b, uint32_t flags,
                           const Tensor* result) {
  const Matmul call(context.isa(), a, b, flags, result);
  checked_byte_count(call.dtype, call.shape);
  const Layout target =
      result != nullptr ? Layout(*result) : Layout::row_major(nullptr, call.dtype, call.shape);
  return call.uses_onednn(context, target) ? TSR_BACKEND_ONEDNN : TSR_BACKEND_BUILT_IN;
}

}  // namespace tensor::linalg
