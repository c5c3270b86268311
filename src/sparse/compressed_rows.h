#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/owned.h"

namespace tensor {

class Context;
class Pattern;

// A matrix's entries grouped by their coordinate along one axis, here called their row. Within a
// row they keep their stored order, and repeats stay apart.
class CompressedRows : public HeapObject<CompressedRows> {
 public:
  // Entries and columns are numbered in 32 bits, which halves what a product reads.
  static constexpr int64_t kMostEntries = (int64_t{1} << 32) - 1;
  static constexpr int64_t kMostColumns = int64_t{1} << 32;

  CompressedRows(const Context& context, const Pattern& pattern, size_t row_axis);

  // Row i has the places from offsets()[i] to just before offsets()[i + 1].
  const uint32_t* offsets() const { return offsets_->as<uint32_t>(); }

  // The column at each place, then kernels::kColumnsAhead zeros. Cut to 32 bits.
  const uint32_t* columns() const { return columns_->as<uint32_t>(); }

  // The entry at each place, or null if each is in its own.
  const uint32_t* entries() const { return entries_ ? entries_->as<uint32_t>() : nullptr; }

 private:
  Ref<Tensor> offsets_;
  Ref<Tensor> columns_;
  Ref<Tensor> entries_;
};

// The first row that starts at or after a step, where each entry and each row counts as one.
template <class Offset>
int64_t first_row_from(const Offset* offsets, int64_t rows, int64_t step) {
  const auto is_before = [&](const Offset& offset) { return offset + (&offset - offsets) < step; };
  return std::partition_point(offsets, offsets + rows, is_before) - offsets;
}

}  // namespace tensor
