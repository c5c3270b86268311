#pragma once

// Every way to save a matrix, with the way to load it again.

#include <array>

#include "files.h"
#include "support/samples.h"

namespace test {

struct Format {
  const char* name;
  tsr_error* (*save)(tsr_context* context, const char* path, const tsr_tensor* x);
  tsr_error* (*load)(tsr_context* context, const char* path, tsr_tensor** out);

  // What it writes to a new file.
  std::string bytes_for(const tsr_tensor* x) const {
    const Folder folder;
    ok(save(nullptr, (folder / "x").c_str(), x));
    return read_file(folder / "x");
  }
};

template <uint32_t kFlags>
tsr_error* save_archive(tsr_context* context, const char* path, const tsr_tensor* x) {
  const std::array names{"first", "x"};
  const std::array tensors{x, x};
  return tsr_save_npz(context, path, 2, names.data(), 2, tensors.data(), kFlags);
}

inline tsr_error* load_archive(tsr_context* context, const char* path, tsr_tensor** out) {
  return tsr_load_npz_entry(context, path, "x", out);
}

template <uint32_t kFlags>
tsr_error* save_text(tsr_context* context, const char* path, const tsr_tensor* x) {
  return tsr_save_mtx_dense(context, path, x, kFlags);
}

inline constexpr std::array<Format, 5> kFormats{{
    {"npy", tsr_save_npy, tsr_load_npy},
    {"npz", save_archive<0>, load_archive},
    {"deflated npz", save_archive<TSR_COMPRESS>, load_archive},
    {"mtx", save_text<0>, tsr_load_mtx_dense},
    {"gzipped mtx", save_text<TSR_COMPRESS>, tsr_load_mtx_dense},
}};

inline Tensor small_matrix() { return tensor_of<double>({1, 2}, {1, 2}); }

// More than a pipe holds, or any buffer but that for text.
inline Tensor large_matrix() { return Samples(1).values(TSR_FLOAT64, {190, 200}); }

}  // namespace test
