#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace tensor {

// The instruction sets that kernels are compiled for; each needs the one before it. The baseline
// is NEON on Arm64 and portable code elsewhere.
enum class Isa : uint8_t { baseline, avx2, avx512 };

inline constexpr size_t kIsaCount = static_cast<size_t>(Isa::avx512) + 1;

[[gnu::cold]] Isa detect_isa();

inline Isa best_isa() {
  // Not a guarded static: a fork during its initialisation would hang the child.
  static constinit std::atomic<int> known = -1;
  int isa = known.load(std::memory_order_relaxed);
  if (isa < 0) [[unlikely]] {
    isa = static_cast<int>(detect_isa());
    known.store(isa, std::memory_order_relaxed);
  }
  return static_cast<Isa>(isa);
}

const char* isa_name(Isa isa);

}  // namespace tensor
