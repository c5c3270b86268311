#include "linalg/workspace/matrix.h"

namespace tensor::linalg {

int64_t Arena::column_bytes(int64_t rows, int64_t size) {
  constexpr int64_t kLongestUnspread = 4 * kCacheLine;
  const int64_t bytes = checked_multiply(rows, size);
  checked_add(bytes, kLongestUnspread);
  return bytes <= kLongestUnspread ? round_up<int64_t>(bytes, kCacheLine) : spread_over_sets(bytes);
}

std::byte* Arena::take_bytes(int64_t count, int64_t size) {
  std::byte* start = memory_ != nullptr ? memory_ + used_ : nullptr;
  const int64_t bytes = checked_add(checked_multiply(count, size), 2 * kCacheLine - 1);
  used_ = checked_add(used_, bytes & -static_cast<int64_t>(kCacheLine));
  return start;
}

}  // namespace tensor::linalg
