#include "linalg/banded/bands.h"

#include <algorithm>
#include <utility>

#include "linalg/matrices.h"

namespace tensor::linalg {
namespace {

// Neighbouring diagonals share a dense matrix's cache lines, so all of them are copied for this
// many columns before going on.
constexpr int64_t kColumnsAtOnce = 256;
constexpr double kNanosecondsPerElement = 1;

int64_t within(int64_t order, int64_t diagonals) {
  return std::min(diagonals, std::max<int64_t>(order - 1, 0));
}

// An empty tensor has no address to move from.
Tile moved(const View& x, const Tile& tile, int64_t offset, int64_t column) {
  return x.size() > 0 ? tile.corner(offset, column) : tile;
}

// `to` has the whole batch, and at least the diagonals of `from`.
void copy_bands(Context& context, const Bands& from, const Bands& to) {
  const View& matrices = to.parts[Bands::kMain].batch;
  if (from.order == 0 || matrices.size() == 0) return;
  const BandPacker packer(context.isa(), from, matrices.dtype);
  Batch batch(matrices.shape);
  batch.cut(ceil_divide(from.order, kColumnsAtOnce));
  const auto elements = static_cast<double>(matrices.size() * from.order * from.count());
  BatchDriver(context, batch, {elements * kNanosecondsPerElement})
      .run([&](const BatchItem& item, const Team&) {
        const Range columns = part_of(from.order, kColumnsAtOnce, item.part());
        for (size_t part = 0; part < to.parts.size(); ++part) {
          Tile target = to.parts[part].diagonals.corner(0, columns.begin);
          target.start += item.offset(matrices);
          packer.pack_part(part, item, columns, target);
        }
      });
}

}  // namespace

Bands Bands::packed(const View& bands, tsr_align align, int64_t below) {
  const Alignment alignment(align);
  require_rank(bands, 2, "bands", "[..., K, N]");
  const int64_t order = column_count(bands);
  if (below < 0) fail(TSR_INVALID_ARGUMENT, "below is ", below, "; it cannot be negative");
  if (row_count(bands) <= below) {
    fail(TSR_SHAPE_MISMATCH, "bands ", bands.shape, " have no row for the main diagonal",
         below > 0 ? concatenate(" if ", below, " lie below it") : "");
  }
  const int64_t above = row_count(bands) - 1 - below;
  const Tile by_column = moved(bands, first_matrix(bands), above, 0);
  const Tile by_row{by_column.start, by_column.row_step + by_column.column_step,
                    by_column.column_step};
  const View batch = batch_axes(bands, 2);
  return {order,
          within(order, below),
          within(order, above),
          {{{alignment.super_right ? by_column : by_row, batch},
            {by_column, batch},
            {alignment.sub_right ? by_row : by_column, batch}}}};
}

Bands Bands::dense(const View& matrix, int64_t below, int64_t above) {
  require_squares(matrix, "matrix");
  if (below < 0 || above < 0) {
    fail(TSR_INVALID_ARGUMENT, "below is ", below, " and above is ", above,
         "; neither can be negative");
  }
  const int64_t order = column_count(matrix);
  const Tile stored = first_matrix(matrix);
  const Part all{{stored.start, stored.row_step, stored.row_step + stored.column_step},
                 batch_axes(matrix, 2)};
  return {order, within(order, below), within(order, above), {all, all, all}};
}

Bands Bands::tridiagonal(const View& lower, const View& main, const View& upper) {
  require_rank(main, 1, "diagonal", "[..., N]");
  const int64_t order = main.shape.back();
  const int64_t beside = std::max<int64_t>(order - 1, 0);
  for (const Batched& side : {Batched{"lower", lower, 1}, Batched{"upper", upper, 1}}) {
    if (side.tensor.rank() < 1 || side.tensor.shape.back() != beside) {
      fail(TSR_SHAPE_MISMATCH, "beside diagonal ", main.shape, ", ", side.name, " must be [..., ",
           beside, "], not ", side.tensor.shape);
    }
  }
  const auto part = [](const View& x, int64_t first_column) {
    return Part{moved(x, {x.data, 0, step_from_end(x, 1)}, 0, -first_column), batch_axes(x, 1)};
  };
  return {
      order, within(order, 1), within(order, 1), {part(upper, 1), part(main, 0), part(lower, 0)}};
}

Dims Bands::distinct_batch() const {
  Dims shape;
  for (const Part& part : parts) shape = broadcast_shapes(shape, stored_part(part.batch).shape);
  return shape;
}

Bands Bands::transposed() const {
  Bands turned{order, above, below, {parts[kLower], parts[kMain], parts[kUpper]}};
  for (Part& part : turned.parts) {
    part.diagonals.row_step = part.diagonals.column_step - part.diagonals.row_step;
  }
  return turned;
}

Bands Bands::adjoint() const {
  Bands turned = transposed();
  for (Part& part : turned.parts) part.conjugated = !part.conjugated;
  return turned;
}

Bands Bands::hermitian(bool from_upper) const {
  Bands whole = from_upper ? adjoint() : *this;
  whole.above = whole.below;
  whole.parts[kUpper] = whole.adjoint().parts[kUpper];
  whole.parts[kMain].real_only = true;
  return whole;
}

Bands Bands::entry(const BatchItem& item) const {
  Bands one = *this;
  for (Part& part : one.parts) {
    part.diagonals.start += item.offset(part.batch);
    part.batch = {nullptr, part.batch.dtype, {}, {}};
  }
  return one;
}

bool Bands::has_plain_runs(DType dtype) const {
  return std::ranges::all_of(parts, [&](const Part& part) {
    return part.batch.dtype == dtype && part.diagonals.column_step == size_of(dtype) &&
           !(is_complex(dtype) && (part.conjugated || part.real_only));
  });
}

BandPacker::BandPacker(Isa isa, const Bands& bands, DType dtype)
    : bands_(bands),
      size_(size_of(dtype)),
      movers_{bands.parts[0].mover(isa, dtype), bands.parts[1].mover(isa, dtype),
              bands.parts[2].mover(isa, dtype)} {}

void BandPacker::pack_part(size_t part, const BatchItem& item, Range columns,
                           const Tile& to) const {
  const Range offsets{std::max(bands_.offsets(part).begin, 1 - columns.end),
                      std::min(bands_.offsets(part).end, bands_.order - columns.begin)};
  if (offsets.size() <= 0 || columns.size() <= 0) return;
  const Mover& move = movers_[part];
  const View& batch = bands_.parts[part].batch;
  Tile from = bands_.parts[part].diagonals;
  from.start += item.offset(batch);

  // `rows` diagonals from `offset` on, over the columns in which the first of them exists.
  const auto copy = [&](int64_t offset, int64_t rows) {
    const int64_t first = std::max(columns.begin, -offset);
    const int64_t length = std::min(columns.end, bands_.order - offset) - first;
    const Tile source = from.corner(offset, first);
    const Tile target = to.corner(offset, first - columns.begin);
    if (item.lanes() > 1) {
      move({source.start, source.column_step, item.step(batch)},
           {target.start, target.column_step, size_}, length, item.count());
    } else if (to.column_step == size_) {
      move(source, target, rows, length);
    } else {
      move(source.transposed(), target.transposed(), length, rows);
    }
  };
  const Range whole{-columns.begin, std::min(offsets.end, bands_.order - columns.end + 1)};
  for (int64_t offset = offsets.begin, rows = 0; offset < offsets.end; offset += rows) {
    rows =
        item.lanes() == 1 && offset >= whole.begin && offset < whole.end ? whole.end - offset : 1;
    copy(offset, rows);
  }
}

Ref<Tensor> pack_bands(Context& context, const Bands& from, Extents batch, DType dtype,
                       tsr_align align, int64_t below, int64_t above) {
  static_cast<void>(Alignment(align));
  Dims shape(batch);
  shape.append(Dims{checked_add(checked_add(below, above), 1), from.order});
  Ref<Tensor> bands = Tensor::zeros(context.heap(), dtype, shape);
  copy_bands(context, from, Bands::packed(*bands, align, below));
  return bands;
}

Ref<Tensor> unpack_bands(Context& context, const Bands& from, Extents batch, DType dtype) {
  Dims shape(batch);
  shape.append(Dims{from.order, from.order});
  Ref<Tensor> matrix = Tensor::zeros(context.heap(), dtype, shape);
  copy_bands(context, from, Bands::dense(*matrix, from.below, from.above));
  return matrix;
}

Ref<Tensor> banded_from_dense(Context& context, const View& matrix, tsr_align align, int64_t below,
                              int64_t above) {
  const Bands from = Bands::dense(matrix, below, above);
  return pack_bands(context, from, batch_axes(matrix, 2).shape, matrix.dtype, align, below, above);
}

Ref<Tensor> banded_to_dense(Context& context, const View& bands, tsr_align align, int64_t below) {
  const Bands from = Bands::packed(bands, align, below);
  return unpack_bands(context, from, batch_axes(bands, 2).shape, bands.dtype);
}

}  // namespace tensor::linalg
