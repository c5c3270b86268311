#pragma once

// The steps before, between and after transforms of strips. Each does `strips` of them.

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"
#include "kernels/fft/strips.h"

namespace tensor::kernels::fft {

struct RowKernels {
  int64_t lanes;
  Form packed_form;  // that passes keep their rows in
  int64_t largest_even_radix;

  void (*copy)(const Strips& from, const Strips& to, int64_t strips, int64_t rows);

  // Copies rows of whole strips that are too far apart for the processor to fetch ahead.
  void (*carry)(const Tile& from, const Tile& to, int64_t rows, int64_t bytes);

  // Multiplies row k by entry k of a table. `to` may be `from`.
  void (*multiply)(const Strips& from, const Strips& to, int64_t strips, int64_t rows,
                   const std::byte* table, Direction direction);

  // Forward, turns the spectrum of `half` pairs of real samples into the samples' half + 1
  // frequencies; inverse, back. Entry k of the twiddles is -i exp(-pi i k / half).
  void (*untangle)(const Strips& from, const Strips& to, int64_t strips, int64_t half,
                   const std::byte* twiddles, Direction direction);

  // Gathers frequencies 0 to length / 2 of a real signal of odd length, from a spectrum that has
  // only those whose remainder by `radix` is at most radix / 2.
  void (*mirror)(const Strips& from, const Strips& to, int64_t strips, int64_t length,
                 int64_t radix);

  // Turns those frequencies into the signal's Hartley transform, in real rows.
  void (*unfold)(const Strips& from, const Strips& to, int64_t strips, int64_t length);

  // For interleaved strips: whether each signal is so far from both ends of the range, or zero,
  // that its transform cannot leave it.
  bool (*are_moderate)(const Strips& values, int64_t strips, int64_t rows);
};

const RowKernels& row_kernels(Isa isa, DType precision);

}  // namespace tensor::kernels::fft
