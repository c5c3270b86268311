#include "linalg/banded/diagonals.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/error.h"
#include "core/promotion.h"
#include "iter/batch.h"
#include "iter/mover.h"
#include "iter/transfer.h"
#include "linalg/matrices.h"

namespace tensor::linalg {
namespace {

// Neighbouring diagonals share the matrix's cache lines, so all of them are moved for this many
// places before going on. Likewise for this many small matrices, which also share the calls.
constexpr int64_t kPlacesAtOnce = 128;
constexpr int64_t kElementsAtOnce = 2048;

// The copies are strided.
constexpr double kNanosecondsPerElement = 1;

// Where the chosen diagonals of a matrix lie when packed.
class Packing {
 public:
  Packing(const View& matrix, const DiagonalChoice& choice)
      : low_(choice.low), high_(choice.high), alignment_(choice.align) {
    require_rank(matrix, 2, "matrix", "[..., rows, columns]");
    rows_ = row_count(matrix);
    columns_ = column_count(matrix);
    if (low_ > high_) fail(TSR_INVALID_ARGUMENT, "k_low ", low_, " is above k_high ", high_);
    for (const int64_t k : {low_, high_}) {
      // Even an empty matrix has a main diagonal.
      if (k != 0 && (k <= -rows_ || k >= columns_)) {
        fail(TSR_OUT_OF_RANGE, "matrix ", matrix.shape, " has no diagonal ", k);
      }
    }
  }

  int64_t count() const { return high_ - low_ + 1; }
  int64_t longest() const { return length(std::clamp<int64_t>(0, low_, high_)); }
  Dims shape() const { return count() == 1 ? Dims{longest()} : Dims{count(), longest()}; }

  struct Diagonal {
    int64_t row;  // where it starts in the matrix
    int64_t column;
    int64_t padding;  // before it in its packed row
    int64_t length;
  };

  Diagonal diagonal(int64_t packed_row) const {
    const int64_t k = high_ - packed_row;
    const bool right = k > 0 ? alignment_.super_right : alignment_.sub_right;
    return {std::max<int64_t>(-k, 0), std::max<int64_t>(k, 0), right ? longest() - length(k) : 0,
            length(k)};
  }

 private:
  int64_t length(int64_t k) const {
    return std::min(rows_ + std::min<int64_t>(k, 0), columns_ - std::max<int64_t>(k, 0));
  }

  int64_t low_;
  int64_t high_;
  Alignment alignment_;
  int64_t rows_;
  int64_t columns_;
};

// Calls move(in the matrices, in the packed rows, matrices, places) for pieces that cover the
// diagonals. The tiles have a row for each matrix.
template <class Move>
void for_each_piece(Context& context, const Packing& packing, const View& matrix,
                    const View& packed, const Move& move) {
  const View matrices = batch_axes(matrix, 2);
  const View packs = batch_axes(packed, packing.shape().size());
  const Tile dense = first_matrix(matrix);
  const int64_t row_step = packing.count() == 1 ? 0 : step_from_end(packed, 2);
  const int64_t elements = packing.count() * packing.longest();
  Batch batch(matrices.shape, matrices, packs);
  if (batch.items() > 1) batch.interleave(ceil_divide(kElementsAtOnce, elements));
  batch.cut(ceil_divide(packing.longest(), kPlacesAtOnce));
  const auto total = static_cast<double>(matrices.size() * elements);
  BatchDriver(context, batch, {total * kNanosecondsPerElement})
      .run([&](const BatchItem& item, const Team&) {
        const int64_t place = item.part() * kPlacesAtOnce;
        const Tile in_matrices{item.start(matrices), item.step(matrices),
                               dense.row_step + dense.column_step};
        const Tile in_rows{item.start(packs), item.step(packs), step_from_end(packed, 1)};
        for (int64_t row = 0, count = item.count(); row < packing.count(); ++row) {
          const Packing::Diagonal own = packing.diagonal(row);
          if (place >= own.length) continue;
          Tile diagonal = in_matrices.corner(0, place);
          Tile packed_row = in_rows.corner(0, own.padding + place);
          diagonal.start += own.row * dense.row_step + own.column * dense.column_step;
          packed_row.start += row * row_step;
          move(diagonal, packed_row, count, std::min(kPlacesAtOnce, own.length - place));
        }
      });
}

}  // namespace

Ref<Tensor> set_diag(Context& context, const View& matrix, const View& diagonals,
                     const DiagonalChoice& choice) {
  const Packing packing(matrix, choice);
  const Dims inner = packing.shape();
  if (diagonals.rank() < inner.size() || !same_extents(diagonals.shape.last(inner.size()), inner)) {
    fail(TSR_SHAPE_MISMATCH, "diagonals ", choice.low, " to ", choice.high, " of matrix ",
         matrix.shape, " pack into ", inner, ", but diagonals has shape ", diagonals.shape);
  }
  Dims shape = broadcast_batches({"matrix", matrix, 2}, {"diagonals", diagonals, inner.size()});
  require_rank_fits(static_cast<int64_t>(shape.size()) + 2);
  shape.append(matrix.shape.last(2));

  const DType dtype = promote(matrix.dtype, diagonals.dtype);
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, shape);
  if (result->size() == 0) return result;
  transfer(context, matrix, *result);
  const Mover move(context.isa(), diagonals.dtype, dtype);
  for_each_piece(context, packing, *result, diagonals,
                 [&](const Tile& dense, const Tile& packed, int64_t matrices, int64_t places) {
                   move(packed, dense, matrices, places);
                 });
  return result;
}

Ref<Tensor> diag_part(Context& context, const View& matrix, const DiagonalChoice& choice) {
  const Packing packing(matrix, choice);
  Dims shape(batch_axes(matrix, 2).shape);
  shape.append(packing.shape());
  Ref<Tensor> result = Tensor::zeros(context.heap(), matrix.dtype, shape);
  if (result->size() == 0) return result;
  for_each_piece(context, packing, matrix, *result,
                 Mover(context.isa(), matrix.dtype, matrix.dtype));
  return result;
}

}  // namespace tensor::linalg
