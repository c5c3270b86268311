#include "linalg/blas/matmul.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/range_watch.h"
#include "core/overlap.h"
#include "core/promotion.h"
#include "iter/transfer.h"
#include "linalg/blas/gemm.h"
#include "linalg/blas/product_dtype.h"
#include "linalg/matrices.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

// A deep product with a small result is cut along its depth, and the segments' results are added
// pairwise. That keeps long sums accurate and gives threads something to share.
constexpr int64_t kShortestSegment = 8192;
constexpr int64_t kLargestSegmentedResult = 1 << 16;
constexpr int64_t kMostPartialBytes = 2 << 20;

// Beyond this depth, the terms within a segment are added pairwise too.
constexpr int64_t kDeepestPlainSum = 1 << 16;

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
    if (result.size() == 0 || lengths_.depth == 0 || segments(context, result) > 1) return false;
    return suits_onednn(context, is_direct(result) ? products(result) : products(stage(nullptr)));
  }

  void run(Context& context, const View& result) const {
    if (result.size() == 0) return;
    if (lengths_.depth == 0) {
      alignas(double) std::array<std::byte, kLargestElement> zero{};
      return transfer(context, {zero.data(), result.dtype, {}, {}}, result);
    }
    const int64_t count = segments(context, result);
    if (count > 1 || !is_direct(result)) return run_staged(context, result, count);
    sum_into(context, result, 1);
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

  int64_t segments(const Context& context, const View& result) const {
    const bool forced = computed_ == DType::float32 && context.backend() == TSR_BACKEND_ONEDNN;
    if (lengths_.depth < 2 * kShortestSegment || result.size() > kLargestSegmentedResult ||
        (forced && result.size() > 1)) {
      return 1;
    }
    return std::min(lengths_.depth / kShortestSegment,
                    kMostPartialBytes / (result.size() * size_of(computed_)));
  }

  GemmBatch products(const View& result) const {
    const bool has_rows = a_.rank() > 1;
    const bool has_columns = b_.rank() > 1;
    Tile left = has_rows ? first_matrix(a_) : Tile{a_.data, 0, step_from_end(a_, 1)};
    if (has_rows && adjoint_) left = left.transposed();
    const Tile right = has_columns ? first_matrix(b_) : Tile{b_.data, step_from_end(b_, 1), 0};
    const Tile target{result.data, has_rows ? step_from_end(result, has_columns ? 2 : 1) : 0,
                      has_columns ? step_from_end(result, 1) : 0};
    const std::array batches{batch_axes(a_, inner_axes(a_)), batch_axes(b_, inner_axes(b_)),
                             batch_axes(result, inner_axes(a_) + inner_axes(b_) - 2)};
    const std::array<const View*, 3> operands{batches.data(), &batches[1], &batches[2]};
    GemmBatch all{{{left, read_a_}, {right, read_b_}, target, lengths_, Update::assign},
                  LoopNest(batches[2].shape, operands),
                  computed_,
                  lengths_.depth > kDeepestPlainSum && is_inexact(dtype)};
    all.fold();
    return all;
  }

  void sum_into(Context& context, const View& sums, int64_t segments) const {
    const RangeWatch watch;
    if (segments > 1) {
      run_segments(context, sums, segments);
    } else {
      run_whole(context, sums);
    }
    if (watch.overflowed() && is_inexact(dtype)) repair_overflow(context, products(sums));
  }

  void run_whole(Context& context, const View& result) const {
    const GemmBatch all = products(result);
    if (suits_onednn(context, all)) return gemm_in_onednn(context, all);
    gemm(context, all);
  }

  // `partials` is followed by room for the other segments' results.
  void run_segments(Context& context, const View& partials, int64_t count) const {
    const int64_t bytes = partials.size() * partials.element_size();
    GemmBatch all = products(partials);
    GemmBatch rest = all;
    const int64_t depth = all.first.shape.depth =
        std::max(kShortestSegment, lengths_.depth / count);
    all.loops.add_outermost({count,
                             {depth * all.first.left.elements.column_step,
                              depth * all.first.right.elements.row_step, bytes}});
    gemm(context, all);
    if (const int64_t done = count * depth; done < lengths_.depth) {
      rest.first = {rest.first.left.corner(0, done),
                    rest.first.right.corner(done, 0),
                    rest.first.result,
                    {rest.first.shape.rows, rest.first.shape.columns, lengths_.depth - done},
                    Update::add};
      gemm(context, rest);
    }
    const kernels::MapKernel add = kernels::binary_kernels(context.isa(), TSR_ADD, computed_)[0];
    for (int64_t half = 0; (half = count / 2) > 0; count -= half) {
      const std::array<const std::byte*, 2> halves{partials.data,
                                                   partials.data + (count - half) * bytes};
      add(halves.data(), partials.data, half * partials.size());
    }
  }

  // Not inlined, so that other calls do not pay for its stack frame.
  [[gnu::noinline]] void run_staged(Context& context, const View& result, int64_t count) const {
    const int64_t bytes = checked_byte_count(computed_, shape);
    const Scratch scratch(context.heap(), checked_multiply(bytes, count));
    const Layout sums = stage(scratch.of());
    sum_into(context, sums, count);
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

}  // namespace

Ref<Tensor> matmul(Context& context, const View& a, const View& b, uint32_t flags) {
  const Matmul call(context.isa(), a, b, flags, nullptr);
  Ref<Tensor> result = Tensor::empty(context.heap(), call.dtype, call.shape);
  call.run(context, *result);
  return result;
}

void matmul_into(Context& context, const View& a, const View& b, uint32_t flags, Tensor& result) {
  Matmul(context.isa(), a, b, flags, &result).run(context, result);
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
