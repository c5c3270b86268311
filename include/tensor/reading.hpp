// The checks by which a tensor's elements are read as a C++ type.
#pragma once

#include <cfloat>
#include <string>
#include <type_traits>

#include "lists.hpp"

namespace tsr::detail {

template <class T>
void require_dtype(const tsr_tensor* x) {
  if (x == nullptr) fail(Status::invalid_argument, "the Tensor is null");
  if (tsr_dtype_of(x) == c_dtype_of<T>) return;
  fail(Status::unsupported_dtype, std::string("the tensor is ") + tsr_dtype_name(tsr_dtype_of(x)) +
                                      ", not " + tsr_dtype_name(c_dtype_of<T>) + "; cast it first");
}

// Whether a cast of `parts`, from `source`, kept its value. A float may have rounded it.
template <class T>
bool kept(const T& value, const double (&parts)[2], DType source) {
  constexpr DType dtype = dtype_of<T>;
  if constexpr (Integer<T>) {
    // A float just beyond the range saturates to a value that rounds back to it.
    const bool is_exact = source == int64 || source == uint64 || parts[0] < beyond<T>;
    return is_exact && static_cast<double>(value) == parts[0] && parts[1] == 0;
  } else {
    // The least magnitude that rounds to infinity.
    constexpr double limit = dtype == float16                         ? 65520.0
                             : dtype == bfloat16                      ? 0x1.ffp127
                             : dtype == float32 || dtype == complex64 ? 0x1.ffffffp127
                                                                      : 0;
    for (const double part : parts) {
      const double magnitude = part < 0 ? -part : part;
      if (limit != 0 && magnitude >= limit && magnitude <= DBL_MAX) return false;
    }
    return dtype == complex64 || dtype == complex128 || parts[1] == 0;
  }
}

template <class T>
T element_at(const tsr_tensor* x, const Index& index) {
  const auto read = [&](tsr_dtype dtype, void* value) {
    check(tsr_get_element(x, index.count(), index.data(), dtype, value));
  };
  double parts[2] = {};
  if constexpr (std::is_same_v<T, bool>) {
    read(TSR_COMPLEX128, parts);
    return parts[0] != 0 || parts[1] != 0;
  } else {
    T value{};
    read(c_dtype_of<T>, &value);
    const auto source = static_cast<DType>(tsr_dtype_of(x));
    if (source == dtype_of<T>) return value;
    read(TSR_COMPLEX128, parts);
    if (kept(value, parts, source)) return value;
    fail(Status::out_of_range, std::string("the ") + dtype_name(source) + " element does not fit " +
                                   dtype_name(dtype_of<T>));
  }
}

}  // namespace tsr::detail
