#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "iter/tiling.h"

namespace tensor {

// The tiles for elementwise work. Operand 0 is the result, which is not empty.
class MapTiling : public Tiling {
 public:
  // `element_size` is that of the widest dtype involved.
  MapTiling(std::span<const View* const> operands, int64_t element_size);

  int64_t element_size() const { return element_size_; }

  // Whether a kernel gets a whole tile as one run, and not row by row.
  bool is_flat() const { return flat_; }

  // Whether the result is written in runs of many cache lines, one after the other.
  bool has_long_runs() const;

  // The bytes by which x moves from each element of a run to the next, if they are always the same.
  std::optional<int64_t> even_step(const View& x) const;

  // Fixes the size of the tiles, which is smaller when they have to fit in buffers.
  void cut_for(bool buffered);

  // A tile with a row for each run.
  TileSize runs(TileSize size) const {
    return flat_ ? TileSize{1, size.rows * planes_.iterations() * size.columns} : size;
  }

  // Short loops that a flat tile covers whole. They lie between its columns and its rows.
  const LoopPlan& planes() const { return planes_; }

 private:
  bool repeats_its_rows(std::span<const View* const> operands) const;
  void choose_flat_tile();

  LoopPlan planes_;
  int64_t element_size_;
  bool flat_ = false;
  bool transposes_ = false;
};

}  // namespace tensor
