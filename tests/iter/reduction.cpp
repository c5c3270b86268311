#include "iter/reduction.h"

#include "capi/boundary.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;
using tensor::DType;

namespace {

// Passes the values on as they are, and uses all of its workspace.
class Unchanged final : public tensor::TileStep {
 public:
  Unchanged() : TileStep({.takes = DType::float32, .workspace_bytes = 100}) {}

  void apply(const tensor::ReduceTile& tile, std::byte* packed,
             std::byte* workspace) const override {
    const int64_t row_bytes = tile.size.columns * 4;
    if (tile.size.rows * row_bytes > tensor::kStepTileBytes) std::abort();
    for (int64_t row = 0; row < tile.size.rows; ++row) {
      std::memcpy(packed + row * row_bytes, tile.values.at(row, 0), row_bytes);
    }
    std::memset(workspace, 0xFF, traits().workspace_bytes);
  }
};

}  // namespace

Test(tile_steps, leave_the_order_of_a_sum_unchanged) {
  Samples samples(1);
  for (const Shape& shape : std::vector<Shape>{
           {70'001}, {67, 2500}, {9001, 3}, {4200, 31}, {3, 9001}, {300, 3, 5}, {21, 35, 7, 9}}) {
    const Tensor x = samples.values(TSR_FLOAT32, shape);
    const tensor::View input = *tensor::capi::object_of<tsr_tensor>(x);
    const Unchanged step;
    for (uint32_t mask = 0; mask < 1U << shape.size(); ++mask) {
      std::vector<int32_t> axes;
      for (int32_t axis = 0; axis < count(shape); ++axis) {
        if ((mask >> axis & 1) != 0) axes.push_back(axis);
      }
      const Tensor expected = reduced(nullptr, TSR_MEAN, x, axes, TSR_KEEP_DIMS);
      const Tensor got = zeros(TSR_FLOAT32, shape_of(expected));
      const tensor::Isa isa = samples.pick(isas());
      const Context context = context_for(isa, samples.integer(1, 3));
      const tensor::ReduceRecipe mean{tensor::kernels::reduce_kernels(isa, TSR_ADD, DType::float32),
                                      DType::float32, DType::float32, true};
      reduce_elements(*tensor::capi::object_of<tsr_context>(context), mean, input, mask,
                      *tensor::capi::object_of<tsr_tensor>(got), &step);
      expect_same(got, expected, describe(x));
    }
  }
}

// With a gap after each, the same runs are transposed and added across.
Test(short_sums, have_the_bits_of_spaced_runs_and_come_back_from_overflow) {
  Samples samples(2);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64}) {
    for (int64_t length = 2; length <= 5; ++length) {
      for (const int64_t runs : {17, 100, 40'001}) {
        const Tensor wider = runs == 17 ? samples.values(dtype, {runs, length + 1})
                                        : samples.awkward_values(dtype, {runs, length + 1});
        const Tensor spaced = sliced(wider, 0, length, 1, 1);
        const Tensor packed = make(tsr_copy, nullptr, spaced);
        for (const tensor::Isa isa : isas()) {
          const tsr_reduce_op op = samples.one_in(2) ? TSR_SUM : TSR_MEAN;
          expect_same(reduced(context_for(isa, samples.integer(1, 3)), op, packed, {1}),
                      reduced(nullptr, op, spaced, {1}));
        }
      }
    }
  }
  std::vector<float> large(3 * size_t{200}, 0x1p127F);
  for (size_t i = 2; i < large.size(); i += 3) large[i] = -0x1p127F;
  expect_same(reduced(nullptr, TSR_SUM, tensor_of({200, 3}, large), {1}),
              vector_of(std::vector(200, 0x1p127F)));
}
