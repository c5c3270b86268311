#pragma once

// What every C function does: check its handles, and turn exceptions into errors.

#include <tensor.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/float_mode.h"
#include "base/ref.h"
#include "core/layout.h"
#include "core/tensor.h"
#include "runtime/context.h"

namespace tensor {
class Factor;
class NpzArchive;
class Program;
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
struct Behind<tsr_factor> : std::type_identity<Factor> {};
template <>
struct Behind<tsr_program> : std::type_identity<Program> {};
template <>
struct Behind<tsr_npz> : std::type_identity<NpzArchive> {};
template <>
struct Behind<tsr_string> : std::type_identity<Text> {};

// Null stays null, for accessors.
template <class Handle>
auto* object_of(Handle* handle) {
  return reinterpret_cast<typename Behind<Handle>::type*>(handle);
}

// Unlike `fail`, it takes the name by value, which callers then need not store.
[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_null(const char* name) {
  fail(TSR_INVALID_ARGUMENT, name, " is NULL");
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse_null(name);
  return pointer;
}

template <class Handle>
auto& unwrap(Handle* handle, const char* name) {
  return *object_of(required(handle, name));
}

// The context of one call, until the end of the expression that makes the call.
class CallContext {
 public:
  explicit CallContext(Context& shared) : context_(&shared) {
    if (shared.host_progress() != nullptr) [[unlikely]] {
      context_ = &watched_.emplace(shared).context;
    }
  }

  operator Context&() const { return *context_; }
  Heap& heap() const { return context_->heap(); }

 private:
  struct Watched {
    explicit Watched(Context& shared)
        : progress(shared.host_progress(), shared.host_progress_state()),
          context(shared, progress) {}
    Progress progress;
    Context context;
  };

  Context* context_;
  std::optional<Watched> watched_;
};

inline CallContext unwrap(tsr_context* context) {
  return CallContext(context != nullptr ? *object_of(context) : Context::default_context());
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

// An array whose length is the argument `count_name`.
template <class T>
std::span<T> list_of(int32_t count, T* items, const char* count_name, const char* name) {
  if (count < 0) fail(TSR_INVALID_ARGUMENT, count_name, " is ", count);
  return {count > 0 ? required(items, name) : nullptr, static_cast<size_t>(count)};
}

// The same for an array of pointers, none of which may be null.
template <class T>
std::span<T* const> pointers_of(int32_t count, T* const* items, const char* count_name,
                                const char* name) {
  const std::span<T* const> list = list_of(count, items, count_name, name);
  for (size_t index = 0; index < list.size(); ++index) {
    if (list[index] == nullptr) fail(TSR_INVALID_ARGUMENT, name, "[", index, "] is NULL");
  }
  return list;
}

inline Tensors tensors_of(int32_t count, const tsr_tensor* const* tensors, const char* count_name,
                          const char* name) {
  const auto handles = pointers_of(count, tensors, count_name, name);
  return {reinterpret_cast<const Tensor* const*>(handles.data()), handles.size()};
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

// The same for several results, any of which the caller may decline: `body` returns an array of
// Refs, and may leave the declined ones null.
template <size_t kCount, class Body>
tsr_error* produce_several(const std::array<tsr_tensor**, kCount>& outs, const Body& body,
                           const char* function = __builtin_FUNCTION()) noexcept {
  for (tsr_tensor** out : outs) {
    if (out != nullptr) *out = nullptr;
  }
  return perform(
      [&] {
        std::array<Ref<Tensor>, kCount> results = body();
        for (size_t i = 0; i < kCount; ++i) {
          if (outs[i] != nullptr) *outs[i] = reinterpret_cast<tsr_tensor*>(results[i].detach());
        }
      },
      function);
}

}  // namespace tensor::capi
