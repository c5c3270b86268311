#pragma once

// Floating-point traps, which only glibc has functions for.

#include <cstdint>

namespace test {

#ifdef __x86_64__

// The traps that are on, in both the vector unit and the x87.
inline uint32_t traps() {
  uint16_t x87 = 0;
  asm volatile("fnstcw %0" : "=m"(x87));
  return (~__builtin_ia32_stmxcsr() & 0x1F80) | (~x87 & 0x3F);
}

// Turns on those for invalid operations, division by zero and overflow.
inline void enable_traps() {
  constexpr uint32_t kMasks = 0b1101;
  uint16_t x87 = 0;
  asm volatile("fnstcw %0" : "=m"(x87));
  x87 &= ~kMasks;
  asm volatile("fldcw %0" : : "m"(x87));
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~(kMasks << 7));
}

#else

inline uint64_t control_register() {
  uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}

// Most Arm64 CPUs have none, and keep these bits zero.
inline uint32_t traps() { return control_register() & 0x9F00; }
inline void enable_traps() { asm volatile("msr fpcr, %0" : : "r"(control_register() | 0x700)); }

#endif

}  // namespace test
