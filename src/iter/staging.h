#pragma once

// Kernels take contiguous runs of one dtype. Inlets and outlets bring any other operand to that
// form, one tile at a time, through buffers that stay in cache.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "iter/loop_nest.h"
#include "kernels/copy.h"
#include "kernels/map.h"

namespace tensor {

// The loops that one tile spans, innermost first.
struct TileLoops {
  Loop columns{1, {}};
  LoopNest planes;  // short loops that a flat tile covers whole
  Loop rows{1, {}};
  bool flat = false;  // whether a kernel gets the whole tile as one run, and not row by row
};

// How much of `rows` and `columns` one tile covers.
struct TileSize {
  int64_t rows;
  int64_t columns;

  bool operator==(const TileSize&) const = default;
};

// The runs that a kernel is called on: `count` of them, each of `length` elements.
struct Runs {
  int64_t count;
  int64_t length;
};

inline Runs runs_of(const TileLoops& loops, TileSize size) {
  if (!loops.flat) return {size.rows, size.columns};
  return {1, size.rows * loops.planes.iterations() * size.columns};
}

// Where an operand's runs start.
struct Starts {
  std::byte* first;
  int64_t step;

  std::byte* operator[](int64_t run) const { return first + run * step; }
};

// A worker's two buffers for one operand, each large enough for a tile of any dtype involved.
struct Buffers {
  std::byte* first;
  std::byte* second;
};

class Inlet {
 public:
  Inlet() = default;

  // `may_be_single` says that the kernel can take one value in place of a run of equal ones.
  Inlet(Isa isa, const TileLoops& loops, size_t operand, DType stored, DType wanted,
        bool may_be_single);

  bool is_single() const { return single_; }
  bool uses_buffers() const { return gather_ != nullptr || cast_ != nullptr; }

  Starts fetch(std::byte* corner, TileSize size, Buffers buffers) const;

 private:
  const TileLoops* loops_;
  size_t operand_;
  int64_t stored_size_;
  int64_t wanted_size_;
  bool single_;
  kernels::CopyKernel gather_;
  kernels::MapKernel cast_;
};

class Outlet {
 public:
  Outlet() = default;

  // Answers go from `computed` through `rounded` to `stored`.
  Outlet(Isa isa, const TileLoops& loops, size_t operand, DType computed, DType rounded,
         DType stored);

  bool uses_buffers() const { return scatter_ != nullptr || round_ != nullptr || cast_ != nullptr; }

  // Where the kernel should write a tile's answers, and what then takes them to the result.
  Starts target(std::byte* corner, TileSize size, Buffers buffers) const {
    if (!uses_buffers()) return {corner, loops_->rows.steps[operand_]};
    return {buffers.first, size.columns * computed_size_};
  }
  void deliver(std::byte* corner, TileSize size, Buffers buffers) const;

 private:
  const TileLoops* loops_;
  size_t operand_;
  int64_t computed_size_;
  int64_t rounded_size_;
  int64_t stored_size_;
  kernels::MapKernel round_;
  kernels::MapKernel cast_;
  kernels::CopyKernel scatter_;
};

}  // namespace tensor
