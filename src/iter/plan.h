#pragma once

// The loop planner. A plan names each loop by an axis and holds nothing for any operand, so any
// number of them can use it: each need only broadcast to the planned shape.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/arithmetic.h"
#include "base/small_vector.h"
#include "core/layout.h"

namespace tensor {

// A bit for each of some loops.
using LoopSet = uint64_t;

struct Loop {
  // A loop of one turn that goes nowhere.
  static constexpr Loop once() { return {1, kMaxRank, 1}; }

  static Loop along(Extents shape, size_t axis) {
    return {shape[axis], shape.size() - 1 - axis, 1};
  }

  // The bytes by which x moves at each turn.
  int64_t step(const View& x) const {
    const size_t axis = x.rank() - 1 - axes_after;
    if (axes_after >= x.rank() || x.shape[axis] == 1) return 0;
    return x.strides[axis] * x.element_size() * indices_per_turn;
  }

  LoopSet bit() const { return LoopSet{1} << axes_after; }

  // The loop from one block of `size` turns to the next. The last block may be short.
  Loop blocks(int64_t size) const {
    if (size >= length) return once();
    return {ceil_divide(length, size), axes_after, indices_per_turn * size};
  }

  int64_t length;
  // Axes are counted from the last, as broadcasting does. A merged loop goes by its innermost.
  size_t axes_after;
  int64_t indices_per_turn;  // negative if it runs backwards
};

// Nested loops, innermost first.
class LoopPlan {
 public:
  // The axes, and a loop that stands in for none.
  static constexpr size_t kMostLoops = kMaxRank + 1;

  LoopPlan() {}  // NOLINT(modernize-use-equals-default): as SmallVector's

  // A loop for each of the `chosen` axes whose length is not 1, in row-major order.
  explicit LoopPlan(Extents shape, AxisSet chosen = ~AxisSet());

  // Puts the loops in the order in which `leader` lies in memory. Those in which it stands still go
  // outermost or, if they are `pinned`, stay where they are and let no other pass.
  void sort(const View& leader, bool pinned = false);

  // The same, after reversing the loops in which it runs backwards, which moves every `origin`.
  void follow(const View& leader);

  // The loops that x does not enter by the same step as it takes in the loop before.
  LoopSet seams(const View& x) const;

  // Joins each loop to the one before, unless it is among the seams. This keeps the order of
  // visits. From then on the plan serves only operands whose seams were given.
  void merge_but_for(LoopSet seams);

  template <class... Views>
  void merge(const Views&... operands) {
    if (size() > 1) merge_but_for((seams(operands) | ...));
  }

  template <class... Views>
  void simplify(const View& leader, const Views&... others) {
    follow(leader);
    merge(leader, others...);
  }

  // The bytes from x's element [0, ..., 0] to the first that the loops visit.
  int64_t origin(const View& x) const { return flipped_ == 0 ? 0 : flipped_origin(x); }

  // Past the last loop there is an endless supply of length 1.
  Loop operator[](size_t level) const { return level < size() ? loops_[level] : Loop::once(); }
  Loop take(size_t level) { return level < size() ? loops_.take(level) : Loop::once(); }
  void insert(size_t level, const Loop& loop) { loops_.insert(level, loop); }

  size_t size() const { return loops_.size(); }
  bool empty() const { return loops_.empty(); }
  const Loop* begin() const { return loops_.begin(); }
  const Loop* end() const { return loops_.end(); }

  // The level of the longest loop, and of equals the innermost.
  size_t longest() const;

  // The level at which x takes its shortest steps, if they are shorter than those along `loop`.
  std::optional<size_t> denser_than(const Loop& loop, const View& x) const;

  LoopSet all() const;
  LoopSet moving(const View& x) const;

  // These loops alone, in the same order.
  LoopPlan among(LoopSet chosen) const;

  int64_t iterations() const {
    int64_t product = 1;
    for (const Loop& loop : loops_) product *= loop.length;
    return product;
  }

 private:
  int64_t flipped_origin(const View& x) const;

  SmallVector<Loop, kMostLoops> loops_;
  LoopSet flipped_ = 0;  // as they were before merging
};

// A place in a plan that has some iterations. It keeps the offsets of `kBound` operands up to date,
// and works out those of any others. They are in bytes from each operand's origin.
template <size_t kBound = 0>
class Cursor {
 public:
  // A null operand stays at 0.
  Cursor(const LoopPlan& plan, int64_t iteration, const std::array<const View*, kBound>& bound = {})
      : loops_(plan.begin(), plan.size()) {
    for (size_t level = 0; level < loops_.size(); ++level) {
      const Loop& loop = loops_[level];
      indices_[level] = 0;
      if (iteration != 0) {
        indices_[level] = iteration % loop.length;
        iteration /= loop.length;
      }
      for (size_t i = 0; i < kBound; ++i) {
        steps_[level][i] = bound[i] == nullptr ? 0 : loop.step(*bound[i]);
        offsets_[i] += indices_[level] * steps_[level][i];
      }
    }
  }

  int64_t index(size_t level) const { return indices_[level]; }
  int64_t offset(size_t bound) const { return offsets_[bound]; }

  int64_t offset(const View& x) const {
    int64_t bytes = 0;
    for (size_t level = 0; level < loops_.size(); ++level) {
      bytes += indices_[level] * loops_[level].step(x);
    }
    return bytes;
  }

  // Returns the loops that turned. After the last place comes the first.
  LoopSet advance() {
    LoopSet turned = 0;
    for (size_t level = 0; level < loops_.size(); ++level) {
      const bool wraps = indices_[level] + 1 == loops_[level].length;
      const int64_t turns = wraps ? -indices_[level] : 1;
      indices_[level] += turns;
      for (size_t i = 0; i < kBound; ++i) offsets_[i] += turns * steps_[level][i];
      turned |= loops_[level].bit();
      if (!wraps) break;
    }
    return turned;
  }

 private:
  std::span<const Loop> loops_;
  std::array<int64_t, kBound> offsets_{};
  std::array<int64_t, LoopPlan::kMostLoops> indices_;
  std::array<std::array<int64_t, kBound>, LoopPlan::kMostLoops> steps_;
};

}  // namespace tensor
