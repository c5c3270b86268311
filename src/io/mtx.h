#pragma once

// Matrix Market files.

#include <cstdint>

#include "base/ref.h"
#include "core/tensor.h"
#include "runtime/context.h"
#include "sparse/sparse.h"

namespace tensor::io {

Ref<Sparse> load_mtx(Context& context, const char* path);
Ref<Tensor> load_mtx_dense(Context& context, const char* path);

void save_mtx(Context& context, const char* path, const Sparse& matrix, uint32_t flags);
void save_mtx_dense(Context& context, const char* path, const View& matrix, uint32_t flags);

}  // namespace tensor::io
