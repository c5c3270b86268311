#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>

namespace tensor {

// A vector of plain values that never allocates. Unused slots are neither initialised nor copied,
// so a generous capacity costs nothing per call.
template <class T, size_t Capacity>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() {}  // NOLINT(modernize-use-equals-default): that would let `{}` zero every slot
  SmallVector(size_t count, const T& value) : size_(count) { std::fill_n(begin(), count, value); }
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      size_ = 0;
      append(other);
    }
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return items_.data(); }
  const T* data() const { return items_.data(); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size_; }
  const T* end() const { return data() + size_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }

  void push_back(const T& item) {
    assert(size_ < Capacity);
    items_[size_++] = item;
  }

  void pop_back() { --size_; }

  void append(std::span<const T> items) {
    for (const T& item : items) push_back(item);
  }

  void insert(size_t index, T item) {
    push_back(item);
    for (size_t i = size_ - 1; i > index; --i) items_[i] = items_[i - 1];
    items_[index] = item;
  }

  // Removes an item and returns it.
  T take(size_t index) {
    const T item = items_[index];
    --size_;
    for (size_t i = index; i < size_; ++i) items_[i] = items_[i + 1];
    return item;
  }

 private:
  size_t size_ = 0;
  std::array<T, Capacity> items_;
};

}  // namespace tensor
