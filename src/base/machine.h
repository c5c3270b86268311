#pragma once

// The machine that blocks and thresholds are sized for. These are fixed and never detected, since
// some of them decide the order of a sum.

#include <cstdint>

namespace tensor {

// The data caches of one core, at the low end of what is common.
inline constexpr int64_t kL1Bytes = int64_t{32} << 10;
inline constexpr int64_t kL2Bytes = int64_t{512} << 10;

// The last-level cache, and the part of it that one core can count on.
inline constexpr int64_t kL3Bytes = int64_t{32} << 20;
inline constexpr int64_t kL3BytesPerCore = kL3Bytes / 4;

// What streaming one byte through a simple kernel takes from the second-level cache, which is about
// where calls become worth a second thread.
inline constexpr double kNanosecondsPerByte = 0.03;

}  // namespace tensor
