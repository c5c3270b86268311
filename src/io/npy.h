#pragma once

// NumPy's file format for one array.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/machine.h"
#include "base/ref.h"
#include "core/tensor.h"
#include "io/stream.h"
#include "runtime/context.h"

namespace tensor::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Elements that need work on their way to or from a file go in pieces that stay in the L2 cache.
inline constexpr int64_t kPieceBytes = kL2Bytes / 2;

// Reads one array, and leaves whatever follows it.
Ref<Tensor> read_npy(const Context& context, Source& source);

// Writes x in row-major order, as `npy_size(x)` bytes. It reports progress as the part of
// `total_bytes` that follows `bytes_before`.
void write_npy(const Context& context, const View& x, Sink& sink, int64_t bytes_before,
               int64_t total_bytes);
int64_t npy_size(const View& x);

Ref<Tensor> load_npy(Context& context, const char* path);
void save_npy(Context& context, const char* path, const View& x);

}  // namespace tensor::io
