#pragma once

// The numbers in which tests work out what an answer should be.

#include <cmath>

namespace test {

using Exact = long double;

// libc++'s std::numbers have only a double's digits.
inline constexpr Exact kExactPi = 3.141592653589793238462643383279502884L;

// The widest type in which the C library's functions are accurate for every argument. For long
// doubles MinGW's lose digits at the ends of their domains, and on Arm64 many of musl's are those
// for doubles.
#ifdef __GLIBC__
using Trusted = long double;
#else
using Trusted = double;
#endif

}  // namespace test
