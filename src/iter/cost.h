#pragma once

namespace tensor {

// What streaming one byte through a simple kernel takes from the second-level cache, which is about
// where calls become worth a second thread.
inline constexpr double kNanosecondsPerByte = 0.03;

}  // namespace tensor
