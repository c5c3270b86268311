#pragma once

#include <tensor.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/layout.h"
#include "iter/tiling.h"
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

  int64_t count() const { return tiles_.count(); }
  Tile tile(int64_t index) const;

  // The shape of every tile but those at the bottom or right edge of a plane.
  Binary whole_tile() const { return binary_for(tiles_.size()); }

 private:
  int64_t column_stride(const View& x) const;
  Binary binary_for(TileSize size) const;

  tsr_binary_op op_;
  const View& a_;
  const View& b_;
  const View& result_;
  tensor::Tiling tiles_;
};

}  // namespace tensor::onednn
