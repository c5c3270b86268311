#pragma once

#include <tensor.h>

#include <cstddef>
#include <cstdint>

#include "base/ref.h"
#include "core/layout.h"
#include "runtime/heap.h"

namespace tensor {

enum class Access : bool { writable, read_only };

// Host memory to share, and how to give it back.
struct HostMemory {
  void* base;
  size_t bytes;
  size_t byte_offset;
  Access access;
  tsr_deleter deleter;
  void* owner;
};

// What a handle points to: a view that keeps its memory alive. Shape and strides follow it in the
// same allocation, as do the elements of a small tensor.
class Tensor : public View {
 public:
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;

  // Row-major.
  static Ref<Tensor> empty(Heap& heap, DType dtype, Extents shape);
  static Ref<Tensor> zeros(Heap& heap, DType dtype, Extents shape);

  // Read-only and of rank 0. `value` may have any alignment.
  static Ref<Tensor> number(Heap& heap, DType dtype, const void* value);

  // Null `strides` mean row-major.
  static Ref<Tensor> wrap(Heap& heap, DType dtype, Extents shape, const int64_t* strides,
                          const HostMemory& memory);

  // Another handle on this tensor's memory, read-only if this one is.
  Ref<Tensor> view(const View& layout, Access access = Access::writable) const;

  // Whether it promotes as a Python number does, by its kind alone.
  bool is_number() const { return is_number_; }

  bool is_writable() const;

  // Checks a result argument: TSR_NOT_WRITABLE, and for the second form TSR_SHAPE_MISMATCH.
  void require_writable() const;
  void require_writable(Extents expected_shape) const;

  void retain() const { references_.increment(); }
  void release() const {
    if (references_.decrement()) destroy();
  }

 private:
  Tensor(const View& layout, Heap& heap, size_t handle_bytes);
  static Tensor* allocate_handle(Heap& heap, const View& layout, size_t extra_bytes);
  static Ref<Tensor> allocate(Heap& heap, DType dtype, Extents shape, bool zeroed);
  void destroy() const;

  mutable RefCount references_;
  Heap* heap_;
  const Tensor* root_ = nullptr;  // for a view, the tensor that holds the memory and the heap
  tsr_deleter deleter_ = nullptr;
  void* memory_ = nullptr;  // the deleter's argument, or a block of `memory_bytes_` from the heap
  size_t memory_bytes_ = 0;
  uint32_t handle_bytes_;
  Access access_ = Access::writable;
  bool is_number_ = false;
};

using Tensors = std::span<const Tensor* const>;

}  // namespace tensor
