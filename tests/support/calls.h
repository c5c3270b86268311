#pragma once

// The C API with owned handles and failures turned into test failures.

#include <criterion/criterion.h>
#include <tensor.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/dtype.h"

namespace test {

using Shape = std::vector<int64_t>;

inline void release(tsr_tensor* handle) { tsr_release(handle); }
inline void release(tsr_context* handle) { tsr_context_release(handle); }
inline void release(tsr_rng* handle) { tsr_rng_release(handle); }
inline void release(tsr_sparse* handle) { tsr_sparse_release(handle); }
inline void release(tsr_factor* handle) { tsr_factor_release(handle); }
inline void release(tsr_program* handle) { tsr_program_release(handle); }
inline void release(tsr_npz* handle) { tsr_npz_release(handle); }
inline void release(tsr_string* handle) { tsr_string_release(handle); }

// Converts to the plain handle, so that it can be passed straight to the C API.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle* handle) : handle_(handle, [](Handle* last) { release(last); }) {}
  operator Handle*() const { return handle_.get(); }

 private:
  std::shared_ptr<Handle> handle_;
};

using Tensor = Owned<tsr_tensor>;
using Context = Owned<tsr_context>;

// Both release the error.
void ok(tsr_error* error, const char* file = __builtin_FILE(), int line = __builtin_LINE());
void refused(tsr_error* error, tsr_status status, std::string_view words = "",
             const char* file = __builtin_FILE(), int line = __builtin_LINE());

// Calls a function whose last parameter is `out`: make(tsr_real, x).
template <class Handle = tsr_tensor, class Function, class... Arguments>
Owned<Handle> make(Function function, const Arguments&... arguments) {
  Handle* out = nullptr;
  ok(function(arguments..., &out));
  return Owned<Handle>(out);
}

// The same call when it should fail, which must also clear `out`: refused(attempt(...), status).
template <class Handle = tsr_tensor, class Function, class... Arguments>
tsr_error* attempt(Function function, const Arguments&... arguments) {
  char stale = 0;
  auto* out = reinterpret_cast<Handle*>(&stale);
  tsr_error* error = function(arguments..., &out);
  cr_assert(error == nullptr || out == nullptr, "a failed call left `out` set");
  return error;
}

template <class T>
inline constexpr tsr_dtype kDType = static_cast<tsr_dtype>(tensor::dtype_of<T>());

template <class List>
int32_t count(const List& list) {
  return static_cast<int32_t>(list.size());
}

Shape shape_of(const tsr_tensor* x);
Shape strides_of(const tsr_tensor* x);
std::string describe(const tsr_tensor* x);

Tensor zeros(tsr_dtype dtype, const Shape& shape, tsr_context* context = nullptr);

template <class T>
Tensor tensor_of(const Shape& shape, const std::vector<T>& values, tsr_context* context = nullptr) {
  return make(tsr_from_buffer, context, kDType<T>, count(shape), shape.data(), values.data(),
              values.size() * sizeof(T));
}

template <class T>
Tensor vector_of(const std::vector<T>& values) {
  return tensor_of({count(values)}, values);
}

template <class T>
Tensor number(T value) {
  return make(tsr_number, nullptr, kDType<T>, &value);
}

// The address of the element at a row-major position, worked out without the library's planner.
std::byte* address_of(const tsr_tensor* x, int64_t position);

// The elements in row-major order.
std::vector<std::byte> bytes_of(const tsr_tensor* x);

template <class T>
std::vector<T> values_of(const tsr_tensor* x) {
  cr_assert(tsr_dtype_of(x) == kDType<T>, "%s is not %s", describe(x).c_str(),
            tsr_dtype_name(kDType<T>));
  const std::vector<std::byte> bytes = bytes_of(x);
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

// Equal dtype, shape and bits, where any NaN equals any other.
void expect_same(const tsr_tensor* got, const tsr_tensor* expected, const std::string& label = "");

Context context_with(tsr_context_options options);

}  // namespace test
