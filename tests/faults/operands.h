#pragma once

// Numbers and tensors from the words of an example call, which fixtures.txt explains.

#include <tensor.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace test {

inline constexpr std::string_view kLengthNames = "nmbL";
using Lengths = std::array<int64_t, kLengthNames.size()>;

inline constexpr Lengths kSmall{5, 3, 2, 7};

// Large enough for tiles, scratch memory and threads. L and m have large prime factors, which give
// Fourier transforms their longest plans.
inline constexpr Lengths kLarge{160, 134, 4, 20'014};

// More elements than any example stores. A tensor with more is huge.
inline constexpr int64_t kMostStored = int64_t{1} << 22;

// Thrown for an operand that cannot exist, such as one of more than 2^63 bytes.
struct Impossible {
  std::string cause;
};

// Products wrap.
int64_t integer_from(std::string_view word, const Lengths& lengths);
std::vector<int64_t> integers_from(std::string_view bracketed, const Lengths& lengths);

// A word such as f32[n,m]:T. Dtypes are bool, i8 to u64, f16, bf16, f32, f64, c64 and c128.
// Elements are 0, 1 and 2, which serve as indices, counts, masks and weights too. The traits are:
//   zero, one, negative, large, lowest, highest, nan   every element is that
//   ramp                    elements count from 0
//   diagonal, row0, row1    that part of each matrix is far larger than the rest
//   T, flipped              column-major; with every stride negative
//   broadcast               one element stands for all, as it does in any huge tensor
//   number                  made by tsr_number
tsr_tensor* tensor_from(const std::string& word, const Lengths& lengths, tsr_context* context);

inline constexpr std::array kDTypeWords{"bool", "i8",  "i16",  "i32", "i64", "u8",  "u16", "u32",
                                        "u64",  "f16", "bf16", "f32", "f64", "c64", "c128"};

// Of the dtype, shape and elements; a huge tensor's first and last stand for all.
uint64_t digest(const tsr_tensor* x);
uint64_t digest(std::string_view bytes);

}  // namespace test
