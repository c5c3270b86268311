#pragma once

// Seeded inputs for property tests. They avoid <random>'s distributions, which differ between
// standard libraries.

#include <cstdint>
#include <random>
#include <vector>

#include "support/calls.h"

namespace test {

std::vector<tsr_dtype> all_dtypes();

class Samples {
 public:
  explicit Samples(uint64_t seed) : engine_(seed) {}

  // Both bounds included.
  int64_t integer(int64_t low, int64_t high);
  double real(double low, double high);
  bool one_in(int64_t odds) { return integer(1, odds) == 1; }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[integer(0, count(choices) - 1)];
  }

  // Up to rank 5, mixing axes that are short, long, of length 1 and, rarely, empty.
  Shape shape(int64_t most_elements);

  // `shape` with some leading axes dropped and some lengths made 1.
  Shape broadcastable_to(const Shape& shape);

  // Row-major. Floats lie in (-4, 4); integers and bool bytes take any bits.
  Tensor values(tsr_dtype dtype, const Shape& shape);

  // The same, with zeros, denormals, extremes, infinities and NaN among the floats.
  Tensor awkward_values(tsr_dtype dtype, const Shape& shape);

  // A writable tensor equal to x whose axes may be permuted, reversed, padded or spaced out. Its
  // memory ends where its elements do, so that AddressSanitizer sees any overrun.
  Tensor scattered(const tsr_tensor* x);

 private:
  void shuffle(Shape& items);
  Tensor fill(tsr_dtype dtype, const Shape& shape, bool awkward);

  std::mt19937_64 engine_;
};

}  // namespace test
