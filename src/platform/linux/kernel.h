#pragma once

// Parts of the kernel's ABI that the headers of glibc 2.17 or of musl lack.

#include <array>
#include <cstdint>

namespace tensor::platform {

#if defined(__x86_64__)
inline constexpr int kMemfdCreate = 319;
inline constexpr int kStatx = 332;
#else
inline constexpr int kMemfdCreate = 279;
inline constexpr int kStatx = 291;
#endif

inline constexpr int kFutexWait = 128;          // FUTEX_WAIT_PRIVATE
inline constexpr int kFutexWake = 129;          // FUTEX_WAKE_PRIVATE
inline constexpr int kDiscardLocked = 24;       // MADV_DONTNEED_LOCKED, of Linux 5.18
inline constexpr int kKeepSize = 1;             // FALLOC_FL_KEEP_SIZE
inline constexpr int kMemfdCloseOnExec = 1;     // MFD_CLOEXEC
inline constexpr int kProcFileSystem = 0x9FA0;  // PROC_SUPER_MAGIC
inline constexpr uint64_t kMountRoot = 0x2000;  // STATX_ATTR_MOUNT_ROOT

// struct statx
struct ExtendedStatus {
  uint32_t mask;
  uint32_t block_size;
  uint64_t attributes;
  std::array<uint64_t, 30> rest;
};

}  // namespace tensor::platform
