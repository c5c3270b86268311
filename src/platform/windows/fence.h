/* A memory fence on every thread of the process, as linux/fence.h describes. */
#ifndef TENSOR_PLATFORM_FENCE_H
#define TENSOR_PLATFORM_FENCE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static inline int can_fence_threads(void) { return 1; }

static inline int fence_threads(void) {
  FlushProcessWriteBuffers();
  return 1;
}

#endif
