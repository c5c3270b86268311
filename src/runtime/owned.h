#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "base/ref.h"
#include "runtime/heap.h"

namespace tensor {

// The base of a reference-counted object that lives on a heap and keeps that heap alive.
template <class Derived>
class HeapObject {
 public:
  HeapObject(const HeapObject&) = delete;
  HeapObject& operator=(const HeapObject&) = delete;

  template <class... Arguments>
  static Ref<Derived> create(Heap& heap, Arguments&&... arguments) {
    void* block = heap.allocate(sizeof(Derived));
    try {
      auto* object = new (block) Derived(std::forward<Arguments>(arguments)...);
      object->home_ = &heap;
      heap.retain();
      return Ref<Derived>::adopt(object);
    } catch (...) {
      heap.deallocate(block, sizeof(Derived));
      throw;
    }
  }

  void retain() const { references_.increment(); }

  void release() const {
    if (!references_.decrement()) return;
    const auto home = Ref<Heap>::adopt(home_);
    auto* object = const_cast<Derived*>(static_cast<const Derived*>(this));
    object->~Derived();
    home->deallocate(object, sizeof(Derived));
  }

 protected:
  constexpr HeapObject() = default;
  ~HeapObject() = default;

 private:
  mutable RefCount references_;
  Heap* home_ = nullptr;
};

// Lets standard containers draw on a heap, which must outlive them.
template <class T>
struct HeapAllocator {
  using value_type = T;

  explicit HeapAllocator(Heap& source) : heap(&source) {}
  template <class Other>
  HeapAllocator(const HeapAllocator<Other>& other) : heap(other.heap) {}

  T* allocate(size_t count) { return static_cast<T*>(heap->allocate(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { heap->deallocate(block, count * sizeof(T)); }
  bool operator==(const HeapAllocator&) const = default;

  Heap* heap;
};

template <class T>
using HeapVector = std::vector<T, HeapAllocator<T>>;
using HeapString = std::basic_string<char, std::char_traits<char>, HeapAllocator<char>>;

}  // namespace tensor
