#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/layout.h"
#include "iter/mover.h"
#include "runtime/context.h"
#include "runtime/scratch.h"

namespace tensor {

// Broadcasts and casts `source` to `result`, which it does not overlap unless it is exactly there.
void transfer(Context& context, const View& source, const View& result);

// A row-major tensor that lasts for part of one call.
class Temporary {
 public:
  Temporary(Heap& heap, DType dtype, Extents shape)
      : memory_(heap, checked_byte_count(dtype, shape)),
        layout_(Layout::row_major(memory_.of(), dtype, shape)) {}

  // A copy of x, as `dtype`.
  Temporary(Context& context, const View& x, DType dtype)
      : Temporary(context.heap(), dtype, x.shape) {
    transfer(context, x, layout_);
  }

  View view() const { return layout_; }

 private:
  Scratch memory_;
  Layout layout_;
};

// Copy the elements at a range of row-major positions to or from packed memory of the same dtype.
// They run on the calling thread and neither allocate nor throw, so workers may call them.
void pack_elements(Isa isa, const View& x, Range positions, void* packed);
void unpack_elements(Isa isa, const void* packed, Range positions, const View& x);

// The same elements, through a mover from x's dtype. Returns x's own memory if that will do.
const std::byte* pack_elements(Isa isa, const View& x, Range positions, const Mover& mover,
                               Buffers buffers);

// Calls visit(std::span<const T>) in turn on chunks that cover these positions of x, cast to T.
template <class T, class Visit>
void for_each_chunk(Isa isa, const View& x, Range positions, const Visit& visit) {
  constexpr int64_t kChunk = 192;
  std::array<T, kChunk> packed;
  alignas(double) std::array<std::byte, kChunk * kLargestElement> spare;
  const Mover mover(isa, x.dtype, dtype_of<T>());
  for (int64_t first = positions.begin; first < positions.end; first += kChunk) {
    const int64_t count = std::min(kChunk, positions.end - first);
    const std::byte* chunk =
        pack_elements(isa, x, {first, first + count}, mover,
                      {reinterpret_cast<std::byte*>(packed.data()), spare.data()});
    visit(std::span(reinterpret_cast<const T*>(chunk), count));
  }
}

}  // namespace tensor
