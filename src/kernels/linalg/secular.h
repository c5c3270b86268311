#pragma once

// The secular equation 1 + sum z_j^2 / (p_j - x) = 0, whose roots are the eigenvalues of
// diag(p) + z z^T. A root is held as an offset from the nearer pole, so that its distance from
// every pole has full relative accuracy. Each lane has a root or pole of its own, and ignores the
// others.

#include <cstdint>

#include "base/arithmetic.h"
#include "base/isa.h"

namespace tensor::kernels {

// Ranges start at multiples of this, and arrays have room up to the next one.
inline constexpr int64_t kSecularGrain = 8;

// The poles are d, or for singular values the squares of d. All are distinct, and of size 4 at
// most.
struct SecularEquation {
  int64_t count;
  bool squares;
  const double* d;  // ascending
  const double* z;
  double* origins;  // the d that each root is measured from
  double* offsets;
};

// Some of the poles in any order. Their padding has a z of 0, and a d beyond every root.
struct SecularPoles {
  int64_t count;
  const double* d;
  double* z;
};

// Of a vector before it is normalised: its squared length, and its products with two rows.
struct SecularSums {
  double squares;
  double first;
  double last;
};

struct SecularKernels {
  void (*solve)(const SecularEquation& equation, Range roots);

  // Gives z the magnitudes for which the computed roots are exact. This is Gu and Eisenstat's use
  // of Loewner's theorem, and is what makes the vectors orthogonal.
  void (*refit)(const SecularEquation& equation, const SecularPoles& poles, Range some);

  // vector[j] = z_j / (p_j - root)
  SecularSums (*vector)(const SecularEquation& equation, int64_t root, const SecularPoles& poles,
                        const double* first_row, const double* last_row, double* vector);
};

const SecularKernels& secular_kernels(Isa isa);

}  // namespace tensor::kernels
