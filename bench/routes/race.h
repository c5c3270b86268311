#pragma once

// bench_routes [TEXT] times each route of src/linalg against the next best, on the rows whose route
// or problem contains TEXT. src/linalg/README.md records the gains.

#include <tensor.h>

#include <functional>
#include <string>

#include "../support.h"
#include "linalg/route.h"

namespace bench {

using tensor::linalg::Route;

// One call of the library, which throws if that fails.
using Call = std::function<void(tsr_context*)>;

// Prints a row. `prepare` makes the operands, and runs only if the row is wanted.
void race(Route route, const std::string& problem, const std::function<Call()>& prepare);

// Each file lists its rows as `const Rows kRows([] { race(...); ... });`.
struct Rows {
  explicit Rows(void (*list)()) noexcept;
};

// Values in [0, 1), with no imaginary parts. A Call can hold it, as it can be copied.
inline std::shared_ptr<tsr_tensor> operand(tsr_dtype dtype, const Shape& shape) {
  return make(tsr_cast, nullptr, uniform<double>(shape).get(), dtype);
}

}  // namespace bench
