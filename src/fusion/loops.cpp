#include "fusion/loops.h"

#include <algorithm>
#include <cstdlib>

namespace tensor::fusion {
namespace {

// A block of fewer elements spends its time on calling kernels.
constexpr int64_t kFewestElements = 64;

}  // namespace

Loops::Loops(Extents shape, std::span<const View> inputs, const View& result, const View& leader,
             AxisSet reduced)
    : rank_(shape.size()), reduced_(reduced) {
  const auto density = [&](size_t axis) { return std::abs(broadcast_stride(leader, axis, rank_)); };
  SmallVector<size_t, kMaxRank> axes;
  for (size_t axis = rank_; axis-- > 0;) {
    size_ *= shape[axis];
    if (shape[axis] <= 1) continue;
    size_t place = axes.size();
    while (place > 0 && density(axis) != 0 && density(axis) < density(axes[place - 1])) --place;
    axes.insert(place, axis);
  }

  for (const size_t axis : axes) {
    const auto continues = [&](const View& operand) {
      return broadcast_stride(operand, axis, rank_) ==
             stride(operand, count() - 1) * loops_.back().length;
    };
    if (count() > 0 && reduced[axis] == is_reduced(count() - 1) && continues(result) &&
        std::all_of(inputs.begin(), inputs.end(), continues)) {
      loops_.back().length *= shape[axis];
    } else {
      loops_.push_back({shape[axis], axis});
    }
  }
}

LoopSet Loops::varied_by(const View& operand) const {
  LoopSet varied = 0;
  for (size_t loop = 0; loop < count(); ++loop) {
    if (stride(operand, loop) != 0) varied |= LoopSet{1} << loop;
  }
  return varied;
}

BlockLoops choose_block_loops(const Loops& loops, std::span<const View> inputs) {
  BlockLoops block{.rows = std::min<size_t>(1, loops.count()), .columns = 0};
  if (loops.length(0) < kFewestElements) {
    for (size_t loop = 2; loop < loops.count(); ++loop) {
      const int64_t rows = loops.length(block.rows);
      if (loops.length(0) * rows < kFewestElements && loops.length(loop) > rows) block.rows = loop;
    }
    return block;
  }
  for (const View& input : inputs) {
    int64_t densest = std::abs(loops.stride(input, 0));
    for (size_t loop = 1; loop < loops.count(); ++loop) {
      const int64_t stride = std::abs(loops.stride(input, loop));
      if (stride == 0 || stride >= densest) continue;
      densest = stride;
      block = {.rows = loop, .columns = 0, .transposes = true};
    }
    if (block.transposes) break;
  }
  return block;
}

}  // namespace tensor::fusion
