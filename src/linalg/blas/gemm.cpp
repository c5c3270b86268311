#include "linalg/blas/gemm.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/machine.h"
#include "base/range_watch.h"
#include "linalg/blas/gemm_repair.h"
#include "linalg/blas/gemm_thin.h"
#include "linalg/blas/pairwise_gemm.h"
#include "linalg/interleaved.h"
#include "onednn/product.h"

namespace tensor::linalg {
namespace {

// == The choice of route ==

// Up to this many elements in all three matrices, interleaving a batch costs less than setting up
// each product.
constexpr int64_t kLargestInterleaved = 192;
constexpr int64_t kShortestInterleavedBatch = 16;
// So few rows do not repay packing a transposed operand with several times as many columns.
constexpr int64_t kFewRows = 48;
constexpr int64_t kManyColumnsForEachRow = 4;
// A triangle saves only whole strips, and this is the widest.
constexpr int64_t kShortestSyrkBytes = 192;
// A deep product with a small result is cut along its depth, and the segments' results are added
// pairwise. That keeps long sums accurate and gives threads something to share.
constexpr int64_t kShortestSegment = 8192;
constexpr int64_t kLargestSegmentedResult = 1 << 16;
constexpr int64_t kMostPartialBytes = 2 << 20;
// Beyond this depth, running sums would drift, so runs of terms are added pairwise too.
constexpr int64_t kDeepestPlainSum = 1 << 16;
// The terms that each route adds to its result in 64 to 128 steps, which drift little.
constexpr int64_t kAxpyRun = 512;
constexpr int64_t kDotRun = 65536;
constexpr int64_t kPackedRun = 16384;

bool pays_to_interleave(const GemmShape& shape, int64_t entries) {
  const auto [rows, columns, depth] = shape;
  return entries >= kShortestInterleavedBatch && std::max({rows, columns, depth}) <= kShortestDot &&
         (rows + columns) * depth + rows * columns <= kLargestInterleaved;
}

// For a result that lies by columns. And for x @ w.T with few rows x, which then reads w in place.
bool pays_to_transpose(const GemmProblem& problem, int64_t size) {
  const auto [rows, columns, depth] = problem.shape;
  if (problem.result.column_step != size && problem.result.row_step == size) return true;
  return rows <= kFewRows && columns >= kManyColumnsForEachRow * rows && depth >= kLongDot &&
         !problem.right.has_contiguous_rows() && problem.right.transposed().has_contiguous_rows();
}

// Whether each product is of a real matrix and its own transpose. The same terms then meet in the
// same order on both sides of the diagonal, which is not so for an imaginary part.
bool is_symmetric(const GemmBatch& batch) {
  const Tile left = batch.first.left.elements.transposed();
  const Tile& right = batch.first.right.elements;
  return left.start == right.start && left.row_step == right.row_step &&
         left.column_step == right.column_step &&
         batch.first.shape.rows == batch.first.shape.columns &&
         batch.left.dtype == batch.right.dtype && !is_complex(batch.result.dtype) &&
         same_extents(batch.left.shape, batch.right.shape) &&
         same_extents(batch.left.strides, batch.right.strides);
}

struct Choice {
  Route route;
  bool transposed = false;
  int64_t pairwise_run = 0;  // the terms in each, if runs are added pairwise
  bool one_triangle = false;
};

// `problem` is the batch's first, or the first segment of that.
Choice choose_route(const Context& context, const GemmBatch& batch, const GemmProblem& problem) {
  const int64_t size = batch.result.element_size();
  const bool assigns = problem.update == Update::assign;
  if (assigns && batch.segments == 1 &&
      prefers(context, Route::gemm_interleaved,
              pays_to_interleave(problem.shape, batch.entries.longest()))) {
    return {take(context, Route::gemm_interleaved)};
  }
  const auto by = [&](Route route, bool transposed, int64_t run) {
    const bool pairwise =
        assigns && problem.shape.depth > run && is_inexact(batch.result.dtype) &&
        prefers(context, Route::gemm_pairwise, batch.first.shape.depth > kDeepestPlainSum);
    if (pairwise) take(context, Route::gemm_pairwise);
    return Choice{take(context, route), transposed, pairwise ? run : 0};
  };
  const auto suits_axpy = [&](const GemmProblem& way) {
    return way.result.column_step == size &&
           prefers(context, Route::gemm_axpy,
                   axpy_pays(way.shape, size, way.right.has_contiguous_rows()));
  };
  const auto suits_dot = [&](const GemmProblem& way) {
    return prefers(context, Route::gemm_dot,
                   dot_pays(way.shape, size, way.left.has_contiguous_rows()));
  };
  const GemmProblem turned = problem.transposed();
  if (suits_axpy(problem)) return by(Route::gemm_axpy, false, kAxpyRun);
  if (suits_axpy(turned)) return by(Route::gemm_axpy, true, kAxpyRun);
  if (suits_dot(problem)) return by(Route::gemm_dot, false, kDotRun);
  if (suits_dot(turned)) return by(Route::gemm_dot, true, kDotRun);
  Choice choice = prefers(context, Route::gemm_transposed, pays_to_transpose(problem, size))
                      ? by(Route::gemm_transposed, true, kPackedRun)
                      : by(Route::gemm_packed, false, kPackedRun);
  choice.one_triangle =
      assigns && is_symmetric(batch) &&
      prefers(context, Route::syrk, problem.shape.rows * size > kShortestSyrkBytes);
  if (choice.one_triangle) take(context, Route::syrk);
  return choice;
}

}  // namespace

int64_t depth_segments(const Context& context, int64_t depth, int64_t elements, DType computed) {
  if (depth < 2 * kShortestSegment || elements > kLargestSegmentedResult) return 1;
  const bool for_onednn = computed == DType::float32 && onednn::takes_products(context);
  if (!prefers(context, Route::gemm_split_k, !for_onednn || elements == 1)) return 1;
  take(context, Route::gemm_split_k);
  return std::min(depth / kShortestSegment, kMostPartialBytes / (elements * size_of(computed)));
}

// == Running a batch ==

namespace {

// A rough guess, for choosing the number of threads.
double nanoseconds_for(const GemmBatch& batch) {
  const GemmShape& shape = batch.first.shape;
  const double moved =
      static_cast<double>(shape.rows + shape.columns) * static_cast<double>(shape.depth) +
      static_cast<double>(shape.rows * shape.columns);
  return static_cast<double>(batch.entries.items() * batch.result.element_size()) *
         (moved * kNanosecondsPerByte + shape.terms() * kNanosecondsPerTermByte);
}

int64_t result_elements(const GemmBatch& batch) {
  return batch.entries.items() * batch.first.shape.rows * batch.first.shape.columns;
}

// The largest tile of a grid of `parts`. Each tile reads its own rows and columns of the operands,
// so the squarest is best.
GemmShape tile_of(const GemmShape& shape, int64_t parts) {
  GemmShape best = shape;
  const auto cost = [](const GemmShape& tile) {
    constexpr int64_t kTermsPerElementPacked = 16;
    return tile.rows * tile.columns / kTermsPerElementPacked + tile.rows + tile.columns;
  };
  for (int64_t down = 1; down <= parts && parts > 1; ++down) {
    if (parts % down != 0) continue;
    const GemmShape tile{part_length(shape.rows, down, kRowGrain),
                         part_length(shape.columns, parts / down, kColumnGrain), shape.depth};
    if (cost(tile) < cost(best)) best = tile;
  }
  return best;
}

// For a symmetric product: squares, so that each is the mirror of another, and enough of them to
// even out the half of them that need no work.
GemmShape square_tile_of(const GemmShape& shape, int64_t parts) {
  if (parts == 1) return shape;
  const auto across = static_cast<int64_t>(std::ceil(std::sqrt(4 * static_cast<double>(parts))));
  const int64_t side = part_length(shape.rows, across, kColumnGrain);
  return {side, side, shape.depth};
}

// Calls run(problem, scratch) for each tile of each segment of each product. A tile is as deep as a
// segment, and is of the product's transpose if that is `transposed`.
template <class Run>
void for_each_tile(Context& context, const GemmBatch& batch, bool transposed, const GemmShape& tile,
                   size_t scratch_bytes, const Run& run) {
  const int64_t rows = transposed ? batch.first.shape.columns : batch.first.shape.rows;
  const int64_t columns = transposed ? batch.first.shape.rows : batch.first.shape.columns;
  const int64_t across = ceil_divide(columns, tile.columns);
  const int64_t tiles = ceil_divide(rows, tile.rows) * across;
  Batch items = batch.entries;
  items.cut(batch.segments * tiles);
  BatchDriver(context, items, {nanoseconds_for(batch), scratch_bytes})
      .run(batch.operands(), [&](const BatchItem& item, const Team& team, const auto& cursor) {
        GemmProblem problem = batch.at(cursor);
        if (batch.segments > 1) {
          const int64_t segment = item.part() / tiles;
          problem.result.start += segment * result_elements(batch) * batch.result.element_size();
          problem = problem.terms(part_of(problem.shape.depth, tile.depth, segment), problem.result,
                                  Update::assign);
        }
        if (transposed) problem = problem.transposed();
        if (tiles > 1) {
          problem = problem.part(part_of(rows, tile.rows, item.part() % tiles / across),
                                 part_of(columns, tile.columns, item.part() % across));
        }
        run(problem, team.scratch);
      });
}

// Computes a square tile on or above the diagonal, and copies it to its place below.
template <class Method>
void syrk(const Context& context, const Method& method, GemmProblem tile, int64_t size,
          std::byte* scratch) {
  tile.diagonal_offset -= GemmProblem::kWhole;
  if (tile.diagonal_offset < 0) return;
  method.run(tile, scratch);
  mirror(context, tile, size);
}

template <class Method>
void gemm_by(Context& context, const GemmBatch& batch, const Choice& choice,
             const GemmShape& tile) {
  const auto run = [&](const auto& method) {
    for_each_tile(context, batch, choice.transposed, tile, method.scratch_bytes(),
                  [&](const GemmProblem& part, std::byte* scratch) {
                    if (!choice.one_triangle) return method.run(part, scratch);
                    syrk(context, method, part, batch.result.element_size(), scratch);
                  });
  };
  if (choice.pairwise_run == 0) return run(Method(context, batch.result.dtype, tile));
  run(PairwiseGemm<Method>(context, batch.result.dtype, tile, choice.pairwise_run));
}

void gemm_interleaved(Context& context, const GemmBatch& batch) {
  const auto& kernels = kernels::gemm_kernels(context.isa(), batch.result.dtype);
  const Mover write(context.isa(), batch.result.dtype, batch.result.dtype);
  const int64_t size = batch.result.element_size();
  const int64_t lanes = kernels.interleave;
  const GemmShape shape = batch.first.shape;
  const int64_t elements = (shape.rows + shape.columns) * shape.depth + shape.rows * shape.columns;
  Batch groups = batch.entries;
  groups.interleave(lanes);
  BatchDriver(context, groups,
              {nanoseconds_for(batch), static_cast<size_t>(elements * lanes * size)})
      .run(batch.operands(), [&](const BatchItem& item, const Team& team, const auto& cursor) {
        const GemmProblem first = batch.at(cursor);
        const Interleaved left{team.scratch, shape.rows, shape.depth, size, lanes};
        const Interleaved right{left.end(), shape.depth, shape.columns, size, lanes};
        const Interleaved result{right.end(), shape.rows, shape.columns, size, lanes};
        left.gather(first.left.read, {first.left.elements, item.step(batch.left), item.count()});
        right.gather(first.right.read,
                     {first.right.elements, item.step(batch.right), item.count()});
        kernels.interleaved({left.runs(), right.runs(), result.runs(), shape, Update::assign});
        result.scatter(write, {first.result, item.step(batch.result), item.count()});
      });
}

// For as many terms as whole segments hold.
void gemm_built_in(Context& context, const GemmBatch& batch) {
  GemmProblem first = batch.first;
  first.shape.depth /= batch.segments;
  const Choice choice = choose_route(context, batch, first);
  if (choice.route == Route::gemm_interleaved) return gemm_interleaved(context, batch);
  const int64_t parts = batch.entries.parts_wanted(context, nanoseconds_for(batch), batch.segments);
  const GemmShape shape = choice.transposed ? first.transposed().shape : first.shape;
  const GemmShape tile = (choice.one_triangle ? square_tile_of : tile_of)(shape, parts);
  (choice.route == Route::gemm_axpy  ? gemm_by<UnpackedGemm<Route::gemm_axpy>>
   : choice.route == Route::gemm_dot ? gemm_by<UnpackedGemm<Route::gemm_dot>>
                                     : gemm_by<PackedGemm>)(context, batch, choice, tile);
}

// Adds the terms that were left over, and then the segments' results pairwise.
[[gnu::noinline]] void join_segments(Context& context, const GemmBatch& batch) {
  const GemmProblem& first = batch.first;
  if (const int64_t depth = first.shape.depth; depth % batch.segments > 0) {
    GemmBatch rest = batch;
    rest.first = first.terms({depth - depth % batch.segments, depth}, first.result, Update::add);
    rest.segments = 1;
    gemm_built_in(context, rest);
  }
  const View& sums = batch.result;
  const kernels::MapKernel add = kernels::binary_kernels(context.isa(), TSR_ADD, sums.dtype)[0];
  const int64_t bytes = result_elements(batch) * sums.element_size();
  for (int64_t count = batch.segments, half = 0; (half = count / 2) > 0; count -= half) {
    const std::array<const std::byte*, 2> halves{sums.data, sums.data + (count - half) * bytes};
    add(halves.data(), sums.data, half * result_elements(batch));
  }
}

std::optional<onednn::Product> describe(const GemmProblem& given) {
  const bool by_columns = given.result.column_step != sizeof(float) && given.shape.columns > 1;
  const GemmProblem problem = by_columns ? given.transposed() : given;
  return onednn::describe(
      {problem.left.elements, problem.right.elements, problem.result, problem.shape});
}

// A tile that oneDNN fails runs on the built-in kernels.
[[gnu::noinline]] void gemm_in_onednn(Context& context, const GemmBatch& batch) {
  const GemmShape tile = onednn::tile_of(batch.first.shape);
  const PackedGemm fallback(context, DType::float32, tile);
  for_each_tile(context, batch, false, tile, fallback.scratch_bytes(),
                [&](const GemmProblem& part, std::byte* scratch) {
                  const std::optional<onednn::Product> described = describe(part);
                  if (!described || !onednn::try_product(context, *described))
                    fallback.run(part, scratch);
                });
}

// It takes no memory, as the result has been written.
[[gnu::noinline]] void repair(Context& context, GemmBatch batch) {
  batch.segments = 1;
  const GemmShape tile{kRowGrain, batch.first.shape.columns, batch.first.shape.depth};
  for_each_tile(context, batch, false, tile, 0, [&](const GemmProblem& part, std::byte*) {
    repair_overflow(context, part, batch.result.dtype);
  });
}

}  // namespace

GemmBatch::GemmBatch(const GemmProblem& problem, const View& lefts, const View& rights,
                     const View& results, int64_t segment_count)
    : first(problem),
      left(lefts),
      right(rights),
      result(results),
      entries(results.shape, lefts, rights, results),
      segments(segment_count) {
  LoopPlan& loops = entries.loops();
  for (size_t level = 0; level < loops.size();) {
    const auto loop = loops[level];
    const bool down = loop.step(right) == 0;
    int64_t& length = down ? first.shape.rows : first.shape.columns;
    int64_t& step = down ? first.left.elements.row_step : first.right.elements.column_step;
    int64_t& result_step = down ? first.result.row_step : first.result.column_step;
    const int64_t next = loop.step(down ? left : right);
    const bool continues = next == length * step && loop.step(result) == length * result_step;
    if ((!down && loop.step(left) != 0) || (length > 1 && !continues)) {
      ++level;
      continue;
    }
    if (length == 1) {
      step = next;
      result_step = loop.step(result);
    }
    length *= loops.take(level).length;
  }
}

bool suits_onednn(const Context& context, const GemmBatch& batch) {
  const GemmProblem& first = batch.first;
  return batch.result.dtype == DType::float32 && onednn::takes_products(context) &&
         batch.segments == 1 && first.left.read.get().only_copies() &&
         first.right.read.get().only_copies() && describe(first) && onednn::prepare_products();
}

void gemm(Context& context, const GemmBatch& batch) {
  const RangeWatch watch;
  (suits_onednn(context, batch) ? gemm_in_onednn : gemm_built_in)(context, batch);
  if (batch.segments > 1) join_segments(context, batch);
  if (watch.overflowed() && is_inexact(batch.result.dtype)) repair(context, batch);
}

}  // namespace tensor::linalg
