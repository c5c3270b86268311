#pragma once

// How a length is best transformed. Choices rest on estimates and never on timing, so that the same
// call always gives the same bits.

#include <cstdint>

#include "base/small_vector.h"
#include "kernels/fft/rows.h"

namespace tensor::fft {

// No memory holds a longer signal, and sizes derived from this one cannot overflow.
inline constexpr int64_t kLongestSignal = int64_t{1} << 40;

// Powers of 5 take the most passes.
inline constexpr size_t kMostPasses = 20;

// Between which kinds of sequence a transform goes. A real signal's spectrum is symmetric, so only
// frequencies 0 to length / 2 are stored.
enum class Mapping : uint8_t { complex, from_real, to_real };

struct Problem {
  Mapping mapping;
  int64_t length;

  int64_t inputs() const { return mapping == Mapping::to_real ? length / 2 + 1 : length; }
  int64_t outputs() const { return mapping == Mapping::from_real ? length / 2 + 1 : length; }

  // A real signal is transformed as pairs of samples if it can be, and otherwise by a complex
  // transform that leaves out what work it can.
  bool is_paired() const { return mapping != Mapping::complex && length % 2 == 0; }
  bool is_halved() const { return mapping != Mapping::complex && length % 2 == 1; }

  // The length of that complex transform, and how many of its frequencies are wanted.
  int64_t points() const { return is_paired() ? length / 2 : length; }
  int64_t frequencies() const { return is_halved() ? length / 2 + 1 : points(); }
};

// In the order of the passes. Empty if a prime factor is too large for a butterfly.
using Radices = SmallVector<int64_t, kMostPasses>;
Radices radices_of(int64_t length, int64_t largest_even_radix = 8);

// The period of the convolution that transforms strips, or 0 if passes should do it directly.
int64_t strip_period(const Problem& problem);

// Whether an InCachePlan should transform these points, whose parts have `size` bytes.
bool suits_cache(int64_t points, bool halved, int64_t size, int64_t lanes);

// The height of the matrix for a signal that stays in the caches, or 1 if it is too short for any.
int64_t in_cache_height(int64_t length, const kernels::fft::RowKernels& rows);

// One long signal is transformed as a matrix: down its columns, and then along its rows.
struct LongMethod {
  int64_t height;
  int64_t width;
  bool convolves;  // if so, the matrix is one period
};
LongMethod long_method(const Problem& problem, int64_t lanes);

}  // namespace tensor::fft
