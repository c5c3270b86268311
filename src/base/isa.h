#pragma once

#include <cstdint>

namespace tensor {

// The instruction sets that kernels are compiled for; each needs the one before it. The baseline
// is NEON on Arm64 and portable code elsewhere.
enum class Isa : uint8_t { baseline, avx2, avx512 };

Isa best_isa();
const char* isa_name(Isa isa);

}  // namespace tensor
