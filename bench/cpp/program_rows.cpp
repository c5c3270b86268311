// Fused programs beside a compiled loop, and beside their own steps one by one.
#include <array>

#include "peers.h"

namespace bench {
namespace {

constexpr const char* kSteps = "our steps";

// The text may use x, y and z.
Ours running(const char* source, const std::array<Array, 3>& inputs, const Array& result) {
  const std::array names{"x", "y", "z"};
  const std::shared_ptr program =
      make<tsr_program>(tsr_program_compile, nullptr, source, 3, names.data());
  return {[=](tsr_context* context) {
    const std::array<const tsr_tensor*, 3> handles{inputs[0].get(), inputs[1].get(),
                                                   inputs[2].get()};
    check(tsr_program_run_into(context, program.get(), 3, handles.data(), result.get()));
  }};
}

Race arithmetic(int64_t size) {
  const Array x = drawn(TSR_FLOAT32, {size}), y = drawn(TSR_FLOAT32, {size}, 1);
  const Array z = drawn(TSR_FLOAT32, {size}, 2), result = empty(TSR_FLOAT32, {size});
  return {result,
          running(source_of(Formula::arithmetic), {x, y, z}, result),
          {formulas::arithmetic(x, y, z, result)}};
}

Race layer_norm(const Shape& shape) {
  const Array x = drawn(TSR_FLOAT32, shape), result = empty(TSR_FLOAT32, shape);
  const Array gain = drawn(TSR_FLOAT32, {shape[1]}, 1), bias = drawn(TSR_FLOAT32, {shape[1]}, 2);
  const char* source =
      "d = x - mean(x, -1, keepdims=True);"
      "d * (1 / sqrt(mean(d ** 2, -1, keepdims=True) + 1e-5)) * y + z";
  return {result,
          running(source, {x, gain, bias}, result),
          {formulas::layer_norm(x, gain, bias, result)}};
}

Race weighted_sum(const Shape& shape) {
  const Array x = drawn(TSR_FLOAT32, shape), y = drawn(TSR_FLOAT32, {shape[0], shape[1], 1}, 1);
  const Array product = empty(TSR_FLOAT32, shape),
              result = empty(TSR_FLOAT32, {shape[1], shape[2]});
  const auto steps = [=] {
    const int32_t axis = 0;
    check(tsr_binary_into(nullptr, TSR_MULTIPLY, x.get(), y.get(), product.get()));
    check(tsr_reduce_into(nullptr, TSR_SUM, product.get(), 1, &axis, 0, result.get()));
  };
  return {result, running("sum(x * y, axis=0)", {x, y, y}, result), {{kSteps, steps}}};
}

}  // namespace

void add_program_rows(Rows& rows) {
  for (const int64_t size : {100, 3000, 60'000, 4'500'000}) {
    rows.push_back(
        {"fused, beside a loop", text(TSR_FLOAT32, {size}), [=] { return arithmetic(size); }});
  }
  for (const Shape& shape : {Shape{64, 768}, {4096, 64}, {4096, 768}}) {
    rows.push_back(
        {"fused layer norm", text(TSR_FLOAT32, shape), [=] { return layer_norm(shape); }});
  }
  const Shape shape{750, 65, 8};
  rows.push_back(
      {"fused weighted sum", text(TSR_FLOAT32, shape), [=] { return weighted_sum(shape); }});
}

}  // namespace bench
