#pragma once

// For operations that work their way along one axis, and treat each line along it on its own.

#include <cstddef>
#include <cstdint>

#include "core/layout.h"
#include "iter/mover.h"
#include "runtime/context.h"

namespace tensor {

// A stretch of several lines. It has a row for each line if `along`, and otherwise a column.
struct LineTile {
  bool along;
  bool is_first;  // whether the lines start here; if not, the worker's last tile came just before
  TileSize size;  // of the answers
  Tile values;    // the lines are longer here, by the operation's lookahead
  Tile answers;
};

class LineOperation {
 public:
  struct Traits {
    DType computes;         // the result's dtype is what answers are rounded to
    int64_t lookahead = 0;  // answer i depends on elements up to i + lookahead
    double nanoseconds_per_element;
    bool joins_packed_rows = false;  // so that it is fast across a few lines too
  };

  const Traits& traits() const { return traits_; }

  // `largest` is a tile of values. A worker keeps its workspace from one tile to the next.
  virtual size_t workspace_bytes(bool along, TileSize largest) const = 0;
  virtual void apply(const LineTile& tile, std::byte* workspace) const = 0;

 protected:
  explicit LineOperation(const Traits& traits) : traits_(traits) {}
  ~LineOperation() = default;

 private:
  Traits traits_;
};

// The result does not overlap x, and has its shape but for being shorter on `axis` by the
// lookahead.
void transform_lines(Context& context, const LineOperation& operation, const View& x, size_t axis,
                     const View& result);

}  // namespace tensor
