#pragma once

#include <atomic>

#include "base/ref.h"

namespace tensor {

// An object that is built at first need and then kept. Threads that race each build one, and all
// but the first throw theirs away, so there is no lock for a fork to catch.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() {
    if (const T* object = object_.load(std::memory_order_acquire)) object->release();
  }

  // `build` returns a Ref<T>.
  template <class Build>
  const T& get(const Build& build) const {
    T* known = object_.load(std::memory_order_acquire);
    if (known != nullptr) return *known;
    Ref<T> built = build();
    return object_.compare_exchange_strong(known, built.get()) ? *built.detach() : *known;
  }

 private:
  mutable std::atomic<T*> object_ = nullptr;
};

}  // namespace tensor
