#pragma once

// An accumulator machine for the arithmetic of fused programs. It keeps a strip of the running
// value in registers, so that dispatch is paid once a strip and few temporaries are stored.

#include <cstdint>

#include "base/isa.h"
#include "core/dtype.h"
#include "kernels/copy.h"

namespace tensor::kernels {

// With `a` the accumulator, x the operand, and y the factor.
enum class Opcode : uint8_t {
  stop,
  load,
  store,
  stream,    // a store that bypasses the caches, where the call asks for that
  prefetch,  // a later strip of x, where the call asks for that
  negative,
  abs,
  sqrt,
  square,
  // Each of the rest is followed by its form for a last operand that is one value to a row.
  add = 10,
  subtract = 12,
  subtract_from = 14,
  multiply = 16,
  divide = 18,
  divide_into = 20,
  maximum = 22,
  maximum_reversed = 24,  // the order decides between the two zeros
  minimum = 26,
  minimum_reversed = 28,
  add_product = 30,            // a + x * y, rounded twice
  subtract_product = 32,       // a - x * y
  subtract_from_product = 34,  // x * y - a
};

constexpr Opcode for_single(Opcode code) { return static_cast<Opcode>(static_cast<int>(code) + 1); }

struct Instruction {
  Opcode code;
  uint16_t operand = 0;
  uint16_t factor = 0;
};

// What a value needs that is stored only for later instructions. Its tile's steps are both 0.
inline constexpr int64_t kSpillBytes = 1024;

struct MachineCall {
  const Instruction* code;
  const Tile* operands;  // with contiguous rows, or one value to a row
  int64_t rows;
  int64_t columns;
  const Tile* aligned;  // the operand whose vectors should start on their boundaries
  bool streams;         // if so, finish_streaming must follow
  bool prefetches;
};

// Each element has the bits that the elementwise kernels give. A result may be exactly an input
// that no later instruction reads.
using Machine = void (*)(const MachineCall& call);

// Null but for float32 and float64, and where the compiler vectorises the kernels' loops instead.
Machine machine_for(Isa isa, DType dtype);

}  // namespace tensor::kernels
