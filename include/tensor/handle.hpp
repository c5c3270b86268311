#pragma once

#include <utility>

#include "../tensor.h"

namespace tsr::detail {

inline void destroy(tsr_context* raw) noexcept { tsr_context_release(raw); }
inline void destroy(tsr_tensor* raw) noexcept { tsr_release(raw); }
inline void destroy(tsr_sparse* raw) noexcept { tsr_sparse_release(raw); }
inline void destroy(tsr_factor* raw) noexcept { tsr_factor_release(raw); }
inline void destroy(tsr_rng* raw) noexcept { tsr_rng_release(raw); }
inline void destroy(tsr_program* raw) noexcept { tsr_program_release(raw); }
inline void destroy(tsr_npz* raw) noexcept { tsr_npz_release(raw); }
inline void destroy(tsr_string* raw) noexcept { tsr_string_release(raw); }

/// Owns a C handle. It is null by default and after a move: its accessors then give 0, and any
/// operation throws Status::invalid_argument.
template <class Derived, class Raw>
class Handle {
 public:
  Handle(Handle&& other) noexcept : raw_(other.release()) {}

  Handle& operator=(Handle&& other) & noexcept {
    reset(other.release());
    return *this;
  }

  /// Takes over a handle that C returned.
  [[nodiscard]] static Derived adopt(Raw* raw) noexcept {
    Derived handle;
    handle.reset(raw);
    return handle;
  }

  /// The C handle, which this still owns.
  [[nodiscard]] Raw* get() const noexcept { return raw_; }

  /// The C handle, which the caller now owns.
  [[nodiscard]] Raw* release() noexcept { return std::exchange(raw_, nullptr); }

  /// Lets go of the handle, and takes over `raw`.
  void reset(Raw* raw = nullptr) noexcept {
    if (Raw* old = std::exchange(raw_, raw)) detail::destroy(old);
  }

  /// Whether it is not null. There is no conversion to bool, which would let `if (a == b)` compile.
  [[nodiscard]] bool has_value() const noexcept { return raw_ != nullptr; }

 protected:
  Handle() = default;
  ~Handle() { reset(); }

  Raw* raw_ = nullptr;
};

/// The base of a parameter that borrows from its argument. It cannot be copied or moved, so a
/// variable of its type, which might dangle, cannot be passed to anything.
class Borrowed {
 public:
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

 protected:
  Borrowed() = default;
  ~Borrowed() = default;
};

}  // namespace tsr::detail
