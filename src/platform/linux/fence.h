/* A memory fence on every thread of the process, in C for the Java binding's wrapper. Each system
 * has this header. Both functions tell whether they succeeded, and the first must precede the
 * second. */
#ifndef TENSOR_PLATFORM_FENCE_H
#define TENSOR_PLATFORM_FENCE_H

#include <unistd.h>

/* The kernel's numbers, which are newer than the headers of glibc 2.17. */
enum {
#if defined(__x86_64__)
  MEMBARRIER = 324,
#elif defined(__aarch64__)
  MEMBARRIER = 283,
#endif
  PRIVATE_EXPEDITED = 1 << 3,
  REGISTER_PRIVATE_EXPEDITED = 1 << 4
};

static inline int can_fence_threads(void) {
  return syscall(MEMBARRIER, REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

static inline int fence_threads(void) { return syscall(MEMBARRIER, PRIVATE_EXPEDITED, 0, 0) == 0; }

#endif
