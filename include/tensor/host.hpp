// Tensors from the host's memory: `array` copies it, and `wrap` shares it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "dense.hpp"

namespace tsr {

/// Copies row-major elements of any dtype and alignment. Their number must match the shape.
[[nodiscard]] inline Tensor from_bytes(DType dtype, const Shape& shape,
                                       std::span<const std::byte> bytes, ContextRef context = {}) {
  tsr_tensor* out = nullptr;
  check(tsr_from_buffer(context.get(), static_cast<tsr_dtype>(dtype), shape.count(), shape.data(),
                        bytes.data(), bytes.size(), &out));
  return Tensor::adopt(out);
}

/// Copies row-major elements, whose type gives the dtype. Their number must match the shape.
template <Elements Range>
[[nodiscard]] Tensor array(const Range& values, const Shape& shape, ContextRef context = {}) {
  return from_bytes(dtype_of<std::remove_const_t<detail::ItemOf<Range>>>, shape,
                    std::as_bytes(std::span(values)), context.get());
}

template <Element T>
[[nodiscard]] Tensor array(std::initializer_list<T> values, const Shape& shape,
                           ContextRef context = {}) {
  return tsr::array(std::span(values), shape, context.get());
}

/// Copies a vector.
template <Elements Range>
[[nodiscard]] Tensor array(const Range& values) {
  return tsr::array(values, std::span(values).size());
}

template <Element T>
[[nodiscard]] Tensor array(std::initializer_list<T> values) {
  return tsr::array(values, values.size());
}

/// Copies a matrix, as in `array({{1, 2}, {3, 4}})`.
template <Element T, std::size_t kRows, std::size_t kColumns>
[[nodiscard]] Tensor array(const T (&rows)[kRows][kColumns]) {
  return from_bytes(dtype_of<T>, {kRows, kColumns}, std::as_bytes(std::span(rows)));
}

namespace detail {

template <class T>
constexpr bool is_span = false;
template <class T, std::size_t kExtent>
constexpr bool is_span<std::span<T, kExtent>> = true;

template <class T, std::size_t kExtent>
Tensor wrap_span(tsr_context* context, std::span<T, kExtent> values, const Shape& shape,
                 const std::int64_t* strides, std::uint64_t offset, tsr_deleter deleter,
                 void* owner) {
  if (offset > values.size()) {
    fail(Status::out_of_range, "wrap: the offset " + std::to_string(offset) + " lies beyond " +
                                   std::to_string(values.size()) + " elements");
  }
  const std::uint32_t flags = std::is_const_v<T> ? std::uint32_t{TSR_WRAP_READ_ONLY} : 0;
  tsr_tensor* out = nullptr;
  check(tsr_wrap(context, c_dtype_of<T>, shape.count(), shape.data(), strides,
                 const_cast<std::remove_const_t<T>*>(values.data()), values.size_bytes(),
                 offset * sizeof(T), flags, deleter, owner, &out));
  return Tensor::adopt(out);
}

template <class Range>
Tensor wrap(tsr_context* context, Range&& values, const Shape& shape, const std::int64_t* strides,
            std::uint64_t offset) {
  if constexpr (std::is_lvalue_reference_v<Range> || is_span<std::remove_const_t<Range>>) {
    return wrap_span(context, std::span(values), shape, strides, offset, nullptr, nullptr);
  } else {
    auto* owner = new std::remove_const_t<Range>(std::forward<Range>(values));
    const tsr_deleter deleter = [](void* kept) noexcept { delete static_cast<Range*>(kept); };
    try {
      return wrap_span(context, std::span(*static_cast<Range*>(owner)), shape, strides, offset,
                       deleter, owner);
    } catch (...) {
      deleter(owner);
      throw;
    }
  }
}

}  // namespace detail

/// Shares row-major elements, and is read-only if they are const. A span or an lvalue must outlive
/// the tensor and its views. Any other rvalue, such as a vector, is moved in and lives as long as
/// they do.
template <Elements Range>
[[nodiscard]] Tensor wrap(Range&& values, const Shape& shape, ContextRef context = {}) {
  return detail::wrap(context.get(), std::forward<Range>(values), shape, nullptr, 0);
}

/// The same, as a vector.
template <Elements Range>
[[nodiscard]] Tensor wrap(Range&& values) {
  const Shape shape = std::span(values).size();
  return tsr::wrap(std::forward<Range>(values), shape);
}

/// The same, with element [0, ..., 0] at `values[offset]`. Every element must lie inside `values`.
template <Elements Range>
[[nodiscard]] Tensor wrap_strided(Range&& values, const Shape& shape, const Strides& strides,
                                  UInt64 offset = 0, ContextRef context = {}) {
  if (strides.size() != shape.size()) {
    detail::fail(Status::invalid_argument, "wrap: " + std::to_string(strides.size()) +
                                               " strides do not suit " +
                                               std::to_string(shape.size()) + " axes");
  }
  return detail::wrap(context.get(), std::forward<Range>(values), shape, strides.data(), offset);
}

}  // namespace tsr
