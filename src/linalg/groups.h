#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "core/layout.h"

namespace tensor::linalg {

// Neighbours along one axis of a batch, which kernels take in the lanes of their vectors.
struct Group {
  // In bytes, for the batch axes of an operand that broadcasts to the batch.
  int64_t offset(const View& batch) const {
    int64_t elements = 0;
    for (size_t each = 0; each < index.size(); ++each) {
      elements += index[each] * broadcast_stride(batch, each, index.size());
    }
    return elements * batch.element_size();
  }
  int64_t step(const View& batch) const {
    return systems > 1 ? broadcast_stride(batch, axis, index.size()) * batch.element_size() : 0;
  }

  Dims index;  // of the first
  size_t axis;
  int64_t systems;
  int64_t lanes;  // 1 for a system that is taken on its own
};

// A batch that is not empty, cut into groups along its longest axis. Unlike a LoopNest, it serves
// any number of operands.
class Groups {
 public:
  // Groups have `lanes` systems if the batch can fill half of them, and otherwise one.
  Groups(Extents batch, int64_t lanes) : batch_(batch), counts_(batch) {
    if (batch.empty()) return;
    axis_ = batch.rend() - std::max_element(batch.rbegin(), batch.rend()) - 1;
    if (batch[axis_] > 1 && 2 * batch[axis_] >= lanes) lanes_ = lanes;
    counts_[axis_] = ceil_divide(batch[axis_], lanes_);
    for (const int64_t length : counts_) count_ *= length;
  }

  int64_t count() const { return count_; }
  int64_t lanes() const { return lanes_; }

  Group operator[](int64_t position) const {
    Group group{counts_, axis_, 1, lanes_};
    if (batch_.empty()) return group;
    for (size_t axis = batch_.size() - 1; axis > 0; position /= counts_[axis--]) {
      group.index[axis] = position % counts_[axis];
    }
    group.index[0] = position;
    group.index[axis_] *= lanes_;
    group.systems = std::min(lanes_, batch_[axis_] - group.index[axis_]);
    return group;
  }

 private:
  Extents batch_;
  Dims counts_;
  size_t axis_ = 0;
  int64_t lanes_ = 1;
  int64_t count_ = 1;
};

}  // namespace tensor::linalg
