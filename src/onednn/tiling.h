#pragma once

#include <tensor.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/layout.h"
#include "iter/loop_nest.h"
#include "onednn/interface.h"

namespace tensor::onednn {

// A rectangle of a float32 operation, and where it lies.
struct Tile {
  Binary binary;
  const std::byte* a;
  const std::byte* b;
  std::byte* result;

  // For a tile that oneDNN does not run. It neither allocates nor throws.
  void run_built_in(Isa isa) const;
};

// Cuts a float32 operation that is not empty into rectangles. Their shape does not depend on the
// thread count nor, edges apart, on the operation's size, so few primitives are ever compiled.
class Tiling {
 public:
  Tiling(tsr_binary_op op, const View& a, const View& b, const View& result);

  // Whether rows of the result have no gaps, and the operands run forwards along them.
  bool is_expressible() const;

  int64_t count() const { return planes_.iterations() * down_ * across_; }
  Tile tile(int64_t index) const;

  // The shape of every tile but those at the bottom or right edge of a plane.
  Binary whole_tile() const { return binary_at(0, 0); }

 private:
  enum Operand : uint8_t { kResult, kA, kB };

  Binary binary_at(int64_t row, int64_t column) const;

  tsr_binary_op op_;
  std::array<std::byte*, kMaxOperands> data_;
  LoopNest planes_;
  Steps origin_;
  Loop columns_;
  Loop rows_{1, {}};
  int64_t tile_columns_;
  int64_t tile_rows_;
  int64_t across_;
  int64_t down_;
};

}  // namespace tensor::onednn
