#pragma once

// A call that outgrows the caches spends up to a third of its memory traffic on reading result
// lines that it is about to overwrite. Streaming it, by non-temporal stores, saves that.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/arithmetic.h"
#include "core/layout.h"
#include "kernels/stream.h"

namespace tensor {

// The kernel to stream `result` with, or null if the call fits in cache, works in place, or waits
// for arithmetic. `nanoseconds` is the guess that Context::split gets.
kernels::StreamKernel choose_stream(Isa isa, std::span<const View* const> inputs,
                                    const View& result, double nanoseconds);

// Copies at any alignment.
void stream_bytes(kernels::StreamKernel stream, const std::byte* from, std::byte* to,
                  int64_t bytes);

// Asks for the lines that a run will reach some strips after this one.
inline void prefetch_ahead(const std::byte* strip, int64_t bytes) {
  constexpr int64_t kLeadBytes = 2048;
  for (int64_t at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(strip + kLeadBytes + at);
}

// Takes one thread's answers, strip by strip, through a buffer to memory. Strips that follow on
// each other are joined, so only the two ends of a contiguous stretch use ordinary stores.
class NonTemporalWriter {
 public:
  // Longer strips leave memory idle while a kernel works, and then swamp it.
  static constexpr int64_t kLongestStrip = 512;

  explicit NonTemporalWriter(kernels::StreamKernel stream) : stream_(stream) {}
  ~NonTemporalWriter();
  NonTemporalWriter(const NonTemporalWriter&) = delete;
  NonTemporalWriter& operator=(const NonTemporalWriter&) = delete;

  // Where to compute the strip that belongs at `target`, before calling `send`.
  std::byte* stage(std::byte* target) {
    if (target != end_) restart(target);
    return buffer_.data() + offset_in_line(target);
  }
  void send(int64_t bytes);

 private:
  static int64_t offset_in_line(const std::byte* address) {
    return static_cast<int64_t>(reinterpret_cast<uintptr_t>(address) % kCacheLine);
  }
  void restart(std::byte* target);

  // It starts with the line that holds [begin_, end_), the answers that are not yet written. It
  // lies within one page, because a store across two, amid streamed ones, can halve the speed.
  static constexpr size_t kBufferBytes = kLongestStrip + 2 * kCacheLine;
  alignas(std::bit_ceil(kBufferBytes)) std::array<std::byte, kBufferBytes> buffer_;
  kernels::StreamKernel stream_;
  std::byte* begin_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace tensor
