#include "linalg/blas/gemm.h"

#include <algorithm>
#include <optional>

#include "base/machine.h"
#include "linalg/blas/gemm_repair.h"
#include "linalg/blas/pairwise_gemm.h"
#include "linalg/interleaved.h"
#include "linalg/parts.h"
#include "onednn/product.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

// Up to this many rows or columns, packing the other operand costs more than the arithmetic.
constexpr int64_t kThin = 3;
// Up to this depth the time goes in writing the result, which is quickest along whole rows.
constexpr int64_t kShallow = 4;
// With several rows, that holds only if they are long.
constexpr int64_t kLongRowBytes = 1024;
// Shorter rows and dot products do not repay their set-up.
constexpr int64_t kShortestRow = 16;
constexpr int64_t kShortestDot = 32;
// A strip this narrow has too few sums to hide their latency, so long dot products beat it.
constexpr int64_t kNarrowStripBytes = 32;
constexpr int64_t kLongDot = 256;
constexpr int64_t kFewRows = 48;
// Up to this many elements in all three matrices, turning a batch across the lanes costs less than
// setting up each product.
constexpr int64_t kLargestInterleaved = 192;
constexpr int64_t kShortestInterleavedBatch = 16;

// The terms that each method adds to its result in 64 to 128 steps, which drift little.
constexpr int64_t kRowRun = 512;
constexpr int64_t kDotRun = 65536;
constexpr int64_t kPackedRun = 16384;

// A rough guess, for choosing the number of threads.
double nanoseconds(const GemmBatch& products) {
  const auto rows = static_cast<double>(products.first.shape.rows);
  const auto columns = static_cast<double>(products.first.shape.columns);
  const auto depth = static_cast<double>(products.first.shape.depth);
  const double moved = (rows + columns) * depth + rows * columns;
  return static_cast<double>(products.loops.iterations() * size_of(products.computed)) *
         (moved * kNanosecondsPerByte + rows * columns * depth * kNanosecondsPerTermByte);
}

GemmProblem moved(GemmProblem product, const Steps& offsets) {
  product.left.elements.start += offsets[0];
  product.right.elements.start += offsets[1];
  product.result.start += offsets[2];
  return product;
}

// The largest tile of a grid of `parts`. Each tile reads its own rows and columns of the operands,
// so the squarest is best.
GemmShape tile_of(const GemmShape& shape, int64_t parts) {
  GemmShape best = shape;
  const auto cost = [](const GemmShape& tile) {
    constexpr int64_t kTermsPerElementPacked = 16;
    return tile.rows * tile.columns / kTermsPerElementPacked + tile.rows + tile.columns;
  };
  for (int64_t down = 1; down <= parts; ++down) {
    if (parts % down != 0) continue;
    const GemmShape tile{part_length(shape.rows, down, kRowGrain),
                         part_length(shape.columns, parts / down, kColumnGrain), shape.depth};
    if (cost(tile) < cost(best)) best = tile;
  }
  return best;
}

// `tried(product)` returns true if it has done the tile some other way.
template <class Method, class Tried>
void multiply_tiles(Context& context, const GemmProblem& first, const GemmBatch& products,
                    const GemmShape& tile, int workers, const Tried& tried) {
  const int64_t across = ceil_divide(first.shape.columns, tile.columns);
  const int64_t tiles = ceil_divide(first.shape.rows, tile.rows) * across;
  workers = static_cast<int>(std::min<int64_t>(workers, tiles * products.loops.iterations()));
  const Method method(context.isa(), products.computed, tile);
  const Scratch scratch(context.heap(), method.scratch_bytes(), workers);
  const Context* watcher = context.is_watched() ? &context : nullptr;
  share_parts(context, workers, products.loops, tiles,
              [&](const Steps& offsets, int64_t index, int worker) {
                GemmProblem product = moved(first, offsets);
                product.watcher = watcher;
                if (tiles > 1) {
                  product =
                      product.part(part_of(first.shape.rows, tile.rows, index / across),
                                   part_of(first.shape.columns, tile.columns, index % across));
                }
                if (!tried(product)) method.run(product, scratch.of(worker));
              });
}

int workers_for(const Context& context, const GemmBatch& products) {
  return context.split(context.threads(), nanoseconds(products)).workers;
}

template <class Method>
void multiply_by(Context& context, const GemmBatch& products) {
  const int workers = workers_for(context, products);
  const int64_t parts = parts_wanted(products.loops.iterations(), workers);
  const GemmShape& shape = products.first.shape;
  multiply_tiles<Method>(context, products.first, products,
                         parts > 1 ? tile_of(shape, parts) : shape, workers,
                         [](const GemmProblem&) { return false; });
}

template <class Method, int64_t kRun>
void multiply_in_runs(Context& context, const GemmBatch& products) {
  const GemmProblem& first = products.first;
  if (products.pairwise && first.update == Update::assign && first.shape.depth > kRun)
    return multiply_by<PairwiseGemm<Method, kRun>>(context, products);
  multiply_by<Method>(context, products);
}

void gemm_interleaved(Context& context, const GemmBatch& products) {
  const auto& kernels = kernels::gemm_kernels(context.isa(), products.computed);
  const Mover write(context.isa(), products.computed, products.computed);
  const int64_t size = size_of(products.computed);
  const GemmShape shape = products.first.shape;
  LoopNest loops = products.loops;
  const Loop batch = take_longest(loops);
  const int64_t elements = (shape.rows + shape.columns) * shape.depth + shape.rows * shape.columns;
  const int workers = workers_for(context, products);
  const Scratch scratch(context.heap(), elements * kernels.interleave * size, workers);
  share_groups(
      context, workers, loops, batch, kernels.interleave,
      [&](const Steps& offsets, int64_t count, int worker) {
        const GemmProblem first = moved(products.first, offsets);
        const Interleaved left{scratch.of(worker), shape.rows, shape.depth, size,
                               kernels.interleave};
        const Interleaved right{left.end(), shape.depth, shape.columns, size, kernels.interleave};
        const Interleaved result{right.end(), shape.rows, shape.columns, size, kernels.interleave};
        left.gather(first.left.read, {first.left.elements, batch.steps[0], count});
        right.gather(first.right.read, {first.right.elements, batch.steps[1], count});
        kernels.interleaved({left.runs(), right.runs(), result.runs(), shape, Update::assign});
        result.scatter(write, {first.result, batch.steps[2], count});
      });
}

bool suits_interleaving(const GemmBatch& products) {
  const auto [rows, columns, depth] = products.first.shape;
  return products.first.update == Update::assign &&
         std::max({rows, columns, depth}) <= kShortestDot &&
         (rows + columns) * depth + rows * columns <= kLargestInterleaved &&
         longest_length(products.loops) >= kShortestInterleavedBatch;
}

bool has_contiguous_rows(const GemmOperand& x) {
  return x.elements.column_step == x.read.get().source_size();
}

bool suits_rows(const GemmProblem& product, int64_t size) {
  const auto [rows, columns, depth] = product.shape;
  return columns >= kShortestRow && product.result.column_step == size &&
         (rows <= kThin ? depth <= kShallow || has_contiguous_rows(product.right)
                        : depth <= kShallow && columns * size >= kLongRowBytes);
}

bool suits_dots(const GemmProblem& product, int64_t size) {
  const auto [rows, columns, depth] = product.shape;
  if (columns > rows) return false;
  if (columns <= kThin) return columns == 1 || depth >= kShortestDot;
  return depth >= kLongDot && columns * size <= kNarrowStripBytes &&
         (rows <= kThin + 1 || has_contiguous_rows(product.left));
}

// As in x @ w.T for a few rows x: turned round, the large operand is read where it lies.
bool packs_much_for_little(const GemmProblem& product) {
  const auto [rows, columns, depth] = product.shape;
  return rows <= kFewRows && columns >= 4 * rows && depth >= kLongDot &&
         !has_contiguous_rows(product.right) && has_contiguous_rows(product.transposed().left);
}

void transpose(GemmBatch& products) {
  products.first = products.first.transposed();
  LoopNest loops;
  for (const Loop& loop : products.loops.loops()) {
    loops.add_outermost({loop.length, {loop.steps[1], loop.steps[0], loop.steps[2]}});
  }
  products.loops = loops;
}

// Whether a product is better done as its transpose.
bool is_sideways(const GemmProblem& product, int64_t size) {
  const GemmProblem other = product.transposed();
  if (suits_rows(product, size)) return false;
  if (suits_rows(other, size)) return true;
  if (suits_dots(product, size)) return false;
  return suits_dots(other, size) || packs_much_for_little(product) ||
         (product.result.column_step != size && product.result.row_step == size);
}

bool is_by_columns(const GemmProblem& product) {
  return product.result.column_step != sizeof(float) && product.shape.columns > 1;
}

std::optional<onednn::Product> describe(const GemmProblem& given) {
  const GemmProblem product = is_by_columns(given) ? given.transposed() : given;
  return onednn::describe(
      {product.left.elements, product.right.elements, product.result, product.shape});
}

}  // namespace

void GemmBatch::fold() {
  loops.merge();
  for (size_t level = 0; level < loops.loops().size();) {
    const Loop loop = loops.loops()[level];
    const bool down = loop.steps[1] == 0;
    int64_t& length = down ? first.shape.rows : first.shape.columns;
    int64_t& step = down ? first.left.elements.row_step : first.right.elements.column_step;
    int64_t& result_step = down ? first.result.row_step : first.result.column_step;
    const int64_t next = loop.steps[down ? 0 : 1];
    const bool continues = next == length * step && loop.steps[2] == length * result_step;
    if ((!down && loop.steps[0] != 0) || (length > 1 && !continues)) {
      ++level;
      continue;
    }
    if (length == 1) {
      step = next;
      result_step = loop.steps[2];
    }
    length *= loops.take(level).length;
  }
}

// The way is chosen from shapes and strides alone, so the number of threads cannot change the bits.
void gemm(Context& context, const GemmBatch& products) {
  if (suits_interleaving(products)) return gemm_interleaved(context, products);
  const int64_t size = size_of(products.computed);
  GemmBatch upright = products;
  if (is_sideways(upright.first, size)) transpose(upright);
  if (suits_rows(upright.first, size)) {
    multiply_in_runs<AxpyGemm, kRowRun>(context, upright);
  } else if (suits_dots(upright.first, size)) {
    multiply_in_runs<DotGemm, kDotRun>(context, upright);
  } else {
    multiply_in_runs<PackedGemm, kPackedRun>(context, upright);
  }
}

void repair_overflow(Context& context, const GemmBatch& products) {
  const Unreported unforeseen(context);
  const GemmShape& shape = products.first.shape;
  share_parts(
      context, workers_for(context, products), products.loops, ceil_divide(shape.rows, kRowGrain),
      [&](const Steps& offsets, int64_t index, int /*worker*/) {
        GemmProblem product = moved(products.first, offsets);
        product.watcher = context.is_watched() ? &context : nullptr;
        repair_overflow(product.part(part_of(shape.rows, kRowGrain, index), {0, shape.columns}),
                        products.computed);
      });
}

bool suits_onednn(Context& context, const GemmBatch& products) {
  const GemmProblem& first = products.first;
  if (products.computed != DType::float32 || !onednn::takes_products(context) ||
      !first.left.read.get().only_copies() || !first.right.read.get().only_copies()) {
    return false;
  }
  return describe(first) && onednn::prepare_products();
}

void gemm_in_onednn(Context& context, const GemmBatch& products) {
  multiply_tiles<PackedGemm>(context, products.first, products,
                             onednn::tile_of(products.first.shape), workers_for(context, products),
                             [&](const GemmProblem& tile) {
                               const std::optional<onednn::Product> described = describe(tile);
                               return described && onednn::try_product(context, *described);
                             });
}

}  // namespace tensor::linalg
