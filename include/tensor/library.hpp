#pragma once

#include <cstdint>

#include "../tensor.h"

namespace tsr {

/// The version of the loaded library, as "major.minor.patch".
[[nodiscard]] inline const char* version() noexcept { return tsr_version(); }

/// The instruction set that kernels use on this CPU: "avx512", "avx2", "neon" or "portable".
[[nodiscard]] inline const char* instruction_set() noexcept { return tsr_instruction_set(); }

/// The bytes that handles and caches hold, but for blocks under 1 KiB and wrapped memory.
[[nodiscard]] inline std::uint64_t bytes_held() noexcept { return tsr_bytes_held(); }

}  // namespace tsr
