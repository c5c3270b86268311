#pragma once

// All that libtensor.so and libtensor_onednn.so know of each other. The module keeps no pointer to
// the core, so it may outlive one copy of the library and serve several.

#include <tensor.h>

#include <cstdint>

namespace tensor::onednn {

// In elements, and never negative; 0 broadcasts.
struct Strides {
  int64_t row;
  int64_t column;

  bool operator==(const Strides&) const = default;
};

// A float32 operation on a rectangle, with a row-major result.
struct Binary {
  tsr_binary_op op;
  int64_t rows;
  int64_t columns;
  Strides a;
  Strides b;

  bool operator==(const Binary&) const = default;
};

// Contiguous rows, or if transposed columns, `ld` (the leading dimension) elements apart.
struct Matrix {
  float* start;
  int64_t ld;
  bool transposed;
};

// [rows, depth] times [depth, columns]. No length is 0, and the result is not transposed.
struct Product {
  Matrix left;
  Matrix right;
  Matrix result;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  bool adds;  // to the result's old values, which otherwise are not read

  // The terms from depth `begin` to `end`, to follow those before them.
  Product slice(int64_t begin, int64_t end) const {
    Product part = *this;
    part.left.start += left.transposed ? begin * left.ld : begin;
    part.right.start += right.transposed ? begin : begin * right.ld;
    part.depth = end - begin;
    part.adds = adds || begin > 0;
    return part;
  }
};

// How oneDNN would run something, from worst to best.
enum class Support : uint8_t { none, reference, jit };

// Any thread may call these, through a Gate. They use that thread alone.
struct Module {
  Support (*prepare_binary)(const Binary& binary) noexcept;

  // oneDNN can only fail before its kernel starts, so after false nothing has been written.
  bool (*run_binary)(const Binary& binary, const void* a, const void* b, void* result) noexcept;

  // After false, the result holds anything.
  bool (*run_product)(const Product& product) noexcept;
};

// Any change to this file takes a new number, here and below.
inline constexpr const char* kEntryPoint = "tsr_onednn_module_4";

}  // namespace tensor::onednn

// Null if the oneDNN in this process cannot be used.
extern "C" [[gnu::visibility("default")]] const tensor::onednn::Module*
tsr_onednn_module_4() noexcept;
