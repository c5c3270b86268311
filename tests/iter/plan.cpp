#include "iter/plan.h"

#include <array>

#include "iter/map_tiling.h"
#include "support/calls.h"

using namespace tensor;

namespace {

Layout floats(const Dims& shape) { return Layout::row_major(nullptr, DType::float32, shape); }

// Each loop's length and its steps in the result and the input, innermost first.
std::string described(const View& result, const View& input) {
  LoopPlan loops(result.shape);
  loops.simplify(result, input);
  std::string text;
  for (const Loop& loop : loops)
    text += concatenate(Dims{loop.length, loop.step(result), loop.step(input)});
  return text;
}

MapTiling tile_loops(const View& result, const View& input) {
  return {std::array{&result, &input}, 4};
}

}  // namespace

Test(plan, contiguous_axes_merge_and_axes_of_length_one_go) {
  cr_assert(described(floats({2, 1, 3, 4}), floats({2, 1, 3, 4})) == "[24, 4, 4]");
  cr_assert(described(floats({1, 1}), floats({})).empty());
}

Test(plan, broadcast_axes_get_step_zero) {
  cr_assert(described(floats({2, 3, 4}), floats({1})) == "[24, 4, 0]");
  cr_assert(described(floats({2, 5, 7, 9}), floats({5, 1, 1})) ==
            "[63, 4, 0][5, 252, 4][2, 1260, 0]");
}

Test(plan, reversed_and_permuted_operands_are_walked_in_memory_order) {
  Layout turned = floats({3, 4});
  turned.strides = {-1, 3};
  cr_assert(described(turned, turned) == "[12, 4, 4]");
}

Test(tiling, short_rows_are_taken_many_at_a_time) {
  cr_assert(tile_loops(floats({1000, 3}), floats({3})).is_flat());
  cr_assert_not(tile_loops(floats({1000, 300}), floats({300})).is_flat());
  cr_assert_eq(tile_loops(floats({1000, 3, 3}), floats({1000, 1, 3})).rows.length, 1000);
}

Test(tiling, rows_follow_the_dense_axis_of_a_transposed_input) {
  Layout input = floats({50, 60, 70});
  input.strides = {1, 50, 3000};
  cr_assert_eq(tile_loops(floats({50, 60, 70}), input).rows.length, 50);
}
