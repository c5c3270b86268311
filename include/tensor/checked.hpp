// Numeric parameters, which refuse what they cannot hold exactly.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "elements.hpp"
#include "error.hpp"

namespace tsr {
namespace detail {

// The least double beyond T's range. T's own maximum may round up to it.
template <Integer T>
constexpr double beyond = static_cast<double>(1ULL << (8 * sizeof(T) - 1)) *
                          (std::is_signed_v<T> ? 1 : 2);

template <class T, Integer From>
constexpr bool holds(From value) {
  if constexpr (Integer<T>) {
    return std::in_range<T>(value);
  } else {
    const auto rounded = static_cast<T>(value);
    return rounded < beyond<From> && static_cast<From>(rounded) == value;
  }
}

}  // namespace detail

/// A T, from an integer of any type. One that T cannot hold throws Status::out_of_range, and a
/// fraction does not compile unless T is double.
template <class T>
class Checked {
 public:
  template <detail::Integer From>
  constexpr Checked(From value) : value_(static_cast<T>(value)) {
    if (!detail::holds<T>(value)) {
      detail::fail(Status::out_of_range, "the argument " + std::to_string(value) +
                                             " does not fit " + dtype_name(dtype_of<T>));
    }
  }

  template <detail::OneOf<float, double> From>
  requires std::is_same_v<T, double>
  constexpr Checked(From value) noexcept : value_(static_cast<T>(value)) {}

  constexpr operator T() const noexcept { return value_; }

 private:
  T value_;
};

using Int32 = Checked<std::int32_t>;
using Int64 = Checked<std::int64_t>;
using UInt64 = Checked<std::uint64_t>;
using Double = Checked<double>;

}  // namespace tsr
