#pragma once

// What every C function does: check its handles, and turn exceptions into errors.

#include <tensor.h>

#include <cstdint>
#include <span>

#include "base/error.h"
#include "base/float_mode.h"
#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {
class Rng;
class Sparse;
class Text;
}  // namespace tensor

namespace tensor::capi {

// The class behind each opaque handle.
template <class Handle>
struct Behind;
template <class Handle>
struct Behind<const Handle> : std::add_const<typename Behind<Handle>::type> {};
template <>
struct Behind<tsr_context> : std::type_identity<Context> {};
template <>
struct Behind<tsr_tensor> : std::type_identity<Tensor> {};
template <>
struct Behind<tsr_rng> : std::type_identity<Rng> {};
template <>
struct Behind<tsr_sparse> : std::type_identity<Sparse> {};
template <>
struct Behind<tsr_string> : std::type_identity<Text> {};

// Null stays null, for accessors.
template <class Handle>
auto* object_of(Handle* handle) {
  return reinterpret_cast<typename Behind<Handle>::type*>(handle);
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(TSR_INVALID_ARGUMENT, name, " is NULL");
  return pointer;
}

template <class Handle>
auto& unwrap(Handle* handle, const char* name) {
  return *object_of(required(handle, name));
}

inline Context& unwrap(tsr_context* context) {
  return context != nullptr ? *object_of(context) : Context::default_context();
}

template <class Handle>
void release(Handle* handle) {
  if (handle != nullptr) object_of(handle)->release();
}

inline Extents shape_of(int32_t rank, const int64_t* shape) {
  require_rank_fits(rank);
  return {rank > 0 ? required(shape, "shape") : nullptr, static_cast<size_t>(rank)};
}

inline AxisList axes_of(int32_t axis_count, const int32_t* axes) {
  if (axis_count == TSR_ALL_AXES) return std::nullopt;
  if (axis_count < 0 || axis_count > TSR_MAX_RANK) {
    fail(TSR_INVALID_ARGUMENT, "axis_count is ", axis_count, "; it must be 0 to ", kMaxRank,
         " or TSR_ALL_AXES");
  }
  return std::span(axis_count > 0 ? required(axes, "axes") : nullptr,
                   static_cast<size_t>(axis_count));
}

// Describes the exception being handled as a failure of the C function `function`.
tsr_error* current_error(const char* function) noexcept;

// Runs a call that does no floating-point arithmetic.
template <class Body>
tsr_error* guard(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    body();
    return nullptr;
  } catch (...) {
    return current_error(function);
  }
}

// Runs a call that returns no handle, with the host's floating-point modes set aside.
template <class Body>
tsr_error* perform(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  const DefaultFloatMode mode;
  return guard(body, function);
}

// Runs a call that only makes a handle: `body` returns a Ref.
template <class Handle, class Body>
tsr_error* produce_handle(Handle** out, const Body& body,
                          const char* function = __builtin_FUNCTION()) noexcept {
  return guard(
      [&] {
        *required(out, "out") = nullptr;
        const typename Behind<Handle>::type* object = body().detach();
        *out = const_cast<Handle*>(reinterpret_cast<const Handle*>(object));
      },
      function);
}

// Runs a call that computes a new result: `body` returns a Ref.
template <class Handle, class Body>
tsr_error* produce(Handle** out, const Body& body,
                   const char* function = __builtin_FUNCTION()) noexcept {
  const DefaultFloatMode mode;
  return produce_handle(out, body, function);
}

}  // namespace tensor::capi
