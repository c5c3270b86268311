#pragma once

#include <string_view>

#include "core/dtype.h"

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

}  // namespace tensor::io
