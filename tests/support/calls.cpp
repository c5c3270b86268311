#include "support/calls.h"

#include <cmath>
#include <sstream>

namespace test {
namespace {

std::string consume(tsr_error* error) {
  std::string message = tsr_error_message(error);
  tsr_error_release(error);
  return message;
}

// One real number, or one part of a complex one.
double component_at(const std::byte* address, tensor::DType dtype) {
  return tensor::visit(dtype, [&]<class T>(T) -> double {
    tensor::ComponentOf<T> value{};
    std::memcpy(&value, address, sizeof(value));
    if constexpr (tensor::kIsHalf<T>) {
      return value.widen();
    } else if constexpr (std::is_same_v<T, tensor::Bool>) {
      return value.byte;
    } else {
      return static_cast<double>(value);
    }
  });
}

}  // namespace

void ok(tsr_error* error, const char* file, int line) {
  if (error != nullptr) cr_assert_fail("%s:%d: %s", file, line, consume(error).c_str());
}

void refused(tsr_error* error, tsr_status status, std::string_view words, const char* file,
             int line) {
  const tsr_status got = tsr_error_status(error);
  const std::string message = consume(error);
  cr_assert(got == status && message.find(words) != std::string::npos,
            "%s:%d: expected status %d with \"%s\", got %d: %s", file, line, status,
            std::string(words).c_str(), got, message.c_str());
}

Shape shape_of(const tsr_tensor* x) { return {tsr_shape(x), tsr_shape(x) + tsr_rank(x)}; }

Shape strides_of(const tsr_tensor* x) { return {tsr_strides(x), tsr_strides(x) + tsr_rank(x)}; }

std::string describe(const tsr_tensor* x) {
  std::ostringstream text;
  text << tsr_dtype_name(tsr_dtype_of(x)) << " shape";
  for (const int64_t length : shape_of(x)) text << ' ' << length;
  text << " strides";
  for (const int64_t stride : strides_of(x)) text << ' ' << stride;
  return text.str();
}

Tensor zeros(tsr_dtype dtype, const Shape& shape, tsr_context* context) {
  return make(tsr_zeros, context, dtype, count(shape), shape.data());
}

std::byte* address_of(const tsr_tensor* x, int64_t position) {
  const int64_t* shape = tsr_shape(x);
  const int64_t* strides = tsr_strides(x);
  int64_t offset = 0;
  for (int32_t axis = tsr_rank(x); axis-- > 0; position /= shape[axis]) {
    offset += position % shape[axis] * strides[axis];
  }
  const auto width = static_cast<int64_t>(tsr_dtype_size(tsr_dtype_of(x)));
  return static_cast<std::byte*>(tsr_data(x)) + offset * width;
}

std::vector<std::byte> bytes_of(const tsr_tensor* x) {
  const size_t width = tsr_dtype_size(tsr_dtype_of(x));
  const int64_t size = tsr_size(x);
  std::vector<std::byte> bytes(size * width);
  for (int64_t i = 0; i < size; ++i) std::memcpy(&bytes[i * width], address_of(x, i), width);
  return bytes;
}

void expect_same(const tsr_tensor* got, const tsr_tensor* expected, const std::string& label) {
  cr_assert(tsr_dtype_of(got) == tsr_dtype_of(expected) && shape_of(got) == shape_of(expected),
            "%s: got %s, expected %s", label.c_str(), describe(got).c_str(),
            describe(expected).c_str());
  const auto dtype = static_cast<tensor::DType>(tsr_dtype_of(got));
  const size_t width = size_of(component_of(dtype));
  const std::vector<std::byte> ours = bytes_of(got);
  const std::vector<std::byte> theirs = bytes_of(expected);
  if (ours == theirs) return;
  for (size_t at = 0; at < ours.size(); at += width) {
    if (std::memcmp(&ours[at], &theirs[at], width) == 0) continue;
    const double a = component_at(&ours[at], dtype);
    const double b = component_at(&theirs[at], dtype);
    cr_assert(std::isnan(a) && std::isnan(b), "%s: element %zu of %s is %.17g, expected %.17g",
              label.c_str(), at / size_of(dtype), describe(got).c_str(), a, b);
  }
}

Context context_with(tsr_context_options options) {
  options.struct_size = sizeof(options);
  return make<tsr_context>(tsr_context_create, &options);
}

}  // namespace test
