#include "linalg/banded/gbmv.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/machine.h"
#include "base/range_watch.h"
#include "kernels/linalg/gbmv.h"
#include "linalg/blas/gemm_repair.h"
#include "linalg/blas/matmul.h"
#include "linalg/route.h"

namespace tensor::linalg {
namespace {

// A chunk's diagonals stay in the first-level cache, unless its runs would then be too short for
// memory to deliver well.
constexpr int64_t kChunkBytes = kL1Bytes / 2;
constexpr int64_t kShortestRunBytes = 1024;
// Memory delivers this many diagonals side by side, so that they need no packing.
constexpr int64_t kMostStreams = 16;
// With vectors across many columns of x: a panel's width, and its most rows.
constexpr int64_t kPanelBytes = 512;
constexpr int64_t kPanelRows = 64;
constexpr double kNanosecondsPerTerm = 0.3;

// Up to this order a matrix's own set-up costs more than its sums, so several share the vectors.
constexpr int64_t kLargestInterleavedOrder = 32;
// Vectors across the columns of x pay once they fill more than one part in this many of a block.
constexpr int64_t kEmptiestBlock = 4;

// Vectors lie across the columns of x, or across interleaved matrices, or down the rows.
// A norm has no columns.
Route choose_route(const Context& context, const kernels::GbmvKernels& kernels, int64_t order,
                   int64_t columns, const Batch& batch) {
  if (kernels.across != nullptr && columns > 0 &&
      prefers(context, Route::gbmv_columns, kEmptiestBlock * columns > kernels.block)) {
    return take(context, Route::gbmv_columns);
  }
  if (batch.longest() > 1 && kernels.block > 1 &&
      prefers(context, Route::gbmv_interleaved,
              order <= kLargestInterleavedOrder && 2 * batch.longest() >= kernels.block)) {
    return take(context, Route::gbmv_interleaved);
  }
  return take(context, Route::gbmv);
}

// Whether one tile reaches all the diagonals, as it would if they were packed.
bool lie_as_packed(const Bands& bands, DType dtype) {
  const auto& [upper, main, lower] = bands.parts;
  return bands.has_plain_runs(dtype) && upper.diagonals.start == lower.diagonals.start &&
         main.diagonals.start == lower.diagonals.start &&
         upper.diagonals.row_step == lower.diagonals.row_step;
}

// Packs some columns of every diagonal at a time, with zeros outside the matrix.
class DiagonalChunks {
 public:
  DiagonalChunks(Isa isa, const Bands& bands, DType dtype, int64_t lanes, int64_t most_columns)
      : bands_(bands),
        packer_(isa, bands, dtype),
        size_(size_of(dtype)),
        in_place_(lanes == 1 && bands.count() <= kMostStreams && lie_as_packed(bands, dtype)) {
    const int64_t block = kernels::gbmv_kernels(isa, dtype).block;
    const int64_t run_bytes = std::max(kChunkBytes / bands.count(), kShortestRunBytes);
    columns_ = round_up(std::clamp<int64_t>(run_bytes / (lanes * size_), 1, most_columns),
                        lanes > 1 ? 1 : block);
    ld_bytes_ = spread_over_sets(columns_ * lanes * size_);
    bytes_ = checked_multiply(bands.count(), ld_bytes_);
  }

  int64_t columns() const { return columns_; }
  int64_t bytes() const { return bytes_; }

  kernels::PackedDiagonals pack(const BatchItem& item, int64_t first, std::byte* scratch) const {
    const int64_t count = std::min(columns_, bands_.order - first);
    const bool is_full = item.count() == item.lanes() && first >= bands_.above &&
                         first + columns_ + bands_.below <= bands_.order;
    if (const Bands::Part& part = bands_.parts[Bands::kLower]; is_full && in_place_) {
      return {part.diagonals.at(-bands_.above, first) + item.offset(part.batch),
              part.diagonals.row_step / size_, bands_.count(), count};
    }
    if (!is_full) std::memset(scratch, 0, bytes_);
    packer_.pack(item, {first, first + count},
                 {scratch + bands_.above * ld_bytes_, ld_bytes_, item.lanes() * size_});
    return {scratch, ld_bytes_ / size_, bands_.count(), count * item.lanes()};
  }

 private:
  const Bands& bands_;
  BandPacker packer_;
  int64_t size_;
  bool in_place_;
  int64_t columns_;
  int64_t ld_bytes_;
  int64_t bytes_;
};

// Multiplies a chunk of rows at a time.
class Gbmv {
 public:
  // The columns of `turned` are the rows of the matrix.
  Gbmv(Isa isa, const Bands& turned, const View& x, const View& y, DType dtype, Route route,
       int64_t lanes)
      : kernels_(kernels::gbmv_kernels(isa, dtype)),
        turned_(turned),
        x_(x),
        y_(y),
        read_(isa, x.dtype, dtype),
        write_(isa, dtype, y.dtype),
        copy_(isa, dtype, dtype),
        dtype_(dtype),
        size_(size_of(dtype)),
        across_(route == Route::gbmv_columns),
        width_(across_ ? round_up(std::min(column_count(y), kPanelBytes / size_), kernels_.block)
                       : lanes),
        chunks_(isa, turned, dtype, lanes,
                across_ ? std::min(kPanelRows, turned.order) : turned.order),
        sums_bytes_(round_up(chunks_.columns() * width_ * size_, kCacheLine)),
        values_bytes_(checked_multiply(chunks_.columns() + turned.count(), width_ * size_)) {}

  void run(Context& context, Batch& batch) const {
    batch.cut(ceil_divide(turned_.order, chunks_.columns()));
    const double terms = static_cast<double>(y_.size()) * static_cast<double>(turned_.count());
    const size_t scratch_bytes = checked_add(chunks_.bytes() + sums_bytes_, values_bytes_);
    BatchDriver(context, batch, {terms * kNanosecondsPerTerm, scratch_bytes})
        .run_stretches({0, batch.items()}, [&](BatchItem& item, int64_t end, const Team& team) {
          for (const RangeWatch watch; item.number() < end; item.advance()) {
            multiply(context, item, team.scratch, watch);
          }
        });
  }

 private:
  // The part of an operand from `column` on that one call of a kernel covers.
  Tile panel(const View& operand, const BatchItem& item, int64_t column) const {
    const View batch = batch_axes(operand, 2);
    Tile tile = first_matrix(operand).corner(0, column);
    tile.start += item.offset(batch);
    if (!across_) tile.column_step = item.step(batch);
    return tile;
  }

  void multiply(const Context& context, const BatchItem& item, std::byte* scratch,
                const RangeWatch& watch) const {
    const int64_t first = item.part() * chunks_.columns();
    const kernels::PackedDiagonals diagonals = chunks_.pack(item, first, scratch);
    const Tile sums{scratch + chunks_.bytes(), width_ * size_, size_};
    const Tile values{sums.start + sums_bytes_, width_ * size_, size_};
    const Range wanted{first - turned_.above, first + chunks_.columns() + turned_.below};
    const Range present{std::max<int64_t>(wanted.begin, 0), std::min(wanted.end, turned_.order)};
    const int64_t rows = diagonals.places / item.lanes();
    for (int64_t column = 0; column < column_count(y_); column += across_ ? width_ : 1) {
      const int64_t used = across_ ? std::min(width_, column_count(y_) - column) : item.count();
      if (used < width_ || present.size() < wanted.size())
        std::memset(values.start, 0, values_bytes_);
      read_(panel(x_, item, column).corner(present.begin, 0),
            values.corner(present.begin - wanted.begin, 0), present.size(), used);
      (across_ ? kernels_.across : kernels_.along)(diagonals, values.start, width_, sums.start);
      if (watch.overflowed() && is_inexact(dtype_)) repair(context, diagonals, values, sums, used);
      write_(sums, panel(y_, item, column).corner(first, 0), rows, used);
    }
  }

  // Each place of the diagonals is a row that multiplies some rows of the values.
  void repair(const Context& context, const kernels::PackedDiagonals& diagonals, const Tile& values,
              const Tile& sums, int64_t columns) const {
    const Tile rows{const_cast<std::byte*>(diagonals.elements), size_, diagonals.ld * size_};
    for (int64_t place = 0; place < diagonals.places; ++place) {
      const int64_t row = across_ ? place : 0;
      const int64_t column = across_ ? 0 : place;
      repair_overflow(context,
                      {{rows.corner(place, 0), copy_},
                       {values.corner(row, column), copy_},
                       sums.corner(row, column),
                       {1, across_ ? columns : 1, diagonals.count},
                       Update::assign},
                      dtype_);
    }
  }

  const kernels::GbmvKernels& kernels_;
  const Bands& turned_;
  const View& x_;
  const View& y_;
  Mover read_;
  Mover write_;
  Mover copy_;
  DType dtype_;
  int64_t size_;
  bool across_;
  int64_t width_;
  DiagonalChunks chunks_;
  int64_t sums_bytes_;
  int64_t values_bytes_;
};

void multiply(Context& context, const BandedOperand& matrix, const View& x, const View& result) {
  if (result.size() == 0) return;
  const DType summed = product_dtype(promote(matrix.dtype(), x.dtype), result.dtype);
  // Narrowing a wrapped int64 gives what narrower integers would have.
  const DType dtype = is_inexact(summed) ? computed_as(summed) : DType::int64;
  const Bands turned = matrix.bands().transposed();
  const Sides sides(x, result);
  const View values = sides.rhs;
  const View sums = sides.result;
  Batch batch(batch_axes(sums, 2).shape);
  const kernels::GbmvKernels& kernels = kernels::gbmv_kernels(context.isa(), dtype);
  const Route route = choose_route(context, kernels, turned.order, column_count(sums), batch);
  if (route == Route::gbmv_interleaved) batch.interleave(kernels.block);
  Gbmv(context.isa(), turned, values, sums, dtype, route, batch.lanes()).run(context, batch);
}

}  // namespace

Ref<Tensor> banded_matmul(Context& context, const BandedOperand& matrix, const View& x) {
  Ref<Tensor> result =
      Tensor::empty(context.heap(), promote(matrix.dtype(), x.dtype), matrix.result_shape("x", x));
  multiply(context, matrix, x, *result);
  return result;
}

void banded_matmul_into(Context& context, const BandedOperand& matrix, const View& x,
                        Tensor& result) {
  result.require_writable(matrix.result_shape("x", x));
  require_castable(promote(matrix.dtype(), x.dtype), result.dtype);
  if (matrix.may_overlap(result) || may_overlap(x, result)) {
    write_through_scratch(context, result, result.dtype,
                          [&](const View& staged) { multiply(context, matrix, x, staged); });
  } else {
    multiply(context, matrix, x, result);
  }
}

void langb(Context& context, const Bands& bands, Extents shape, DType dtype, double* norms) {
  Batch batch(shape);
  const int64_t elements = batch.items() * bands.order;
  if (elements == 0) return;
  const kernels::GbmvKernels& kernels = kernels::gbmv_kernels(context.isa(), dtype);
  const Route route = choose_route(context, kernels, bands.order, 0, batch);
  if (route == Route::gbmv_interleaved) batch.interleave(kernels.block);
  const DiagonalChunks chunks(context.isa(), bands, dtype, batch.lanes(), bands.order);
  const double terms = static_cast<double>(elements) * static_cast<double>(bands.count());
  const int64_t largest_bytes = kernels.block * size_of(component_of(dtype));
  const size_t scratch_bytes = checked_add(chunks.bytes(), largest_bytes);
  BatchDriver(context, batch, {terms * kNanosecondsPerTerm, scratch_bytes})
      .run([&](const BatchItem& item, const Team& team) {
        std::byte* largest = team.scratch + chunks.bytes();
        std::memset(largest, 0, largest_bytes);
        for (int64_t first = 0; first < bands.order; first += chunks.columns()) {
          if (first > 0) context.checkpoint();
          kernels.raise_to_sums(chunks.pack(item, first, team.scratch), largest);
        }
        // A matrix on its own has all the lanes, and they have one place to go.
        const int64_t step = item.lanes() > 1 ? item.position_step() : 0;
        double* norm = norms + item.position();
        for (int64_t lane = 0; lane < (step > 0 ? item.count() : kernels.block); ++lane) {
          const double sum = component_of(dtype) == DType::float32
                                 ? reinterpret_cast<const float*>(largest)[lane]
                                 : reinterpret_cast<const double*>(largest)[lane];
          if (sum > norm[lane * step] || std::isnan(sum)) norm[lane * step] = sum;
        }
      });
}

}  // namespace tensor::linalg
