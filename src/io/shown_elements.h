#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/layout.h"

namespace tensor::io {

// A walk, in row-major order, over the elements that the text of a tensor shows. The tensor is not
// empty.
class ShownElements {
 public:
  // The outermost axis that a step moved along, and whether it jumped over hidden indices.
  struct Step {
    size_t axis;
    bool jumped;
  };

  ShownElements(const View& x, bool summarised)
      : x_(x), summarised_(summarised), address_(x.data), index_(x.rank(), 0) {}

  int64_t count() const {
    int64_t product = 1;
    for (const int64_t length : x_.shape) product *= is_cut(length) ? 2 * kEdgeItems : length;
    return product;
  }

  const std::byte* address() const { return address_; }

  // After the last element it gives nothing, and returns to the first.
  std::optional<Step> advance() {
    for (size_t axis = x_.rank(); axis-- > 0;) {
      const int64_t length = x_.shape[axis];
      const int64_t next = index_[axis] + 1;
      if (next < length) {
        const bool jumps = next == kEdgeItems && is_cut(length);
        move_to(axis, jumps ? length - kEdgeItems : next);
        return Step{axis, jumps};
      }
      move_to(axis, 0);
    }
    return std::nullopt;
  }

  // Calls body(address) for each element, and ends where it began.
  template <class Body>
  void for_each(const Body& body) {
    do {
      body(address_);
    } while (advance());
  }

 private:
  // What a summary shows at each end of an axis.
  static constexpr int64_t kEdgeItems = 3;

  bool is_cut(int64_t length) const { return summarised_ && length > 2 * kEdgeItems; }

  void move_to(size_t axis, int64_t index) {
    address_ += (index - index_[axis]) * x_.strides[axis] * x_.element_size();
    index_[axis] = index;
  }

  View x_;
  bool summarised_;
  const std::byte* address_;
  Dims index_;
};

}  // namespace tensor::io
