#include "core/tensor.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "base/arithmetic.h"
#include "base/error.h"
#include "core/overlap.h"
#include "platform/platform.h"

namespace tensor {
namespace {

// Elements up to this size share their handle's allocation, which still comes from malloc.
constexpr size_t kLargestInline = Heap::kLargeBlock - 1024;

size_t handle_bytes_for(size_t rank) { return sizeof(Tensor) + 2 * rank * sizeof(int64_t); }

void require_inside(const View& layout, const HostMemory& memory) {
  if (memory.base == nullptr && layout.size() != 0) fail(TSR_INVALID_ARGUMENT, "base is NULL");
  auto first = static_cast<int64_t>(memory.byte_offset);
  int64_t last = first;
  bool overflow = first < 0 || static_cast<int64_t>(memory.bytes) < 0;
  for (size_t axis = 0; axis < layout.rank() && layout.size() != 0; ++axis) {
    int64_t reach = 0;
    overflow |= __builtin_mul_overflow(layout.strides[axis],
                                       (layout.shape[axis] - 1) * layout.element_size(), &reach);
    int64_t& edge = reach < 0 ? first : last;
    overflow |= __builtin_add_overflow(edge, reach, &edge);
  }
  const int64_t width = layout.size() == 0 ? 0 : layout.element_size();
  if (overflow || first < 0 || last > static_cast<int64_t>(memory.bytes) - width) {
    fail(TSR_OUT_OF_RANGE, layout.dtype, " elements of shape ", layout.shape, " and strides ",
         layout.strides, " at byte offset ", memory.byte_offset, " do not lie within ",
         memory.bytes, " bytes");
  }
}

}  // namespace

inline Tensor::Tensor(Heap& heap, DType type, size_t rank, size_t handle_bytes)
    : View{nullptr, type, {}, {}},
      heap_(&heap),
      handle_bytes_(static_cast<uint32_t>(handle_bytes)) {
  shape = {dims(), rank};
  strides = {dims() + rank, rank};
}

inline Tensor* Tensor::allocate_handle(Heap& heap, DType dtype, size_t rank, size_t extra_bytes) {
  const size_t bytes = handle_bytes_for(rank) + extra_bytes;
  return new (heap.allocate(bytes)) Tensor(heap, dtype, rank, bytes);
}

inline void Tensor::take_layout(std::byte* start, const auto& length_and_stride) {
  const size_t count = rank();
  int64_t product = 1;
  bool packed = true;
  for (size_t axis = count; axis-- > 0;) {
    const auto [length, stride] = length_and_stride(axis);
    dims()[axis] = length;
    dims()[count + axis] = stride;
    packed &= length == 1 || stride == product;
    product *= length;
  }
  data = start;
  size_ = product;
  is_contiguous_ = packed || product == 0;
}

inline void Tensor::take_layout(const View& layout) {
  take_layout(layout.data,
              [&](size_t axis) { return std::pair(layout.shape[axis], layout.strides[axis]); });
}

[[gnu::always_inline]] inline Ref<Tensor> Tensor::allocate(Heap& heap, DType dtype, Extents shape,
                                                           size_t bytes, bool zeroed) {
  const bool is_inline = bytes <= kLargestInline;
  const size_t rank = shape.size();
  auto tensor =
      Ref<Tensor>::adopt(allocate_handle(heap, dtype, rank, is_inline ? bytes + kCacheLine : 0));
  heap.retain();
  int64_t stride = 1;
  for (size_t axis = rank; axis-- > 0; stride *= std::max<int64_t>(shape[axis], 1)) {
    tensor->dims()[axis] = shape[axis];
    tensor->dims()[rank + axis] = stride;
  }
  tensor->size_ = bytes != 0 ? stride : 0;

  if (is_inline) {
    auto* handle = reinterpret_cast<std::byte*>(tensor.get());
    tensor->data = align_to_cache_line(handle + handle_bytes_for(shape.size()));
    if (zeroed) std::memset(tensor->data, 0, bytes);
  } else {
    const size_t padded = bytes + heap.alignment_slack(bytes);
    tensor->memory_ = zeroed ? heap.allocate_zeroed(padded) : heap.allocate(padded);
    tensor->memory_bytes_ = padded;
    tensor->data = align_to_cache_line(static_cast<std::byte*>(tensor->memory_));
  }
  return tensor;
}

Ref<Tensor> Tensor::empty(Heap& heap, DType dtype, Extents shape) {
  return allocate(heap, dtype, shape, checked_byte_count(dtype, shape), false);
}

Ref<Tensor> Tensor::empty_like(Heap& heap, const Tensor& x) {
  return allocate(heap, x.dtype, x.shape, x.size() * x.element_size(), false);
}

Ref<Tensor> Tensor::zeros(Heap& heap, DType dtype, Extents shape) {
  return allocate(heap, dtype, shape, checked_byte_count(dtype, shape), true);
}

Ref<Tensor> Tensor::number(Heap& heap, DType dtype, const void* value) {
  Ref<Tensor> number = empty(heap, dtype, {});
  std::memcpy(number->data, value, size_of(dtype));
  number->access_ = Access::read_only;
  number->is_number_ = true;
  return number;
}

Ref<Tensor> Tensor::wrap(Heap& heap, DType dtype, Extents shape, const int64_t* strides,
                         const HostMemory& memory) {
  const bool is_empty = checked_byte_count(dtype, shape) == 0;
  Layout layout = Layout::row_major(memory.base, dtype, shape);
  for (size_t axis = 0; axis < shape.size() && strides != nullptr; ++axis) {
    // A stride that is never stepped along may be anything; one so large could overflow later.
    constexpr int64_t kAbsurd = int64_t{1} << 56;
    const bool unused = is_empty || shape[axis] == 1;
    if (!unused || (-kAbsurd < strides[axis] && strides[axis] < kAbsurd)) {
      layout.strides[axis] = strides[axis];
    }
  }
  require_inside(layout, memory);
  if (memory.base != nullptr) layout.data += memory.byte_offset;

  const int64_t alignment = size_of(component_of(dtype));
  if (!is_empty && reinterpret_cast<uintptr_t>(layout.data) % alignment != 0) {
    fail(TSR_INVALID_ARGUMENT, dtype, " elements must be aligned to ", alignment,
         " bytes; copy them in instead");
  }

  auto tensor = Ref<Tensor>::adopt(allocate_handle(heap, dtype, shape.size(), 0));
  heap.retain();
  tensor->take_layout(layout);
  tensor->access_ = memory.access;
  tensor->deleter_ = memory.deleter;
  tensor->memory_ = memory.owner;
  return tensor;
}

inline Tensor* Tensor::allocate_view(DType type, size_t count) const {
  const size_t bytes = handle_bytes_for(count);
  void* block = heap_->allocate(bytes);
  // Before the handle is written, because a locked instruction waits for earlier stores.
  const Tensor* root = root_ != nullptr ? root_ : this;
  root->retain();
  auto* view = new (block) Tensor(*heap_, type, count, bytes);
  view->root_ = root;
  view->access_ = access_;
  return view;
}

Ref<Tensor> Tensor::view(const View& layout, Access access) const {
  Tensor* view = allocate_view(layout.dtype, layout.rank());
  view->take_layout(layout);
  if (access == Access::read_only) view->access_ = access;
  return Ref<Tensor>::adopt(view);
}

Ref<Tensor> Tensor::view_along(size_t axis, std::byte* start, int64_t length,
                               int64_t stride) const {
  Tensor* view = allocate_view(dtype, rank());
  view->take_layout(start, [&](size_t each) {
    return each == axis ? std::pair(length, stride) : std::pair(shape[each], strides[each]);
  });
  return Ref<Tensor>::adopt(view);
}

void Tensor::destroy() const {  // NOLINT(misc-no-recursion): a root has no root
  Heap* heap = heap_;
  const Tensor* root = root_;
  if (deleter_ != nullptr) {
    const platform::CancellationHeld held;
    deleter_(memory_);
  }
  if (memory_bytes_ != 0) heap->deallocate(memory_, memory_bytes_);
  heap->deallocate(const_cast<Tensor*>(this), handle_bytes_);
  if (root == nullptr) {
    heap->release();
  } else if (root->references_.decrement()) {
    root->destroy();
  }
}

bool Tensor::has_distinct_elements() const { return !overlaps_itself(*this); }

void Tensor::require_writable() const {
  if (is_writable()) return;
  if (access_ == Access::read_only) fail(TSR_NOT_WRITABLE, "result ", shape, " is read-only");
  fail(TSR_NOT_WRITABLE, "result ", shape, " with strides ", strides,
       " has indices that share an address");
}

void Tensor::require_writable(Extents expected_shape) const {
  if (!same_extents(shape, expected_shape)) {
    fail(TSR_SHAPE_MISMATCH, "result has shape ", shape, ", but the answer has shape ",
         expected_shape);
  }
  require_writable();
}

}  // namespace tensor
