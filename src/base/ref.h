#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace tensor {

// Starts at one, for the creator.
class RefCount {
 public:
  void increment() { count_.fetch_add(1, std::memory_order_relaxed); }

  // Whether that was the last reference. A sole owner cannot be raced, so it skips the locked
  // write.
  bool decrement() {
    return count_.load(std::memory_order_acquire) == 1 ||
           count_.fetch_sub(1, std::memory_order_acq_rel) == 1;
  }

 private:
  std::atomic<int64_t> count_ = 1;
};

// Owns one reference to an object that has `retain` and `release`.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(const Ref& other) : Ref(other.object_ != nullptr ? share(*other.object_) : Ref()) {}
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  template <class Derived>
  Ref(Ref<Derived>&& other) noexcept : object_(other.detach()) {}
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  static Ref adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }

  static Ref share(T& object) {
    object.retain();
    return adopt(&object);
  }

  // Hands the reference to the caller.
  T* detach() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

}  // namespace tensor
