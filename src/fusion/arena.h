#pragma once

// The memory of a plan. Nothing in it points into it, so a copy of its bytes is the same plan.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/arithmetic.h"
#include "base/error.h"

namespace tensor::fusion {

// A span, held as its distance from this object. Both must be in one arena.
template <class T>
class Array {
 public:
  Array() = default;
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  void refer_to(std::span<const T> items) {
    distance_ = reinterpret_cast<uintptr_t>(items.data()) - reinterpret_cast<uintptr_t>(this);
    size_ = items.size();
  }

  const T* data() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer could not step outside this object
    return reinterpret_cast<const T*>(reinterpret_cast<uintptr_t>(this) + distance_);
  }
  size_t size() const { return size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  const T& operator[](size_t index) const { return data()[index]; }

 private:
  uintptr_t distance_ = 0;
  size_t size_ = 0;
};

// Objects of one type that are taken in turn lie side by side. None is ever destroyed.
class Arena {
 public:
  // The memory starts on a cache line.
  explicit Arena(std::span<std::byte> memory) : memory_(memory) {}

  template <class T>
  std::span<T> take(size_t count) {
    const size_t start = round_up(used_, alignof(T));
    if (start + count * sizeof(T) > memory_.size()) {
      fail(TSR_LIMIT_EXCEEDED, "too many results of different shapes share their terms");
    }
    used_ = start + count * sizeof(T);
    T* items = reinterpret_cast<T*>(memory_.data() + start);
    std::uninitialized_default_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  T& make() {
    return take<T>(1)[0];
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    const std::span<T> copies = take<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copies.begin());
    return copies;
  }

  // Adds an item to a list that was the last thing taken.
  template <class T>
  void append(std::span<T>& list, const T& item) {
    T* added = &(make<T>() = item);
    list = {added - list.size(), list.size() + 1};
  }

  std::span<const std::byte> used() const { return memory_.first(used_); }

 private:
  std::span<std::byte> memory_;
  size_t used_ = 0;
};

}  // namespace tensor::fusion
