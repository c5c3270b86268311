#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "base/ref.h"
#include "core/layout.h"
#include "runtime/heap.h"

namespace tensor {

// What a tsr_factor points to: a batch of factored matrices, which never changes once made.
class Factor {
 public:
  enum class Kind : uint8_t { square, qr };

  Factor(const Factor&) = delete;
  Factor& operator=(const Factor&) = delete;

  // As HeapObject's, but for any derived class, which must have no other base.
  template <class Derived, class... Arguments>
  static Ref<Derived> create(Heap& heap, Arguments&&... arguments) {
    return create_with_room<Derived>(heap, 0, std::forward<Arguments>(arguments)...);
  }

  // The same, followed by bytes for its own use.
  template <class Derived, class... Arguments>
  static Ref<Derived> create_with_room(Heap& heap, size_t room, Arguments&&... arguments) {
    const size_t bytes = sizeof(Derived) + room;
    void* block = heap.allocate(bytes);
    try {
      auto* factor = new (block) Derived(std::forward<Arguments>(arguments)...);
      factor->home_ = &heap;
      factor->bytes_ = bytes;
      heap.retain();
      return Ref<Derived>::adopt(factor);
    } catch (...) {
      heap.deallocate(block, bytes);
      throw;
    }
  }

  void retain() const { references_.increment(); }

  void release() const {
    if (!references_.decrement()) return;
    const auto home = Ref<Heap>::adopt(home_);
    const size_t bytes = bytes_;
    auto* block = const_cast<Factor*>(this);
    block->~Factor();
    home->deallocate(block, bytes);
  }

  Kind kind() const { return kind_; }
  DType dtype() const { return dtype_; }
  Extents shape() const { return shape_; }  // [..., M, N]
  Extents batch() const { return shape().first(shape_.size() - 2); }

 protected:
  // `dtype` is float32, float64, complex64 or complex128.
  Factor(Kind kind, DType dtype, Extents batch, int64_t rows, int64_t columns)
      : kind_(kind), dtype_(dtype), shape_(batch) {
    shape_.append(Dims{rows, columns});
  }
  virtual ~Factor() = default;

 private:
  mutable RefCount references_;
  Heap* home_ = nullptr;
  size_t bytes_ = 0;
  Kind kind_;
  DType dtype_;
  Dims shape_;
};

}  // namespace tensor
