#include "iter/plan.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace tensor {

LoopPlan::LoopPlan(Extents shape, AxisSet chosen) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] != 1 && chosen[axis]) loops_.push_back(Loop::along(shape, axis));
  }
}

void LoopPlan::follow(const View& leader) {
  bool is_sorted = true;
  int64_t before = 0;
  for (Loop& loop : loops_) {
    const int64_t step = loop.step(leader);
    is_sorted &= step > std::exchange(before, std::abs(step));
    if (step >= 0) continue;
    loop.indices_per_turn = -loop.indices_per_turn;
    flipped_ ^= loop.bit();
  }
  if (!is_sorted) sort(leader);
}

int64_t LoopPlan::flipped_origin(const View& x) const {
  int64_t elements = 0;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if ((flipped_ >> (x.rank() - 1 - axis) & 1) != 0)
      elements += (x.shape[axis] - 1) * x.strides[axis];
  }
  return elements * x.element_size();
}

// An insertion sort: stable, which fixes the order of a sum, and free for sorted input.
void LoopPlan::sort(const View& leader, bool pinned) {
  const auto goes_inside = [&](const Loop& loop, const Loop& other) {
    const int64_t step = std::abs(loop.step(leader));
    const int64_t others = std::abs(other.step(leader));
    return step != 0 && (others == 0 ? !pinned : step < others);
  };
  for (size_t next = 1; next < size(); ++next) {
    for (size_t at = next; at > 0 && goes_inside(loops_[at], loops_[at - 1]); --at) {
      std::swap(loops_[at], loops_[at - 1]);
    }
  }
}

LoopSet LoopPlan::seams(const View& x) const {
  LoopSet found = 0;
  int64_t even = 0;
  for (size_t level = 0; level < size(); ++level) {
    const int64_t step = loops_[level].step(x);
    if (level > 0 && step != even) found |= loops_[level].bit();
    even = step * loops_[level].length;
  }
  return found;
}

void LoopPlan::merge_but_for(LoopSet seams) {
  for (size_t outer = size(); outer-- > 1;) {
    if ((seams & loops_[outer].bit()) == 0) loops_[outer - 1].length *= loops_.take(outer).length;
  }
}

size_t LoopPlan::longest() const {
  return std::ranges::max_element(loops_, {}, &Loop::length) - begin();
}

std::optional<size_t> LoopPlan::denser_than(const Loop& loop, const View& x) const {
  std::optional<size_t> chosen;
  int64_t least = std::abs(loop.step(x));
  for (size_t level = 0; level < size(); ++level) {
    const int64_t step = std::abs(loops_[level].step(x));
    if (step == 0 || step >= least) continue;
    least = step;
    chosen = level;
  }
  return chosen;
}

LoopSet LoopPlan::all() const {
  LoopSet set = 0;
  for (const Loop& loop : loops_) set |= loop.bit();
  return set;
}

LoopSet LoopPlan::moving(const View& x) const {
  LoopSet set = 0;
  for (const Loop& loop : loops_) set |= loop.step(x) != 0 ? loop.bit() : 0;
  return set;
}

LoopPlan LoopPlan::among(LoopSet chosen) const {
  LoopPlan some;
  for (const Loop& loop : loops_) {
    if ((chosen & loop.bit()) != 0) some.loops_.push_back(loop);
  }
  return some;
}

}  // namespace tensor
