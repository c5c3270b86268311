// Parameters that take a tensor, a number or nothing.
#pragma once

#include <cstdint>
#include <cstring>

#include "context.hpp"
#include "elements.hpp"
#include "handle.hpp"

namespace tsr {

class Tensor;

/// A tensor, or `{}` for none.
class OptionalTensor : detail::Borrowed {
 public:
  OptionalTensor() = default;

  OptionalTensor(const detail::Handle<Tensor, tsr_tensor>& x) : raw_(x.get()) {
    // C would take a moved-from tensor for none.
    if (raw_ == nullptr) detail::fail(Status::invalid_argument, "a Tensor is null");
  }

  [[nodiscard]] const tsr_tensor* get() const noexcept { return raw_; }

 private:
  const tsr_tensor* raw_ = nullptr;
};

/// A tensor or a number or, where it is optional, `{}`. As in NumPy 2, a number has a kind but no
/// width: a double leaves a float32 tensor float32, and an integer that does not fit an integer
/// tensor throws Status::out_of_range.
class Operand {
 public:
  Operand() = default;
  Operand(const detail::Handle<Tensor, tsr_tensor>& x) : tensor_(x) {}

  template <Element T>
  Operand(T number) noexcept {
    // 1U is the same number as 1; only the widest unsigned type needs a kind of its own.
    if constexpr (detail::Integer<T> && sizeof(T) < sizeof(std::int64_t)) {
      store(std::int64_t{number});
    } else {
      store(number);
    }
  }

  ~Operand() {
    if (made_ != nullptr) tsr_release(made_);
  }

  /// As C takes a number: its dtype, which is 0 for a tensor, and its address.
  [[nodiscard]] tsr_dtype dtype() const noexcept { return dtype_; }
  [[nodiscard]] const void* value() const noexcept { return number_; }

  /// As C takes a tensor. For a number, it makes one that lives as long as this.
  [[nodiscard]] const tsr_tensor* get(tsr_context* context) const {
    if (dtype_ == 0) return tensor_.get();
    if (made_ == nullptr) check(tsr_number(context, dtype_, number_, &made_));
    return made_;
  }

 private:
  template <class T>
  void store(T number) noexcept {
    static_assert(sizeof(number) <= sizeof(number_));
    dtype_ = detail::c_dtype_of<T>;
    std::memcpy(number_, &number, sizeof(number));
  }

  OptionalTensor tensor_;
  tsr_dtype dtype_ = 0;
  double number_[2] = {};
  mutable tsr_tensor* made_ = nullptr;
};

namespace detail {

// tsr_binary and its twin, but with no handle for a number.

inline tsr_error* binary(tsr_context* context, tsr_binary_op op, const Operand& a, const Operand& b,
                         tsr_tensor** out) {
  if (b.dtype() != 0) {
    return tsr_binary_scalar(context, op, a.get(context), b.dtype(), b.value(), 0, out);
  }
  if (a.dtype() != 0) {
    return tsr_binary_scalar(context, op, b.get(context), a.dtype(), a.value(), TSR_SCALAR_FIRST,
                             out);
  }
  return tsr_binary(context, op, a.get(context), b.get(context), out);
}

inline tsr_error* binary_into(tsr_context* context, tsr_binary_op op, const Operand& a,
                              const Operand& b, tsr_tensor* result) {
  if (b.dtype() != 0) {
    return tsr_binary_scalar_into(context, op, a.get(context), b.dtype(), b.value(), 0, result);
  }
  if (a.dtype() != 0) {
    return tsr_binary_scalar_into(context, op, b.get(context), a.dtype(), a.value(),
                                  TSR_SCALAR_FIRST, result);
  }
  return tsr_binary_into(context, op, a.get(context), b.get(context), result);
}

}  // namespace detail
}  // namespace tsr
