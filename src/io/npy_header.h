#pragma once

#include <string_view>

#include "core/dtype.h"
#include "core/layout.h"

namespace tensor::io {

// How a .npy file stores its elements.
struct StoredType {
  DType dtype;
  bool big_endian;
};

// Reads a header's `descr`, such as "<f4", ">d" or "float32", or throws TSR_UNSUPPORTED_DTYPE.
StoredType parse_descr(std::string_view descr);

// The `descr` that NumPy writes. It refuses bfloat16, which has none.
std::string_view descr_of(DType dtype);

struct NpyHeader {
  StoredType type;
  bool fortran_order;
  Dims shape;
  // The shape if commas that stand right before three digits are thousands separators.
  Dims grouped_shape;
};

// Reads the Python dictionary that describes a .npy file's array. Any bytes may be passed: the
// result's size in bytes fits an int64, or it throws.
NpyHeader parse_npy_header(std::string_view text);

}  // namespace tensor::io
