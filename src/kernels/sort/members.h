#pragma once

#include <cstddef>
#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"

namespace tensor::kernels {

// Compares each element with every member of a set, all of one dtype.
struct MemberTest {
  void (*run)(const std::byte* elements, int64_t count, const std::byte* set, int64_t members,
              uint8_t* found);
  int64_t lanes;  // how many comparisons it makes at once
};

// For any dtype but bool and the 16-bit floats.
MemberTest member_test(Isa isa, DType dtype);

}  // namespace tensor::kernels
