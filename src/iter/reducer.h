#pragma once

// What a reduction computes. The planner decides in what order, and on which threads.

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "core/dtype.h"
#include "iter/mover.h"
#include "iter/reduction_order.h"
#include "kernels/reduce.h"

namespace tensor {

// A rectangle of a reduction's input.
struct ReduceTile {
  TileSize size;
  Tile values;            // with contiguous rows
  int64_t first_row = 0;  // within its leaf
};

// Some of the elements behind each of several results: a row of the tile for each result if the
// sweep is along, and otherwise a column.
struct Leaf : ReduceTile {
  Sweep sweep;
  // Each result's first element and the step to its next, in row-major order over the reduced axes.
  // They are set for reducers that need positions, and then the step is not negative.
  int64_t position;
  int64_t position_step;
  // What a Retry wants the values multiplied by.
  double factor = 1;

  bool is_along() const { return sweep == Sweep::along; }
  int64_t width() const { return is_along() ? size.rows : size.columns; }
  int64_t length() const { return is_along() ? size.columns : size.rows; }

  void total_with(const kernels::ReduceKernels& kernels, std::byte* totals) const {
    (is_along() ? kernels.along : kernels.across)(values.start, values.row_step, size.rows,
                                                  size.columns, totals);
  }
};

struct ReducerTraits {
  DType takes;
  DType gives;
  DType rounds_to;
  // The bytes that each result needs in a partial. With 0, a partial is a vector of `gives` that is
  // finished in place.
  int64_t partial_size = 0;
  double extra_nanoseconds = 0;  // for each element, beyond reading it
  bool folds = false;            // whether it can take Sweep::folded
  bool needs_positions = false;
  bool copies_leaves = false;  // whether its workspace holds a leaf, which must then be small
  bool mends = false;          // whether it can mend answers after overflow or underflow
  bool is_exact = false;       // whether no order or cut of the elements can change an answer
  bool only_adds = false;      // whether a leaf's partial is just the sum of its elements
};

// A second go at a few of a panel's results, after its arithmetic has left the range.
class Retry {
 public:
  static constexpr int64_t kMostResults = 64;

  // A partial of these results alone, from values multiplied by `factor`. It lasts until the next
  // call, and this throws if the host cancels.
  virtual std::byte* total(double factor) const = 0;

  Range results;

 protected:
  explicit Retry(Range chosen) : results(chosen) {}
  ~Retry() = default;
};

// A partial sums up some elements for each of `width` results, in a layout of the reducer's own.
// Workers share the reducer, and each has its own workspace. Only a Retry may throw.
class Reducer {
 public:
  const ReducerTraits& traits() const { return traits_; }

  virtual size_t workspace_bytes(Sweep /*sweep*/, TileSize /*largest*/) const { return 0; }
  virtual void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const = 0;

  // Adds `later`, which it may overwrite, to `partial`.
  virtual void combine(std::byte* partial, std::byte* later, int64_t width) const = 0;

  // Whether the elements that come later can make no difference.
  virtual bool is_decided(const std::byte* /*partial*/, int64_t /*width*/) const { return false; }

  virtual void finish(std::byte* /*partial*/, std::byte* /*answers*/, int64_t /*width*/) const {}

  // Follows `finish` if overflow or underflow may have occurred. Which results share that suspicion
  // depends on the threads, so a Retry's answers must keep their bits if none of them met either.
  virtual void mend(const std::byte* /*partial*/, std::byte* /*answers*/, int64_t /*width*/,
                    const Retry& /*retry*/) const {}

 protected:
  explicit Reducer(const ReducerTraits& traits) : traits_(traits) {}
  ~Reducer() = default;

 private:
  ReducerTraits traits_;
};

}  // namespace tensor
