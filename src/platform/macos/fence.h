/* Refuses the fence that linux/fence.h describes. No public call of macOS promises one, and
 * changing a page's protection, which has that effect on x86-64, does not on Arm64. */
#ifndef TENSOR_PLATFORM_FENCE_H
#define TENSOR_PLATFORM_FENCE_H

static inline int can_fence_threads(void) { return 0; }

static inline int fence_threads(void) { return 0; }

#endif
