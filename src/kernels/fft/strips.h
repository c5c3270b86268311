#pragma once

// A strip is as many signals as a vector has lanes, side by side. Its row k holds sample k of each,
// so a transform of a strip is the scalar algorithm on vectors, with no shuffles.

#include <cstddef>
#include <cstdint>

namespace tensor::kernels::fft {

// How the numbers of a row lie in memory.
enum class Form : uint8_t {
  split,        // a vector of real parts, and elsewhere one of imaginary parts
  interleaved,  // as in a complex tensor
  real          // one vector; the imaginary parts read as 0
};

// Where the rows of some strips lie. Distances are in bytes.
struct Strips {
  std::byte* start;
  int64_t step;       // from a row to the next
  int64_t jump;       // from a strip to the next
  int64_t imaginary;  // from a split row's real parts to its imaginary parts
  Form form;

  std::byte* at(int64_t strip, int64_t row) const { return start + strip * jump + row * step; }
  Strips corner(int64_t strip, int64_t row) const {
    return {at(strip, row), step, jump, imaginary, form};
  }

  // Real rows 2k and 2k + 1 as the parts of a complex row k, unless they were packed so.
  Strips paired() const {
    return form == Form::real ? Strips{start, 2 * step, jump, step, Form::split} : *this;
  }
};

// Which root of unity a transform uses. The inverse conjugates every table.
enum class Direction : bool { forward, inverse };

}  // namespace tensor::kernels::fft
