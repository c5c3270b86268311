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
  static Ref<Tensor> empty_like(Heap& heap, const Tensor& x);
  static Ref<Tensor> zeros(Heap& heap, DType dtype, Extents shape);

  // Read-only and of rank 0. `value` may have any alignment.
  static Ref<Tensor> number(Heap& heap, DType dtype, const void* value);

  // Null `strides` mean row-major.
  static Ref<Tensor> wrap(Heap& heap, DType dtype, Extents shape, const int64_t* strides,
                          const HostMemory& memory);

  // Another handle on this tensor's memory, read-only if this one is.
  Ref<Tensor> view(const View& layout, Access access = Access::writable) const;

  // The same for a layout that differs only in its start and along one axis.
  Ref<Tensor> view_along(size_t axis, std::byte* start, int64_t length, int64_t stride) const;

  // Whether it promotes as a Python number does, by its kind alone.
  bool is_number() const { return is_number_; }

  // A view's answers, kept because short calls would notice the loops over axes.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  int64_t size() const { return size_; }
  bool is_contiguous() const { return is_contiguous_; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

  bool is_writable() const {
    return access_ == Access::writable && (is_contiguous_ || has_distinct_elements());
  }

  // Checks a result argument: TSR_NOT_WRITABLE, and for the second form TSR_SHAPE_MISMATCH.
  void require_writable() const;
  void require_writable(Extents expected_shape) const;

  void retain() const { references_.increment(); }
  void release() const {
    if (references_.decrement()) destroy();
  }

 private:
  Tensor(Heap& heap, DType type, size_t rank, size_t handle_bytes);
  static Tensor* allocate_handle(Heap& heap, DType dtype, size_t rank, size_t extra_bytes);
  Tensor* allocate_view(DType type, size_t count) const;
  void take_layout(std::byte* start, const auto& length_and_stride);
  void take_layout(const View& layout);
  static Ref<Tensor> allocate(Heap& heap, DType dtype, Extents shape, size_t bytes, bool zeroed);
  int64_t* dims() { return reinterpret_cast<int64_t*>(this + 1); }  // the shape, then the strides
  bool has_distinct_elements() const;
  void destroy() const;

  int64_t size_ = 0;
  mutable RefCount references_;
  Heap* heap_;
  const Tensor* root_ = nullptr;  // for a view, the tensor that holds the memory and the heap
  tsr_deleter deleter_ = nullptr;
  void* memory_ = nullptr;  // the deleter's argument, or a block of `memory_bytes_` from the heap
  size_t memory_bytes_ = 0;
  uint32_t handle_bytes_;
  Access access_ = Access::writable;
  bool is_number_ = false;
  bool is_contiguous_ = true;
};

using Tensors = std::span<const Tensor* const>;

}  // namespace tensor
