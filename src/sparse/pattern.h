#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "runtime/owned.h"
#include "sparse/coalescing.h"
#include "sparse/compressed_rows.h"
#include "sparse/lazy.h"

namespace tensor {

// Where a pattern's indices come from. It checks each block while that is still in the cache.
class IndexWriter {
 public:
  // A block has no more coordinates than this.
  static constexpr int64_t kBlockCoordinates = 1024;

  // Runs on any thread, and must not throw.
  virtual void write(Range entries, int64_t* indices) const = 0;

 protected:
  ~IndexWriter() = default;
};

// Which cells of a shape are stored, and in what order. It never changes, so sparse tensors that
// differ only in their values share one.
class Pattern : public HeapObject<Pattern> {
 public:
  // Takes over `indices`, row-major int64 [count, rank], and refuses any that lie outside `shape`.
  // A writer fills them first.
  Pattern(Heap& heap, Context& context, Extents shape, Ref<Tensor> indices,
          const IndexWriter* writer = nullptr);
  Pattern(Context& context, Extents shape, Ref<Tensor> indices)
      : Pattern(context.heap(), context, shape, std::move(indices)) {}

  Extents shape() const { return shape_; }
  int64_t count() const { return indices_->shape[0]; }
  const Tensor& indices() const { return *indices_; }
  Extents index(int64_t entry) const {
    return {indices_->as<int64_t>() + entry * shape_.size(), shape_.size()};
  }

  // Each entry's row-major position, which is far less to read than its index. Null if the shape
  // has more than 2^32 cells.
  const uint32_t* positions() const { return positions_ ? positions_->as<uint32_t>() : nullptr; }

  // Whether the entries are in row-major order, and no two share a cell.
  bool is_coalesced() const { return is_coalesced_; }
  bool may_repeat() const { return !is_coalesced_; }

  // How entries that share a cell are merged, or null if none do. The first call may sort them.
  const Coalescing* repeats(Context& context) const;

  // Of a matrix: axis 0 gives its rows, and axis 1 those of its transpose.
  const CompressedRows& compressed(const Context& context, size_t row_axis) const {
    return compressed_[row_axis].get(
        [&] { return CompressedRows::create(*heap_, context, *this, row_axis); });
  }

  // Of a coalesced pattern: for each coordinate along the first axis the entry where it would
  // start, and then the count.
  const View& row_offsets(const Context& context) const;

  // Each entry's coordinate along the first or last axis, if that is less to read than its position
  // or index. Otherwise null.
  const uint32_t* coordinates(const Context& context, size_t axis) const;

  // Whatever is built later and kept comes from here. The heap of the call that builds it could be
  // a host's allocator that is gone long before the pattern.
  Heap& heap() const { return *heap_; }

 private:
  void check(Context& context, const IndexWriter* writer);
  [[noreturn]] void refuse_first_outside() const;
  bool cells_ascend_by_columns() const;

  Ref<Heap> heap_;
  Dims shape_;
  Ref<Tensor> indices_;
  Ref<Tensor> positions_;
  bool is_coalesced_ = false;
  Lazy<Coalescing> coalescing_;
  Lazy<Tensor> row_offsets_;
  std::array<Lazy<Tensor>, 2> coordinates_;
  std::array<Lazy<CompressedRows>, 2> compressed_;
};

}  // namespace tensor
