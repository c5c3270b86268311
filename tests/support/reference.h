#pragma once

// Slow, plain versions of the operations, one element at a time and with no code of the library's.

#include <complex>
#include <cstddef>
#include <cstdint>

#include "support/calls.h"

namespace test::reference {

// Holds any element exactly, 64-bit integers included.
using Number = std::complex<long double>;

Number element(const tsr_tensor* x, int64_t position);

Tensor cast(const tsr_tensor* x, tsr_dtype dtype);

// Operands have one shape, and the dtype that the operation works in. Complex quotients, roots and
// magnitudes are the exact ones, rounded, so the library's only come close to them.
Tensor unary(tsr_unary_op op, const tsr_tensor* x);
Tensor binary(tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b);

bool is_inexact(tsr_dtype dtype);
bool is_complex(tsr_dtype dtype);

// Half the gap between 1 and the next value, or 0 for an exact dtype.
long double unit_roundoff(tsr_dtype dtype);

}  // namespace test::reference
