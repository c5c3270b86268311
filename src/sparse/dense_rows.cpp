#include "sparse/dense_rows.h"

#include <algorithm>
#include <numeric>

#include "base/machine.h"
#include "iter/plan.h"
#include "kernels/sparse/product.h"

namespace tensor {
namespace {

// A copy that is quicker to read pays if each row is read this often.
constexpr int64_t kReadsWorthCopying = 8;

// The heap keeps this much between calls.
constexpr int64_t kLargestCopy = (int64_t{4} << 20) - 4096;

// A matrix that outgrows the last-level cache is taken in blocks of columns, which are multiples of
// this width.
constexpr int64_t kBlockBytes = 128;

// Whether rows that could each fill whole cache lines, or one half of a line, straddle them.
bool is_misaligned(const View& dense) {
  const auto row_bytes = static_cast<uintptr_t>(dense.shape.back() * dense.element_size());
  const auto starts =
      reinterpret_cast<uintptr_t>(dense.data) |
      static_cast<uintptr_t>(dense.strides[dense.rank() - 2] * dense.element_size());
  if (row_bytes == kCacheLine / 2) return starts % row_bytes != 0;
  return row_bytes % kCacheLine == 0 && starts % kCacheLine != 0;
}

}  // namespace

DenseRows::DenseRows(Context& context, const Sparse& sparse, size_t row_axis, const View& dense,
                     DType dtype)
    : layout_(dense), row_of_place_(sparse.pattern().compressed(context, row_axis).columns()) {
  const size_t axis = dense.rank() - 2;
  if (dense.strides[axis] == 0) layout_.shape[axis] = 1;
  const auto is_usable = [&] {
    return layout_.dtype == dtype && (layout_.shape.back() == 1 || layout_.strides.back() == 1);
  };
  const int64_t rows = layout_.shape[axis];
  if (rows > CompressedRows::kMostColumns || (rows > sparse.count() && !is_usable())) {
    pick_rows(context, sparse, row_axis);
  }
  if (!is_usable()) layout_ = Layout(packed_.emplace(context, layout_, dtype).view());
  if (rows == 1) layout_.strides[axis] = 0;
}

// Copies a row for each place.
void DenseRows::pick_rows(Context& context, const Sparse& sparse, size_t row_axis) {
  const size_t axis = layout_.shape.size() - 2;
  const int64_t count = sparse.count();
  Dims shape = layout_.shape;
  shape[axis] = count;
  picked_ = Tensor::empty(context.heap(), layout_.dtype, shape);
  places_ = Tensor::zeros(context.heap(), DType::uint32, Dims{count + kernels::kColumnsAhead});
  std::iota(places_->as<uint32_t>(), places_->as<uint32_t>() + count, 0U);

  const int64_t size = size_of(layout_.dtype);
  const Mover copy(context.isa(), layout_.dtype, layout_.dtype);
  const uint32_t* entries = sparse.pattern().compressed(context, row_axis).entries();
  const View dense = layout_;
  const LoopPlan matrices(dense.shape, ~AxisSet().set(axis).set(axis + 1));
  Cursor<1> at(matrices, 0, {&dense});
  Tile to{picked_->data, 0, size};
  for (int64_t left = matrices.iterations(); left > 0; --left, at.advance()) {
    const Tile from{dense.data + at.offset(0), dense.strides[axis] * size,
                    dense.strides.back() * size};
    for (int64_t place = 0; place < count; ++place, to.start += shape.back() * size) {
      const Extents index = sparse.pattern().index(entries != nullptr ? entries[place] : place);
      copy.row(from.corner(index[1 - row_axis], 0), to, shape.back());
    }
  }
  layout_ = Layout(*picked_);
  row_of_place_ = places_->as<uint32_t>();
}

int64_t columns_worth_copying(const View& dense, int64_t entries) {
  const int64_t height = dense.shape[dense.rank() - 2];
  if (height == 1 || entries / kReadsWorthCopying < height) return 0;
  const int64_t width = dense.shape.back();
  const int64_t bytes = dense.size() * dense.element_size();
  if (bytes <= kLargestCopy) return is_misaligned(dense) ? width : 0;
  if (height * width * dense.element_size() <= kL3BytesPerCore) return 0;
  const int64_t rows = dense.size() / width;
  return kLargestCopy / rows / kBlockBytes * kBlockBytes / dense.element_size();
}

}  // namespace tensor
