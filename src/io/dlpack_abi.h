#pragma once

// DLPack's header, and the parts of version 1 that older copies of it lack.

#include <dlpack/dlpack.h>

#include <cstdint>

#ifndef DLPACK_MAJOR_VERSION
struct DLPackVersion {
  uint32_t major;
  uint32_t minor;
};

struct DLManagedTensorVersioned {
  DLPackVersion version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  uint64_t flags;
  DLTensor dl_tensor;
};
#endif

namespace tensor::io {

inline constexpr DLPackVersion kDlpackVersion{1, 0};
inline constexpr uint8_t kDlpackBool = 6;
inline constexpr uint64_t kDlpackReadOnly = 1;

}  // namespace tensor::io
