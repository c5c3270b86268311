#pragma once

#include <cstdint>

namespace tensor {

// Tells whether this thread's arithmetic has overflowed, or lost digits to underflow, since the
// watch was made. That arithmetic must lie behind a call, or the compiler could move it.
class RangeWatch {
 public:
  RangeWatch() : earlier_(read() & kFlags) {
    if (earlier_ != 0) write(read() & ~kFlags);
  }
  ~RangeWatch() {
    if (earlier_ != 0) write(read() | earlier_);
  }
  RangeWatch(const RangeWatch&) = delete;
  RangeWatch& operator=(const RangeWatch&) = delete;

  bool tripped() const { return (read() & kFlags) != 0; }

 private:
#if defined(__x86_64__)
  using Register = uint32_t;
  static constexpr Register kFlags = 0x18;

  static Register read() {
    Register value = 0;
    asm volatile("stmxcsr %0" : "=m"(value) : : "memory");
    return value;
  }
  static void write(Register value) { asm volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#else
  using Register = uint64_t;
  static constexpr Register kFlags = 0x0C;

  static Register read() {
    Register value = 0;
    asm volatile("mrs %0, fpsr" : "=r"(value) : : "memory");
    return value;
  }
  static void write(Register value) { asm volatile("msr fpsr, %0" : : "r"(value) : "memory"); }
#endif

  Register earlier_;
};

}  // namespace tensor
