#include "linalg/banded/gbmv.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/range_watch.h"
#include "kernels/linalg/gbmv.h"
#include "linalg/blas/gemm_repair.h"
#include "linalg/blas/product_dtype.h"
#include "runtime/scratch.h"

namespace tensor::linalg {
namespace {

// A chunk's diagonals stay in the first-level cache, unless its runs would then be too short for
// memory to deliver well.
constexpr int64_t kChunkBytes = 16 << 10;
constexpr int64_t kShortestRunBytes = 1024;
// Memory delivers this many diagonals side by side, so that they need no packing.
constexpr int64_t kMostStreams = 16;
// Up to this order a matrix's own set-up costs more than its sums, so several share the vectors.
constexpr int64_t kLargestInterleavedOrder = 32;
// With vectors across many columns of x: a panel's width, and its most rows.
constexpr int64_t kPanelBytes = 512;
constexpr int64_t kPanelRows = 64;
constexpr double kNanosecondsPerTerm = 0.3;

// Packs some columns of every diagonal at a time, with zeros outside the matrix.
class DiagonalChunks {
 public:
  DiagonalChunks(Isa isa, const Bands& bands, DType dtype, int64_t lanes, int64_t most_columns)
      : bands_(bands), packer_(isa, bands, dtype), size_(size_of(dtype)), lanes_(lanes) {
    const int64_t block = kernels::gbmv_kernels(isa, dtype).block;
    const int64_t run_bytes = std::max(kChunkBytes / bands.count(), kShortestRunBytes);
    columns_ = round_up(std::clamp<int64_t>(run_bytes / (lanes * size_), 1, most_columns),
                        lanes > 1 ? 1 : block);
    ld_bytes_ = spread_over_sets(columns_ * lanes * size_);
    bytes_ = checked_multiply(bands.count(), ld_bytes_);
  }

  int64_t columns() const { return columns_; }
  int64_t bytes() const { return bytes_; }

  kernels::PackedDiagonals pack(const Group& group, int64_t first, std::byte* scratch) const {
    const int64_t count = std::min(columns_, bands_.order - first);
    if (bands_.count() <= kMostStreams) {
      if (const std::optional<Tile> stored = packer_.in_place(group, {first, first + columns_})) {
        return {stored->at(-bands_.above, 0), stored->row_step / size_, bands_.count(), count};
      }
    }
    if (!packer_.fills(group, {first, first + columns_})) std::memset(scratch, 0, bytes_);
    packer_.read(group, {first, first + count},
                 {scratch + bands_.above * ld_bytes_, ld_bytes_, lanes_ * size_});
    return {scratch, ld_bytes_ / size_, bands_.count(), count * lanes_};
  }

 private:
  const Bands& bands_;
  BandPacker packer_;
  int64_t size_;
  int64_t lanes_;
  int64_t columns_;
  int64_t ld_bytes_;
  int64_t bytes_;
};

// Multiplies a chunk of rows at a time. Vectors lie across the columns of x if it has enough, else
// across small matrices, else down the rows.
class Gbmv {
 public:
  // The columns of `turned` are the rows of the matrix.
  Gbmv(Isa isa, const Bands& turned, const View& x, const View& y, DType dtype)
      : kernels_(kernels::gbmv_kernels(isa, dtype)),
        turned_(turned),
        x_(x),
        y_(y),
        read_(isa, x.dtype, dtype),
        write_(isa, dtype, y.dtype),
        copy_(isa, dtype, dtype),
        dtype_(dtype),
        size_(size_of(dtype)),
        across_(kernels_.across != nullptr && 4 * column_count(y) > kernels_.block),
        groups_(batch_axes(y, 2).shape,
                !across_ && turned.order <= kLargestInterleavedOrder ? kernels_.block : 1),
        width_(across_ ? round_up(std::min(column_count(y), kPanelBytes / size_), kernels_.block)
                       : groups_.lanes()),
        chunks_(isa, turned, dtype, groups_.lanes(),
                across_ ? std::min(kPanelRows, turned.order) : turned.order),
        sums_bytes_(round_up(chunks_.columns() * width_ * size_, kCacheLine)),
        values_bytes_(checked_multiply(chunks_.columns() + turned.count(), width_ * size_)) {}

  void run(Context& context) const {
    const int64_t spans = ceil_divide(turned_.order, chunks_.columns());
    const double terms = static_cast<double>(y_.size()) * static_cast<double>(turned_.count());
    const Split split = context.split(groups_.count() * spans, terms * kNanosecondsPerTerm);
    const Scratch scratch(context.heap(), checked_add(chunks_.bytes() + sums_bytes_, values_bytes_),
                          split.workers);
    context.parallel_for(split, [&](Range items, int worker) {
      const RangeWatch watch;
      for (int64_t item = items.begin; item < items.end; ++item) {
        multiply(context, groups_[item / spans], item % spans * chunks_.columns(),
                 scratch.of(worker), watch);
      }
    });
  }

 private:
  // The part of an operand from `column` on that one call of a kernel covers.
  Tile panel(const View& operand, const Group& group, int64_t column) const {
    const View batch = batch_axes(operand, 2);
    Tile tile = first_matrix(operand).corner(0, column);
    tile.start += group.offset(batch);
    if (!across_) tile.column_step = group.step(batch);
    return tile;
  }

  void multiply(const Context& context, const Group& group, int64_t first, std::byte* scratch,
                const RangeWatch& watch) const {
    const kernels::PackedDiagonals diagonals = chunks_.pack(group, first, scratch);
    const Tile sums{scratch + chunks_.bytes(), width_ * size_, size_};
    const Tile values{sums.start + sums_bytes_, width_ * size_, size_};
    const Range wanted{first - turned_.above, first + chunks_.columns() + turned_.below};
    const Range present{std::max<int64_t>(wanted.begin, 0), std::min(wanted.end, turned_.order)};
    const int64_t rows = diagonals.places / group.lanes;
    for (int64_t column = 0; column < column_count(y_); column += across_ ? width_ : 1) {
      const int64_t used = across_ ? std::min(width_, column_count(y_) - column) : group.systems;
      if (used < width_ || present.size() < wanted.size())
        std::memset(values.start, 0, values_bytes_);
      read_(panel(x_, group, column).corner(present.begin, 0),
            values.corner(present.begin - wanted.begin, 0), present.size(), used);
      (across_ ? kernels_.across : kernels_.along)(diagonals, values.start, width_, sums.start);
      if (watch.overflowed() && is_inexact(dtype_)) repair(context, diagonals, values, sums, used);
      write_(sums, panel(y_, group, column).corner(first, 0), rows, used);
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
  Groups groups_;
  int64_t width_;
  DiagonalChunks chunks_;
  int64_t sums_bytes_;
  int64_t values_bytes_;
};

void multiply(Context& context, const BandedOperand& matrix, const View& x, const View& result) {
  if (result.size() == 0) return;
  const DType dtype = product_dtype(promote(matrix.dtype(), x.dtype), result.dtype);
  const Bands turned = matrix.bands().transposed();
  const Sides sides(x, result);
  const View values = sides.rhs;
  const View sums = sides.result;
  // Narrowing a wrapped int64 gives what narrower integers would have.
  Gbmv(context.isa(), turned, values, sums, is_inexact(dtype) ? computed_as(dtype) : DType::int64)
      .run(context);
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

Ref<Tensor> one_norms(Context& context, const Bands& bands, Extents batch, DType dtype) {
  Ref<Tensor> norms = Tensor::zeros(context.heap(), DType::float64, batch);
  if (norms->size() == 0 || bands.order == 0) return norms;
  const kernels::GbmvKernels& kernels = kernels::gbmv_kernels(context.isa(), dtype);
  const Groups groups(batch, bands.order <= kLargestInterleavedOrder ? kernels.block : 1);
  const DiagonalChunks chunks(context.isa(), bands, dtype, groups.lanes(), bands.order);
  const double terms = static_cast<double>(norms->size()) * static_cast<double>(bands.order) *
                       static_cast<double>(bands.count());
  const Split split = context.split(groups.count(), terms * kNanosecondsPerTerm);
  const int64_t largest_bytes = kernels.block * size_of(component_of(dtype));
  const Scratch scratch(context.heap(), checked_add(chunks.bytes(), largest_bytes), split.workers);
  context.parallel_for(split, [&](Range items, int worker) {
    std::byte* largest = scratch.of(worker) + chunks.bytes();
    for (int64_t item = items.begin; item < items.end; ++item) {
      const Group group = groups[item];
      std::memset(largest, 0, largest_bytes);
      for (int64_t first = 0; first < bands.order; first += chunks.columns()) {
        if (first > 0) context.checkpoint(first, bands.order);
        kernels.raise_to_sums(chunks.pack(group, first, scratch.of(worker)), largest);
      }
      // A matrix on its own has all the lanes, and they have one place to go.
      const Tile places{norms->data + group.offset(*norms), 0, group.step(*norms)};
      for (int64_t lane = 0; lane < (group.lanes > 1 ? group.systems : kernels.block); ++lane) {
        const double sum = component_of(dtype) == DType::float32
                               ? reinterpret_cast<const float*>(largest)[lane]
                               : reinterpret_cast<const double*>(largest)[lane];
        double& norm = *reinterpret_cast<double*>(places.at(0, lane));
        if (sum > norm || std::isnan(sum)) norm = sum;
      }
    }
  });
  return norms;
}

}  // namespace tensor::linalg
