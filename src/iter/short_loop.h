#pragma once

// Walks a few elements with no plan, for calls that planning would slow several times.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/arithmetic.h"
#include "core/layout.h"

namespace tensor {

// Up to here, moving elements one by one costs less than a plan and a mover do.
inline constexpr int64_t kShortElements = 256;
inline constexpr size_t kShortRank = 3;

struct alignas(kCacheLine) ShortBuffer {
  std::array<std::byte, kShortElements * kLargestElement> bytes;
};

// The elements of x, broadcast to a shape of at most kShortRank axes, in row-major order.
class ShortLoop {
 public:
  ShortLoop(const View& x, Extents shape) : data_(x.data), element_size_(x.element_size()) {
    for (size_t back = 1; back <= shape.size(); ++back) {
      lengths_[back - 1] = shape[shape.size() - back];
      if (back <= x.rank() && x.shape[x.rank() - back] != 1)
        strides_[back - 1] = x.strides[x.rank() - back];
    }
  }

  void pack(std::byte* packed) const { move<true>(packed); }
  void unpack(std::byte* packed) const { move<false>(packed); }

 private:
  template <bool kPacks>
  void move(std::byte* packed) const {
    if (element_size_ == 8) return move<kPacks, 8>(packed);
    if (element_size_ == 4) return move<kPacks, 4>(packed);
    if (element_size_ == 16) return move<kPacks, 16>(packed);
    element_size_ == 2 ? move<kPacks, 2>(packed) : move<kPacks, 1>(packed);
  }

  template <bool kPacks, int64_t kSize>
  void move(std::byte* packed) const {
    // Copies, because stores through bytes could change the members.
    const auto [columns, rows, planes] = lengths_;
    const auto [column_stride, row_stride, plane_stride] = strides_;
    std::byte* const data = data_;
    for (int64_t plane = 0; plane < planes; ++plane) {
      for (int64_t row = 0; row < rows; ++row) {
        std::byte* const start = data + (plane * plane_stride + row * row_stride) * kSize;
        for (int64_t column = 0; column < columns; ++column, packed += kSize) {
          std::byte* const own = start + column * column_stride * kSize;
          std::memcpy(kPacks ? packed : own, kPacks ? own : packed, kSize);
        }
      }
    }
  }

  std::byte* data_;
  int64_t element_size_;
  std::array<int64_t, kShortRank> lengths_{1, 1, 1};  // from the last axis back
  std::array<int64_t, kShortRank> strides_{};
};

}  // namespace tensor
