#include "core/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/small_vector.h"

namespace tensor {
namespace {

// Every element starts a multiple of this many bytes from the first.
int64_t period(const View& x) {
  int64_t elements = 0;
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.shape[axis] > 1) elements = std::gcd(elements, x.strides[axis]);
  }
  return elements * x.element_size();
}

// Looks for index differences, not all zero, that move the address by nothing.
class CollisionSearch {
 public:
  explicit CollisionSearch(const View& x) {
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      if (x.shape[axis] == 1) continue;
      const Step step{std::abs(x.strides[axis]), x.shape[axis] - 1, 0};
      size_t place = steps_.size();
      while (place > 0 && steps_[place - 1].stride > step.stride) --place;
      steps_.insert(place, step);
    }
    int64_t reach = 0;
    for (Step& step : steps_) {
      step.reach_below = reach;
      reach += step.stride * step.most;
    }
  }

  bool finds_collision() {
    if (!steps_.empty() && steps_[0].stride == 0) return true;
    for (size_t top = 0; top < steps_.size(); ++top) {
      const Step& step = steps_[top];
      for (int64_t count = 1; count <= step.most && count * step.stride <= step.reach_below;
           ++count) {
        if (reachable(count * step.stride, top)) return true;
      }
    }
    return false;
  }

 private:
  struct Step {
    int64_t stride;
    int64_t most;
    int64_t reach_below;  // how far all smaller strides together can move
  };

  // Whether the `axes` smallest strides can move exactly `distance`.
  bool reachable(int64_t distance, size_t axes) {  // NOLINT(misc-no-recursion): at most 32 deep
    if (distance == 0 || --budget_ < 0) return true;
    if (axes == 0) return false;
    const Step& step = steps_[axes - 1];
    const int64_t low = std::max(-step.most, (distance - step.reach_below) / step.stride);
    const int64_t high = std::min(step.most, (distance + step.reach_below) / step.stride);
    for (int64_t count = low; count <= high; ++count) {
      if (reachable(distance - count * step.stride, axes - 1)) return true;
    }
    return false;
  }

  SmallVector<Step, kMaxRank> steps_;
  // The general problem is NP-hard. Slices and permutations of a real array need no search at all.
  int64_t budget_ = int64_t{1} << 22;
};

}  // namespace

bool interleaved(const View& a, const View& b) {
  const int64_t common = std::gcd(period(a), period(b));
  if (common == 0) return false;
  const int64_t gap = ((b.data - a.data) % common + common) % common;
  return gap >= a.element_size() && common - gap >= b.element_size();
}

bool aliases_exactly(const View& operand, const View& result) {
  if (operand.data != result.data || operand.element_size() != result.element_size()) return false;
  if (!broadcasts_to(operand.shape, result.shape)) return false;
  for (size_t axis = 0; axis < result.rank(); ++axis) {
    const int64_t stride = broadcast_stride(operand, axis, result.rank());
    if (result.shape[axis] > 1 && stride != result.strides[axis]) return false;
  }
  return true;
}

bool overlaps_itself(const View& x) { return x.size() > 0 && CollisionSearch(x).finds_collision(); }

}  // namespace tensor
