#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>

#include "dense.hpp"

namespace tsr {
namespace detail {

template <class Range>
concept TensorRange = std::same_as < const ItemOf<const Range>,
const Tensor > ;

// An array of tensors is laid out as C's array of handles, so passing one copies nothing.
static_assert(std::is_standard_layout_v<Tensor> && sizeof(Tensor) == sizeof(void*));

inline tsr_tensor* const* handles(const Tensor* tensors) noexcept {
  return reinterpret_cast<tsr_tensor* const*>(tensors);
}

}  // namespace detail

/// Tensors in braces, or a contiguous range of them.
class Tensors : detail::Borrowed {
 public:
  Tensors(std::initializer_list<Tensor> tensors) noexcept : tensors_(tensors) {}

  template <detail::TensorRange Range>
  Tensors(const Range& tensors) : tensors_(tensors) {}

  /// The two arguments that C takes.
  [[nodiscard]] std::int32_t count() const { return Int32(tensors_.size()); }
  [[nodiscard]] tsr_tensor* const* data() const noexcept {
    return detail::handles(tensors_.data());
  }

 private:
  std::span<const Tensor> tensors_;
};

/// Resets each tensor, in one call to the library.
inline void reset_many(std::span<Tensor> tensors) noexcept {
  tsr_release_many(tensors.size(), detail::handles(tensors.data()));
  for (Tensor& x : tensors) static_cast<void>(x.release());
}

}  // namespace tsr
