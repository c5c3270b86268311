#include "iter/reduction.h"

#include "capi/boundary.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;
using tensor::DType;

namespace {

// Stands in for a tensor, going by offsets alone.
class Lookup final : public tensor::TileStep {
 public:
  explicit Lookup(const std::byte* values)
      : TileStep({.takes = DType::float32, .workspace_bytes = 100, .has_virtual_input = true}),
        values_(values) {}

  void apply(const tensor::ReduceTile& tile, std::byte* packed,
             std::byte* workspace) const override {
    if (tile.size.rows * tile.size.columns * 4 > tensor::kStepTileBytes) std::abort();
    for (int64_t row = 0; row < tile.size.rows; ++row) {
      for (int64_t column = 0; column < tile.size.columns; ++column, packed += 4)
        std::memcpy(packed, values_ + tile.offset + row * tile.row_step + column * tile.column_step,
                    4);
    }
    std::memset(workspace, 0xFF, traits().workspace_bytes);
  }

 private:
  const std::byte* values_;
};

}  // namespace

Test(tile_steps, give_a_virtual_input_the_bits_of_a_real_one) {
  Samples samples(1);
  for (const Shape& shape : std::vector<Shape>{
           {70'001}, {67, 2500}, {9001, 3}, {4200, 31}, {3, 9001}, {300, 3, 5}, {21, 35, 7, 9}}) {
    const Tensor x = samples.values(TSR_FLOAT32, shape);
    tensor::View phantom = *tensor::capi::object_of<tsr_tensor>(x);
    const Lookup lookup(std::exchange(phantom.data, nullptr));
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
      reduce_elements(*tensor::capi::object_of<tsr_context>(context), mean, phantom, mask,
                      *tensor::capi::object_of<tsr_tensor>(got), &lookup);
      expect_same(got, expected, describe(x));
    }
  }
}
