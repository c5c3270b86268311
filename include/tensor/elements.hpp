// The C++ types that a tensor can hold, and arrays of them.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "generated/enums.hpp"

namespace tsr {
namespace detail {

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

// Neither bool nor a character.
template <class T>
concept Integer = OneOf<T, signed char, short, int, long, long long, unsigned char, unsigned short,
                        unsigned, unsigned long, unsigned long long>;

template <class T, class Part>
concept HasParts = requires(const T& value) {
  { value.real() } -> std::same_as<Part>;
  { value.imag() } -> std::same_as<Part>;
};

// Recognised by its form, so that only its users need <complex>, which is slow to compile.
template <class T, class Part>
concept ComplexOf =
    HasParts<T, Part> && sizeof(T) == 2 * sizeof(Part) && std::is_trivially_copyable_v<T>;

template <class T>
constexpr DType built_in_dtype() {
  if constexpr (Integer<T>) {
    const DType dtypes[2][4] = {{uint8, uint16, uint32, uint64}, {int8, int16, int32, int64}};
    return dtypes[std::is_signed_v<T> ? 1 : 0][sizeof(T) == 8 ? 3 : sizeof(T) / 2];
  } else {
    return std::same_as<T, bool>     ? bool_
           : std::same_as<T, float>  ? float32
           : std::same_as<T, double> ? float64
           : ComplexOf<T, float>     ? complex64
           : ComplexOf<T, double>    ? complex128
                                     : DType::none;
  }
}

}  // namespace detail

/// The dtype of bool, an integer, float, double or std::complex. Specialise it for your own 16-bit
/// float.
template <class T>
inline constexpr DType dtype_of = detail::built_in_dtype<T>();

/// A type that has a dtype.
template <class T>
concept Element = dtype_of<std::remove_const_t<T>>
!= DType::none;

namespace detail {

// What a contiguous range holds, which is const if it cannot be written to.
template <class Range>
using ItemOf = typename decltype(std::span(std::declval<Range&>()))::element_type;

template <class T>
constexpr tsr_dtype c_dtype_of = static_cast<tsr_dtype>(dtype_of<std::remove_const_t<T>>);

}  // namespace detail

/// A contiguous range of elements, such as a span, a vector or an array.
template <class Range>
concept Elements = Element<detail::ItemOf<Range>>;

/// Such a range that can be written to.
template <class Range>
concept WritableElements = Elements<Range> && !std::is_const_v<detail::ItemOf<Range>>;

/// The bytes in one element.
[[nodiscard]] inline std::size_t dtype_size(DType dtype) noexcept {
  return tsr_dtype_size(static_cast<tsr_dtype>(dtype));
}

/// NumPy's name for a dtype, such as "float32".
[[nodiscard]] inline const char* dtype_name(DType dtype) noexcept {
  return tsr_dtype_name(static_cast<tsr_dtype>(dtype));
}

/// The dtype in which tensors of these two combine, as in NumPy 2.
[[nodiscard]] inline DType promote_types(DType a, DType b) noexcept {
  return static_cast<DType>(
      tsr_promote_types(static_cast<tsr_dtype>(a), static_cast<tsr_dtype>(b)));
}

}  // namespace tsr
