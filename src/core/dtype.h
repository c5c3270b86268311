#pragma once

#include <tensor.h>

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>

#include "base/error.h"
#include "core/half.h"

namespace tensor {

enum class DType : uint8_t {
  boolean = TSR_BOOL,
  int8 = TSR_INT8,
  int16 = TSR_INT16,
  int32 = TSR_INT32,
  int64 = TSR_INT64,
  uint8 = TSR_UINT8,
  uint16 = TSR_UINT16,
  uint32 = TSR_UINT32,
  uint64 = TSR_UINT64,
  float16 = TSR_FLOAT16,
  bfloat16 = TSR_BFLOAT16,
  float32 = TSR_FLOAT32,
  float64 = TSR_FLOAT64,
  complex64 = TSR_COMPLEX64,
  complex128 = TSR_COMPLEX128,
};

// In the order in which values may be cast without being asked to.
enum class Kind : uint8_t { boolean, unsigned_integer, signed_integer, floating, complex };

// Not `bool`: a host's bytes may hold values other than 0 and 1.
struct Bool {
  uint8_t byte;
};

// The C++ type of each dtype, in the order of their codes.
using ElementTypes =
    std::tuple<Bool, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
               Float16, BFloat16, float, double, std::complex<float>, std::complex<double>>;

struct DTypeTraits {
  const char* name;
  uint8_t size;
  Kind kind;
};

inline constexpr std::array<DTypeTraits, std::tuple_size_v<ElementTypes>> kDTypes{{
    {"bool", 1, Kind::boolean},
    {"int8", 1, Kind::signed_integer},
    {"int16", 2, Kind::signed_integer},
    {"int32", 4, Kind::signed_integer},
    {"int64", 8, Kind::signed_integer},
    {"uint8", 1, Kind::unsigned_integer},
    {"uint16", 2, Kind::unsigned_integer},
    {"uint32", 4, Kind::unsigned_integer},
    {"uint64", 8, Kind::unsigned_integer},
    {"float16", 2, Kind::floating},
    {"bfloat16", 2, Kind::floating},
    {"float32", 4, Kind::floating},
    {"float64", 8, Kind::floating},
    {"complex64", 8, Kind::complex},
    {"complex128", 16, Kind::complex},
}};

inline constexpr int64_t kLargestElement = 16;

constexpr size_t index_of(DType dtype) { return static_cast<size_t>(dtype) - 1; }
constexpr DType dtype_at(size_t index) { return static_cast<DType>(index + 1); }
constexpr const char* name_of(DType dtype) { return kDTypes[index_of(dtype)].name; }
constexpr int64_t size_of(DType dtype) { return kDTypes[index_of(dtype)].size; }
constexpr Kind kind_of(DType dtype) { return kDTypes[index_of(dtype)].kind; }

constexpr bool is_complex(DType dtype) { return kind_of(dtype) == Kind::complex; }
constexpr bool is_inexact(DType dtype) { return kind_of(dtype) >= Kind::floating; }
constexpr bool is_integer(DType dtype) { return dtype != DType::boolean && !is_inexact(dtype); }
constexpr bool is_half(DType dtype) { return dtype == DType::float16 || dtype == DType::bfloat16; }

// The dtype of a complex number's parts; any other dtype is its own.
constexpr DType component_of(DType dtype) {
  if (dtype == DType::complex64) return DType::float32;
  return dtype == DType::complex128 ? DType::float64 : dtype;
}

// The dtype that kernels compute in.
constexpr DType computed_as(DType dtype) { return is_half(dtype) ? DType::float32 : dtype; }

constexpr bool is_dtype_code(tsr_dtype code) {
  return code >= 1 && static_cast<size_t>(code) <= kDTypes.size();
}

inline DType checked_dtype(tsr_dtype code) {
  if (!is_dtype_code(code)) fail(TSR_UNSUPPORTED_DTYPE, "unknown dtype ", code);
  return static_cast<DType>(code);
}

inline void append(std::string& text, DType dtype) { append(text, name_of(dtype)); }

template <class T>
inline constexpr bool kIsComplex = false;
template <class T>
inline constexpr bool kIsComplex<std::complex<T>> = true;

template <class T>
inline constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

template <class T>
struct ComponentType : std::type_identity<T> {};
template <class T>
struct ComponentType<std::complex<T>> : std::type_identity<T> {};
template <class T>
using ComponentOf = typename ComponentType<T>::type;

template <class T, size_t Index = 0>
constexpr DType dtype_of() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<Index, ElementTypes>>) {
    return dtype_at(Index);
  } else {
    return dtype_of<T, Index + 1>();
  }
}

// Calls visitor(T{}) with the C++ type of a dtype.
template <size_t Index = 0, class Visitor>
constexpr auto visit(DType dtype, const Visitor& visitor) {
  if constexpr (Index + 1 < kDTypes.size()) {
    if (index_of(dtype) != Index) return visit<Index + 1>(dtype, visitor);
  }
  return visitor(std::tuple_element_t<Index, ElementTypes>{});
}

}  // namespace tensor
