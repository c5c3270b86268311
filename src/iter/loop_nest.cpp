#include "iter/loop_nest.h"

#include <cstdlib>

namespace tensor {
namespace {

// A loop that does not move in memory is best left outermost.
uint64_t sort_key(const Loop& loop) { return static_cast<uint64_t>(std::abs(loop.steps[0])) - 1; }

bool continues(const Loop& inner, const Loop& outer) {
  for (size_t operand = 0; operand < kMaxOperands; ++operand) {
    if (outer.steps[operand] != inner.steps[operand] * inner.length) return false;
  }
  return true;
}

}  // namespace

LoopNest::LoopNest(Extents shape, std::span<const View* const> operands, AxisSet chosen) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] == 1 || !chosen[axis]) continue;
    Loop loop{shape[axis], {}};
    for (size_t operand = 0; operand < operands.size(); ++operand) {
      const View& x = *operands[operand];
      loop.steps[operand] = broadcast_stride(x, axis, shape.size()) * x.element_size();
    }
    loops_.push_back(loop);
  }
}

Steps LoopNest::flip() {
  Steps moved{};
  for (Loop& loop : loops_) {
    if (loop.steps[0] >= 0) continue;
    for (size_t operand = 0; operand < kMaxOperands; ++operand) {
      moved[operand] += (loop.length - 1) * loop.steps[operand];
      loop.steps[operand] = -loop.steps[operand];
    }
  }
  return moved;
}

// An insertion sort: stable, which fixes the order of a sum, and free for sorted input.
void LoopNest::sort() {
  for (size_t next = 1; next < loops_.size(); ++next) {
    for (size_t at = next; at > 0 && sort_key(loops_[at]) < sort_key(loops_[at - 1]); --at) {
      std::swap(loops_[at], loops_[at - 1]);
    }
  }
}

void LoopNest::merge() {
  for (size_t outer = loops_.size(); outer-- > 1;) {
    if (continues(loops_[outer - 1], loops_[outer])) {
      loops_[outer - 1].length *= loops_.take(outer).length;
    }
  }
}

Steps LoopNest::simplify() {
  const Steps moved = flip();
  sort();
  merge();
  return moved;
}

int64_t LoopNest::iterations() const {
  int64_t product = 1;
  for (const Loop& loop : loops_) product *= loop.length;
  return product;
}

Cursor::Cursor(const LoopNest& nest, int64_t iteration) : loops_(nest.loops()) {
  for (size_t level = 0; level < loops_.size(); ++level) {
    indices_[level] = 0;
    if (iteration == 0) continue;
    const Loop& loop = loops_[level];
    indices_[level] = iteration % loop.length;
    iteration /= loop.length;
    for (size_t operand = 0; operand < kMaxOperands; ++operand) {
      offsets_[operand] += indices_[level] * loop.steps[operand];
    }
  }
}

}  // namespace tensor
