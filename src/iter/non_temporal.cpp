#include "iter/non_temporal.h"

#include <algorithm>
#include <cstring>

#include "base/machine.h"

namespace tensor {
namespace {

// What touches this much has pushed its own first answers out of the cache by the time it ends, so
// the next call loses nothing.
constexpr double kFewestStreamedBytes = kL3Bytes;

constexpr int64_t kLine = kCacheLine;

// Broadcast elements count once.
double bytes_touched(const View& x) {
  auto bytes = static_cast<double>(x.element_size());
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (x.strides[axis] != 0) bytes *= static_cast<double>(x.shape[axis]);
  }
  return bytes;
}

}  // namespace

kernels::StreamKernel choose_stream(Isa isa, std::span<const View* const> inputs,
                                    const View& result, double nanoseconds) {
  double bytes = bytes_touched(result);
  for (const View* input : inputs) {
    if (input->data == result.data) return nullptr;
    bytes += bytes_touched(*input);
  }
  if (bytes < kFewestStreamedBytes || nanoseconds > bytes * kNanosecondsPerByte) return nullptr;
  return kernels::stream_kernel(isa);
}

void stream_bytes(kernels::StreamKernel stream, const std::byte* from, std::byte* to,
                  int64_t bytes) {
  const int64_t head = std::min<int64_t>(align_to_cache_line(to) - to, bytes);
  const int64_t tail = bytes - (bytes - head) % kLine;
  std::memcpy(to, from, head);
  stream(from + head, to + head, tail - head);
  std::memcpy(to + tail, from + tail, bytes - tail);
  kernels::finish_streaming();
}

NonTemporalWriter::~NonTemporalWriter() {
  if (end_ == nullptr) return;
  restart(nullptr);
  kernels::finish_streaming();
}

void NonTemporalWriter::send(int64_t bytes) {
  end_ += bytes;
  const int64_t skipped = offset_in_line(begin_);
  const int64_t whole = (skipped + (end_ - begin_)) / kLine * kLine;
  if (whole == 0) return;
  const int64_t first = skipped == 0 ? 0 : kLine;
  if (skipped != 0) std::memcpy(begin_, buffer_.data() + skipped, kLine - skipped);
  stream_(buffer_.data() + first, begin_ + (first - skipped), whole - first);
  begin_ += whole - skipped;
  if (begin_ != end_) std::memcpy(buffer_.data(), buffer_.data() + whole, kLine);
}

void NonTemporalWriter::restart(std::byte* target) {
  if (begin_ != end_) std::memcpy(begin_, buffer_.data() + offset_in_line(begin_), end_ - begin_);
  begin_ = end_ = target;
}

}  // namespace tensor
