#include "kernels/copy.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "base/arithmetic.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/copy.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"
#include "kernels/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// Rows shorter than this are copied column by column, where a loop has room to get going.
constexpr int64_t kShortRow = 8;

// Rows of up to two such pieces are copied without a loop or a call to memcpy.
constexpr int64_t kWidestPiece = 128;

// Up to this length, a call to memcpy for each row costs more than its tricks save.
constexpr int64_t kMiddlingRowBytes = 4096;

// With a constant step the compiler vectorises this.
template <int64_t kSize>
HWY_INLINE void copy_run(const std::byte* HWY_RESTRICT from, int64_t from_step,
                         std::byte* HWY_RESTRICT to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kSize);
}

// For long runs memcpy uses `rep movsb`, which AMD's cores do a byte at a time when the target lies
// just past the source within a page. Large tensors share a page offset, so small shifts meet that.
void copy_bytes(const std::byte* from, std::byte* to, int64_t count) {
  constexpr uintptr_t kPage = 4096;
  constexpr uintptr_t kSlowShifts = 32;
  using Bytes = Simd<uint8_t>;
  constexpr int64_t kLanes = Bytes::kLanes;
  const uintptr_t shift =
      (reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from)) % kPage;
  int64_t done = 0;
  if (shift != 0 && shift < kSlowShifts && kLanes > 1) {
    for (; done + 2 * kLanes <= count; done += 2 * kLanes) {
      const auto* source = reinterpret_cast<const uint8_t*>(from + done);
      auto* target = reinterpret_cast<uint8_t*>(to + done);
      const auto low = Bytes::load(source);
      const auto high = Bytes::load(source + kLanes);
      Bytes::store(low, target);
      Bytes::store(high, target + kLanes);
    }
  }
  std::memcpy(to + done, from + done, count - done);
}

// Unrolled, this can store more than one element in a cycle.
template <int64_t kSize>
HWY_INLINE void copy_strided(const std::byte* from, int64_t from_step, std::byte* to,
                             int64_t to_step, int64_t count) {
  constexpr int64_t kTurn = 4;
  for (; count >= kTurn; count -= kTurn, from += kTurn * from_step, to += kTurn * to_step) {
    for (int64_t i = 0; i < kTurn; ++i) std::memcpy(to + i * to_step, from + i * from_step, kSize);
  }
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kSize);
}

// Operands take turns at being copied, too briefly for the processor's own prefetching to get
// ahead.
template <int64_t kSize>
HWY_INLINE void copy_every_other(const std::byte* from, std::byte* to, int64_t count) {
#if HWY_TARGET != HWY_SCALAR
  constexpr int64_t kTurnBytes = 256;
  constexpr int64_t kLeadBytes = 2048;
  constexpr int64_t kTurn = kTurnBytes / (2 * kSize);
  using Bits = hwy::UnsignedFromSize<std::min<size_t>(kSize, 8)>;
  if constexpr (kSize == sizeof(Bits)) {
    using S = Simd<Bits>;
    // A turn reads the gap after its last element, so one more must follow.
    for (; count > kTurn; count -= kTurn, from += kTurnBytes, to += kTurnBytes / 2) {
      for (int64_t at = 0; at < kTurnBytes; at += kCacheLine)
        __builtin_prefetch(from + kLeadBytes + at);
      const auto* pairs = reinterpret_cast<const Bits*>(from);
      for (int64_t i = 0; i < kTurn; i += S::kLanes) {
        S::store(hn::ConcatEven(S::d, S::load(pairs + 2 * i + S::kLanes), S::load(pairs + 2 * i)),
                 reinterpret_cast<Bits*>(to) + i);
      }
    }
  }
#endif
  copy_run<kSize>(from, 2 * kSize, to, kSize, count);
}

template <int64_t kSize>
void copy_row(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step,
              int64_t count) {
  if (to_step != kSize) return copy_strided<kSize>(from, from_step, to, to_step, count);
  switch (from_step) {
    case kSize:
      return copy_bytes(from, to, count * kSize);
    case 0:
      return copy_run<kSize>(from, 0, to, kSize, count);
    case -kSize:
      return copy_run<kSize>(from, -kSize, to, kSize, count);
    case 2 * kSize:  // one part of complex numbers
      return copy_every_other<kSize>(from, to, count);
    default:
      return copy_strided<kSize>(from, from_step, to, kSize, count);
  }
}

// Copies rows of kPiece to 2 * kPiece bytes as two pieces, which may overlap. A source that repeats
// one element along each row is first spread over a piece.
template <int64_t kSize, int64_t kPiece>
void copy_short_rows(Tile from, Tile to, int64_t rows, int64_t bytes) {
  if constexpr (kPiece > kSize) {
    if (bytes < kPiece) return copy_short_rows<kSize, kPiece / 2>(from, to, rows, bytes);
  }
  const int64_t second = bytes - kPiece;
  if (from.column_step != 0) {
    for (int64_t row = 0; row < rows; ++row) {
      std::memcpy(to.at(row, 0), from.at(row, 0), kPiece);
      std::memcpy(to.at(row, 0) + second, from.at(row, 0) + second, kPiece);
    }
  } else {
    for (int64_t row = 0; row < rows; ++row) {
      std::array<std::byte, kSize> element;
      std::memcpy(element.data(), from.at(row, 0), kSize);
      for (std::byte* piece : {to.at(row, 0), to.at(row, 0) + second}) {
        for (int64_t at = 0; at < kPiece; at += kSize)
          std::memcpy(piece + at, element.data(), kSize);
      }
    }
  }
}

// For rows of one vector or more. The first and the last overlap the others, which are aligned.
void copy_rows_by_vectors(Tile from, Tile to, int64_t rows, int64_t bytes) {
  using Bytes = Simd<uint8_t>;
  constexpr int64_t kLanes = Bytes::kLanes;
  const int64_t last = bytes - kLanes;
  for (int64_t row = 0; row < rows; ++row) {
    const auto* source = reinterpret_cast<const uint8_t*>(from.at(row, 0));
    auto* target = reinterpret_cast<uint8_t*>(to.at(row, 0));
    Bytes::store(Bytes::load(source), target);
    int64_t at = kLanes - static_cast<int64_t>(reinterpret_cast<uintptr_t>(target) % kLanes);
    for (; at + kLanes < last; at += 2 * kLanes) {
      const auto low = Bytes::load(source + at);
      const auto high = Bytes::load(source + at + kLanes);
      Bytes::store(low, target + at);
      Bytes::store(high, target + at + kLanes);
    }
    if (at < last) Bytes::store(Bytes::load(source + at), target + at);
    Bytes::store(Bytes::load(source + last), target + last);
  }
}

template <int64_t kSize>
void copy_plainly(Tile from, Tile to, int64_t rows, int64_t columns) {
  const bool whole_rows =
      to.column_step == kSize && (from.column_step == kSize || from.column_step == 0);
  if (whole_rows && columns * kSize <= 2 * kWidestPiece) {
    return copy_short_rows<kSize, kWidestPiece>(from, to, rows, columns * kSize);
  }
  if (HWY_TARGET != HWY_SCALAR && whole_rows && from.column_step != 0 && rows > 1 &&
      columns * kSize <= kMiddlingRowBytes) {
    return copy_rows_by_vectors(from, to, rows, columns * kSize);
  }
  if (columns < kShortRow && columns < rows) {
    from = from.transposed();
    to = to.transposed();
    std::swap(rows, columns);
  }
  for (int64_t row = 0; row < rows; ++row) {
    copy_row<kSize>(from.at(row, 0), from.column_step, to.at(row, 0), to.column_step, columns);
  }
}

template <int64_t kSize>
void copy_tile(const Tile& from, const Tile& to, int64_t rows, int64_t columns) {
  Extent done{0, 0};
  if constexpr (HWY_TARGET != HWY_SCALAR && kSize <= 8) {
    using Bits = hwy::UnsignedFromSize<kSize>;
    if (to.column_step == kSize && from.row_step == kSize && from.column_step != kSize &&
        (from.column_step != 0 || columns <= kMostInterleaved)) {
      done = transpose<Bits>(from, to, rows, columns);
    } else if (from.column_step == kSize && to.row_step == kSize && to.column_step != kSize) {
      done = transpose<Bits>(from.transposed(), to.transposed(), columns, rows);
      std::swap(done.rows, done.columns);
    }
  }
  if (done.rows > 0 && done.columns < columns) {
    copy_plainly<kSize>(from.corner(0, done.columns), to.corner(0, done.columns), done.rows,
                        columns - done.columns);
  }
  if (done.rows < rows) {
    copy_plainly<kSize>(from.corner(done.rows, 0), to.corner(done.rows, 0), rows - done.rows,
                        columns);
  }
}

}  // namespace

CopyKernel find_copy(int64_t element_size) {
  switch (element_size) {
    case 1:
      return copy_tile<1>;
    case 2:
      return copy_tile<2>;
    case 4:
      return copy_tile<4>;
    case 8:
      return copy_tile<8>;
    default:
      return copy_tile<kLargestElement>;
  }
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

CopyKernel copy_kernel(Isa isa, int64_t element_size) {
  return TENSOR_DISPATCH(isa, find_copy)(element_size);
}

}  // namespace tensor::kernels
#endif
