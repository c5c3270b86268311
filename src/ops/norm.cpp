#include "ops/reduce.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/error.h"
#include "base/range_watch.h"
#include "iter/recipe_reducer.h"
#include "iter/reduction.h"
#include "iter/scaled_leaf.h"
#include "kernels/squares.h"
#include "ops/reduced_shape.h"
#include "ops/search_reducers.h"

namespace tensor {
namespace {

using kernels::apply_to_pair;

// A partial holds the scales, the sums, and room for the scales of a merge.
constexpr int64_t kPlanes = 3;

constexpr double kNanosecondsPerPower = 2;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

ReduceRecipe recipe_for(Isa isa, tsr_binary_op op, DType dtype) {
  return {kernels::reduce_kernels(isa, op, dtype), dtype, dtype, false};
}

// This and the reducers take float32, float64 or a complex dtype.
MapStep magnitudes_of(Isa isa, DType takes) {
  return {kernels::unary_kernels(isa, TSR_ABS, takes)[0], takes, component_of(takes)};
}

// The p-norm as scale * (sum of (|x| / scale)^p)^(1 / p). A leaf's scale is the magnitude whose
// power is largest, so no term that counts can overflow or underflow.
class PowerNormReducer : public Reducer {
 public:
  PowerNormReducer(Isa isa, DType takes, DType rounds_to, double order)
      : Reducer({.takes = takes,
                 .gives = component_of(takes),
                 .rounds_to = rounds_to,
                 .partial_size = kPlanes * size_of(component_of(takes)),
                 .extra_nanoseconds = order == 2 ? 0 : kNanosecondsPerPower,
                 .mends = order < 0 && is_complex(takes)}),
        isa_(isa),
        order_(order),
        size_(size_of(traits().gives)),
        norm_(kernels::norm_kernels(isa, takes)),
        magnitudes_(magnitudes_of(isa, takes)),
        extreme_(recipe_for(isa, order > 0 ? TSR_MAXIMUM : TSR_MINIMUM, traits().gives)),
        sum_(recipe_for(isa, TSR_ADD, traits().gives)),
        multiply_(kernels::binary_kernels(isa, TSR_MULTIPLY, traits().gives)[0]),
        power_(kernels::binary_kernels(isa, TSR_POW, traits().gives)[0b10]),
        exponent_(real(order)),
        inverse_(real(1 / order)) {}

  size_t workspace_bytes(Sweep sweep, TileSize largest) const override {
    return RecipeReducer(isa_, sum_, &magnitudes_).workspace_bytes(sweep, largest);
  }

  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override {
    if (leaf.factor != 1) return total_scaled(*this, leaf, partial, workspace);
    if (std::abs(order_) >= 1) {
      RecipeReducer(isa_, extreme_, &magnitudes_).total(leaf, partial, workspace);
    } else {
      // Such powers stay in range by themselves, and terms whose ratios would underflow still
      // count.
      const Real one = real(1);
      for (int64_t i = 0; i < leaf.width(); ++i)
        std::memcpy(partial + i * size_, one.data(), size_);
    }
    const Terms terms(*this, leaf.is_along(), partial);
    RecipeReducer(isa_, sum_, &terms).total(leaf, partial + leaf.width() * size_, workspace);
  }

  void combine(std::byte* partial, std::byte* later, int64_t width) const override {
    const int64_t plane = width * size_;
    std::byte* scales = partial + 2 * plane;
    apply_to_pair(extreme_.kernels.combine, partial, later, scales, width);
    for (std::byte* side : {partial, later}) {
      apply_to_pair(norm_.ratio, side, scales, side, width);
      raise(side, width);
      apply_to_pair(multiply_, side + plane, side, side + plane, width);
    }
    apply_to_pair(sum_.kernels.combine, partial + plane, later + plane, partial + plane, width);
    std::memcpy(partial, scales, plane);
  }

  void finish(std::byte* partial, std::byte* answers, int64_t width) const override {
    const std::byte* sums = partial + width * size_;
    if (order_ == 2) {
      kernels::unary_kernels(isa_, TSR_SQRT, traits().gives)[0](&sums, answers, width);
    } else {
      apply_to_pair(power_, sums, inverse_.data(), answers, width);
    }
    apply_to_pair(multiply_, answers, partial, answers, width);
  }

  // With a negative order, a magnitude may overflow where the norm does not. Half of it cannot.
  // That can change the last bit, so it is done only if these very results overflow.
  void mend(const std::byte* /*partial*/, std::byte* answers, int64_t /*width*/,
            const Retry& retry) const override {
    const RangeWatch watch;
    retry.total(1);
    if (!watch.overflowed()) return;
    const int64_t count = retry.results.size();
    std::byte* halves = answers + retry.results.begin * size_;
    finish(retry.total(0.5), halves, count);
    apply_to_pair(sum_.kernels.combine, halves, halves, halves, count);
  }

 protected:
  const kernels::NormKernels& norm_kernels() const { return norm_; }

 private:
  // The terms of one leaf.
  class Terms final : public MapStep {
   public:
    Terms(const PowerNormReducer& norm, bool along, const std::byte* scales)
        : MapStep(norm.magnitudes_), owner_(norm), along_(along), scales_(scales) {}

    void apply(const ReduceTile& tile, std::byte* packed, std::byte* workspace) const override {
      MapStep::apply(tile, packed, workspace);
      const auto [rows, columns] = tile.size;
      for (int64_t row = 0; row < rows; ++row) {
        std::byte* run = packed + row * columns * owner_.size_;
        if (along_) {
          apply_to_pair(owner_.norm_.ratio_to_one, run,
                        scales_ + (tile.first_row + row) * owner_.size_, run, columns);
        } else {
          apply_to_pair(owner_.norm_.ratio, run, scales_, run, columns);
        }
      }
      owner_.raise(packed, rows * columns);
    }

   private:
    const PowerNormReducer& owner_;
    bool along_;
    const std::byte* scales_;
  };

  using Real = std::array<std::byte, sizeof(double)>;

  Real real(double value) const {
    alignas(double) Real converted{};
    const auto* source = reinterpret_cast<const std::byte*>(&value);
    kernels::cast_kernel(isa_, DType::float64, traits().gives)(&source, converted.data(), 1);
    return converted;
  }

  void raise(std::byte* values, int64_t count) const {
    if (order_ == 2) return apply_to_pair(multiply_, values, values, values, count);
    apply_to_pair(power_, values, exponent_.data(), values, count);
  }

  Isa isa_;
  double order_;
  int64_t size_;  // of a real number
  kernels::NormKernels norm_;
  MapStep magnitudes_;
  ReduceRecipe extreme_;
  ReduceRecipe sum_;
  kernels::MapKernel multiply_;
  kernels::MapKernel power_;
  alignas(double) Real exponent_;
  alignas(double) Real inverse_;
};

// Sums plain squares, and scales only those leaves whose sums come out extreme.
class EuclideanNormReducer final : public PowerNormReducer {
 public:
  EuclideanNormReducer(Isa isa, DType takes, DType rounds_to)
      : PowerNormReducer(isa, takes, rounds_to, 2) {}

  size_t workspace_bytes(Sweep sweep, TileSize largest) const override {
    const int64_t width = sweep == Sweep::along ? largest.rows : largest.columns;
    return std::max<size_t>(PowerNormReducer::workspace_bytes(sweep, largest),
                            width * size_of(traits().takes));
  }

  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override {
    const RangeWatch watch;
    leaf.total_with(norm_kernels().squares, workspace);
    if (!norm_kernels().adopt(workspace, leaf.width(), !watch.tripped(), partial))
      PowerNormReducer::total(leaf, partial, workspace);
  }

  void combine(std::byte* partial, std::byte* later, int64_t width) const override {
    norm_kernels().merge_squares(partial, later, width);
  }
};

}  // namespace

Ref<Tensor> vector_norm(Context& context, const View& x, AxisList axes, double order,
                        uint32_t flags) {
  const ReducedShape reduced(x, axes, flags);
  if (std::isnan(order)) fail(TSR_INVALID_ARGUMENT, "order is NaN");
  if (order == -kInfinity) reduced.require_elements("smallest magnitude");
  const DType answer = component_of(inexact_for(x.dtype));
  Ref<Tensor> result = Tensor::empty(context.heap(), answer, reduced.shape());
  if (x.size() == 0) {
    fill_with(context, order < 0 ? kInfinity : 0, *result);
    return result;
  }
  const Isa isa = context.isa();
  const DType takes = computed_as(inexact_for(x.dtype));
  const auto run = [&](const Reducer& reducer) {
    reduce_elements(context, reducer, x, reduced.axes(), reduced.with_reduced_axes(*result));
  };
  if (order == 0) {
    run(CountReducer(isa, answer));
  } else if (order == 2) {
    run(EuclideanNormReducer(isa, takes, answer));
  } else if (order == 1 || std::isinf(order)) {
    const tsr_binary_op op = order == 1 ? TSR_ADD : order > 0 ? TSR_MAXIMUM : TSR_MINIMUM;
    const DType real = component_of(takes);
    const MapStep magnitudes = magnitudes_of(isa, takes);
    run(RecipeReducer(isa, {kernels::reduce_kernels(isa, op, real), real, answer, false},
                      &magnitudes));
  } else {
    run(PowerNormReducer(isa, takes, answer, order));
  }
  return result;
}

Ref<Tensor> matrix_norm(Context& context, const View& x, tsr_norm norm, uint32_t flags) {
  require_known_flags(flags, TSR_KEEP_DIMS);
  if (x.rank() < 2) fail(TSR_SHAPE_MISMATCH, "shape ", x.shape, " holds no matrices");
  if (norm != TSR_NORM_FROBENIUS && norm != TSR_NORM_ONE && norm != TSR_NORM_INFINITY)
    fail(TSR_INVALID_ARGUMENT, "unknown norm ", norm);

  constexpr std::array<int32_t, 2> kMatrixAxes{-2, -1};
  if (norm == TSR_NORM_FROBENIUS || x.size() == 0)
    return vector_norm(context, x, kMatrixAxes, 2, flags);
  const auto summed = std::span(kMatrixAxes).subspan(norm == TSR_NORM_ONE ? 0 : 1, 1);
  const Ref<Tensor> sums = vector_norm(context, x, summed, 1, TSR_KEEP_DIMS);
  return vector_norm(context, *sums, kMatrixAxes, kInfinity, flags);
}

}  // namespace tensor
