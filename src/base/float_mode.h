#pragma once

#include <cstdint>

namespace tensor {

// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever the
// host had set. <cfenv> would cost more than a small call does.
class DefaultFloatMode {
 public:
  DefaultFloatMode() : host_(read()) {
    if (host_differs()) write(kDefault);
  }
  ~DefaultFloatMode() {
    if (host_differs()) write(host_);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  using Register = uint32_t;
  static constexpr Register kDefault = 0x1F80;
  static constexpr Register kStatusFlags = 0x3F;

  static Register read() {
    Register value = 0;
    asm volatile("stmxcsr %0" : "=m"(value));
    return value;
  }
  static void write(Register value) { asm volatile("ldmxcsr %0" : : "m"(value) : "memory"); }
#elif defined(__aarch64__)
  using Register = uint64_t;
  static constexpr Register kDefault = 0;
  static constexpr Register kStatusFlags = 0;

  static Register read() {
    Register value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void write(Register value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#else
#error "libtensor runs on x86-64 and Arm64"
#endif

  bool host_differs() const { return (host_ & ~kStatusFlags) != kDefault; }

  Register host_;
};

}  // namespace tensor
