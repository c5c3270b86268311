#pragma once

// Transposes between rows and strips. That in the middle of the four-step method also twiddles.

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/fft/strips.h"

namespace tensor::kernels::fft {

// A matrix that stays in the caches. Neither side is less than the lanes, and one that is no
// multiple of them ends in a strip that overlaps the one before it.
struct Turn {
  int64_t height;
  int64_t width;
  const std::byte* twiddles;  // packed strips of the matrix's columns
  int64_t jump;               // between the packed strips that its rows become
};

// Reads the columns of `from` and writes packed strips of its rows.
using TurnKernel = void (*)(const Turn& turn, const std::byte* from, std::byte* to,
                            Direction direction);

// The twiddles of a larger matrix. Row k of the signal in column c is multiplied by root^(k c),
// which is the product of an entry for the lane and one for the strip.
struct Twiddles {
  const std::byte* by_lane;   // a packed strip
  const std::byte* by_strip;  // [strips, rows]
  Direction direction;
};

struct TurnKernels {
  // Writes some columns, which are packed strips, as consecutive complex rows. The first column
  // starts a strip of the matrix.
  void (*turn_out)(const std::byte* from, std::byte* to, Range columns, int64_t rows,
                   const Twiddles& twiddles);

  // `from` is packed strips, already transformed.
  TurnKernel turn;

  // Between `count` complex rows, `step` bytes apart, and interleaved strips. A row has at
  // least as many samples as a strip has lanes. Null if the packed form is split, which a plain
  // transpose of the parts gives as quickly.
  void (*pack)(const std::byte* from, int64_t step, const Strips& to, int64_t count,
               int64_t samples);
  void (*unpack)(const Strips& from, std::byte* to, int64_t step, int64_t count, int64_t samples);

  // A signal too short for a matrix is transformed in every lane of a packed strip.
  void (*spread)(const std::byte* from, std::byte* to, int64_t count);
  void (*collect)(const std::byte* from, std::byte* to, int64_t count);
};

const TurnKernels& turn_kernels(Isa isa, DType precision);

// A kernel whose `from` is the signal itself, and which transforms its columns on the way. Null
// unless one butterfly of this height fits the registers.
TurnKernel turning_pass(Isa isa, DType precision, int64_t height);

}  // namespace tensor::kernels::fft
