#pragma once

#include <string>
#include <vector>

#include "support/calls.h"
#include "support/files.h"

namespace test {

inline std::string raw_elements(const tsr_tensor* x) {
  const std::vector<std::byte> bytes = bytes_of(x);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// A .npy file with exactly this header.
inline std::string npy_file(const std::string& header, const std::string& data, char version = 1) {
  std::string bytes = std::string("\x93NUMPY") + version + '\0';
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i)
    bytes += static_cast<char>(header.size() >> 8 * i);
  return bytes + header + data;
}

inline Tensor load(const std::string& path) { return make(tsr_load_npy, nullptr, path.c_str()); }

inline tsr_error* save(const std::string& path, const tsr_tensor* x) {
  return tsr_save_npy(nullptr, path.c_str(), x);
}

}  // namespace test
