#pragma once

// The passes of a Cooley-Tukey transform of strips, by decimation in frequency. The first reads the
// signals into packed memory, those in the middle work there in place, and the last writes each
// frequency where it belongs.

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/fft/strips.h"

namespace tensor::kernels::fft {

// A butterfly's cost for each point grows with its radix. Past this, a convolution is cheaper.
inline constexpr int64_t kLargestRadix = 97;

// Splits blocks of radix * span rows into `radix` blocks of `span`. Tables hold complex numbers.
struct Pass {
  int64_t radix;
  int64_t span;
  const std::byte* roots;     // the radix's roots of unity
  const std::byte* twiddles;  // [span, radix - 1]; the last pass has none
};

// `count` consecutive blocks in each of some packed strips, whose rows have the packed form and no
// gaps.
struct Blocks {
  std::byte* start;
  int64_t count;
  int64_t strips;
  int64_t jump;
};

struct Ending {
  const int64_t* frequencies;  // the lowest that each block yields
  int64_t length;
  Direction direction;
  double scale;
};

// The arrays are indexed by the Form of the strips, which is not `real`.
struct PassKernels {
  std::array<void (*)(const Pass&, const Strips& from, const Blocks& to), 2> first;
  void (*middle)(const Pass&, const Blocks&);
  std::array<void (*)(const Pass&, const Blocks& from, const Strips& to, const Ending&), 2> last;
};

// `precision` is float32 or float64, and the radix is odd, or a power of two up to the largest even
// radix.
const PassKernels& pass_kernels(Isa isa, DType precision, int64_t radix);

}  // namespace tensor::kernels::fft
