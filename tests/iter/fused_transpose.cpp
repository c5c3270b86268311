#include "iter/fused_transpose.h"

#include <array>

#include "ops/recipes.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;

namespace {

Tensor transposed(const Tensor& x) {
  const std::array<int32_t, 3> order{0, 2, 1};
  return make(tsr_permute, x, 3, order.data());
}

Tensor packed(const Tensor& x, const Shape& shape) {
  const Tensor copy = zeros(tsr_dtype_of(x), shape);
  ok(tsr_copy_into(nullptr, x, copy));
  return copy;
}

// With the transposed input on either side, into a third tensor and over the other input.
void expect_same_as_packed(tsr_context* context, tsr_binary_op op, const Tensor& straight,
                           const Tensor& turned, const Shape& shape) {
  const Tensor unturned = packed(turned, shape);
  for (const bool turned_first : {false, true}) {
    const auto compute = [&](const Tensor& a, const Tensor& b, const Tensor& result) {
      ok(tsr_binary_into(context, op, turned_first ? b : a, turned_first ? a : b, result));
      return result;
    };
    const Tensor expected = compute(straight, unturned, zeros(tsr_dtype_of(turned), shape));
    expect_same(compute(straight, turned, zeros(tsr_dtype_of(turned), shape)), expected);
    const Tensor both = packed(straight, shape);
    expect_same(compute(both, turned, both), expected);
  }
}

bool fuses(int64_t rows, int64_t columns, tensor::DType turned_dtype = tensor::DType::float32) {
  using namespace tensor;
  const Dims shape{rows, columns};
  const Dims by_rows{columns, 1};
  const Dims by_columns{1, rows};
  const View straight{nullptr, DType::float32, shape, by_rows};
  const View turned{nullptr, turned_dtype, shape, by_columns};
  const std::array operands{&straight, &straight, &turned};
  MapTiling tiling(operands, sizeof(float));
  const MapRecipe recipe = binary_recipe(best_isa(), TSR_ADD, DType::float32, turned_dtype);
  return FusedTranspose(best_isa(), recipe, operands, tiling).applies();
}

}  // namespace

Test(fused_transpose, takes_only_the_layouts_that_it_is_faster_on) {
  const bool has_kernels =
      tensor::kernels::fused_transpose_kernel(tensor::best_isa(), TSR_ADD, tensor::DType::float32,
                                              false) != nullptr;
  cr_assert(fuses(67, 53) == has_kernels && fuses(1000, 1000) == has_kernels);
  cr_assert(!fuses(1024, 1000) && !fuses(1000, 1025));
  cr_assert(!fuses(3, 1000) && !fuses(100'000, 100));
  cr_assert(!fuses(1000, 1000, tensor::DType::int16));
}

Test(fused_transpose, changes_no_bit_at_any_edge) {
  Samples samples(1);
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa, 1);
    for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64}) {
      for (const tsr_binary_op op : {TSR_ADD, TSR_SUBTRACT, TSR_MULTIPLY, TSR_DIVIDE}) {
        for (int64_t extra = 0; extra < 8; ++extra) {
          const Shape shape{2, 4 + 11 * extra, 48 + extra};
          const Tensor turned = transposed(samples.awkward_values(dtype, {2, shape[2], shape[1]}));
          const Shape straight = extra % 3 == 2 ? Shape{shape[2]} : shape;
          expect_same_as_packed(context, op, samples.awkward_values(dtype, straight), turned,
                                shape);
        }
      }
    }
  }
}

Test(fused_transpose, changes_no_bit_of_many_tiles_on_threads) {
  Samples samples(2);
  const Shape shape{1, 301, 2101};
  const Tensor turned = transposed(samples.values(TSR_FLOAT32, {1, shape[2], shape[1]}));
  expect_same_as_packed(context_for(tensor::best_isa(), 3), TSR_SUBTRACT,
                        samples.values(TSR_FLOAT32, shape), turned, shape);
}
