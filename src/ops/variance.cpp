#include "kernels/scalar/arithmetic.h"
#include "ops/reduce.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "iter/recipe_reducer.h"
#include "iter/reduction.h"
#include "iter/scaled_leaf.h"
#include "kernels/squares.h"
#include "ops/reduced_shape.h"

namespace tensor {
namespace {

using kernels::Moments;

// Powers of two for the values of a sum of squares that overflowed or underflowed. Either brings it
// well within range, for any count.
template <class Real>
constexpr int kShrinking = sizeof(Real) == sizeof(float) ? -96 : -600;
template <class Real>
constexpr int kGrowing = sizeof(Real) == sizeof(float) ? 80 : 600;

// A sum of squared deviations, of values that were multiplied by 2^exponent.
template <class Real>
struct Squares {
  Real sum;
  int exponent;

  int true_exponent() const { return std::ilogb(sum) - 2 * exponent; }
};

// What `finish` would give if exponents had no bounds until the last step.
template <class Real>
Real spread_of(std::span<const Squares<Real>> parts, Real divisor, bool takes_root) {
  constexpr int kNone = std::numeric_limits<int>::min();
  int root_exponent = kNone;
  for (const Squares<Real>& part : parts) {
    if (!std::isfinite(part.sum)) return std::numeric_limits<Real>::quiet_NaN();
    if (part.sum != 0) root_exponent = std::max(root_exponent, part.true_exponent() / 2);
  }
  if (root_exponent == kNone) return 0 / divisor;
  Real sum = 0;
  for (const Squares<Real>& part : parts)
    sum += static_cast<Real>(scalar::ldexp(part.sum, -2 * (part.exponent + root_exponent)));
  return static_cast<Real>(takes_root ? scalar::ldexp(std::sqrt(sum / divisor), root_exponent)
                                      : scalar::ldexp(sum / divisor, 2 * root_exponent));
}

// Float64 holds every integer up to twice this, so a leaf that starts below it either loses nothing
// or is too spread out for that to matter.
constexpr int64_t kLargeInteger = int64_t{1} << 52;

template <class Integer>
Integer* origins_in(std::byte* partial, int64_t width) {
  return reinterpret_cast<Integer*>(partial) + kernels::kVariancePlanes * width;
}

template <class Integer>
double distance(Integer x, Integer origin) {
  int64_t near = 0;
  if (!__builtin_sub_overflow(x, origin, &near)) return static_cast<double>(near);
  return static_cast<double>(x) - static_cast<double>(origin);
}

// Gives the later partial the origins of the first.
template <class Integer>
void align_origins(std::byte* partial, std::byte* later, int64_t width) {
  const Integer* wanted = origins_in<Integer>(partial, width);
  const Integer* present = origins_in<Integer>(later, width);
  if (std::equal(wanted, wanted + width, present)) return;
  const Moments<double> moments(later, width);
  for (int64_t i = 0; i < width; ++i) {
    // Knuth's two-sum, whose error joins the offset.
    const double shift = distance(present[i], wanted[i]);
    const double anchor = moments.anchors[i] + shift;
    const double taken = anchor - moments.anchors[i];
    moments.offsets[i] += (moments.anchors[i] - (anchor - taken)) + (shift - taken);
    moments.anchors[i] = anchor;
  }
}

// Each leaf is read twice while it is in cache, for its mean and then for the squared deviations
// from that. Merging two partials adds what the gap between their means contributes. Squares that
// leave the range are summed again from scaled values.
class VarianceReducer final : public Reducer {
 public:
  VarianceReducer(Isa isa, Spread kind, DType dtype, double divisor)
      : Reducer({.takes = computed_as(dtype),
                 .gives = component_of(computed_as(dtype)),
                 .rounds_to = component_of(dtype),
                 .partial_size = kernels::kVariancePlanes * size_of(computed_as(dtype)),
                 .mends = true}),
        sums_(kernels::reduce_kernels(isa, TSR_ADD, traits().takes)),
        kernels_(kernels::variance_kernels(isa, traits().takes)),
        root_(kind == Spread::variance ? nullptr
                                       : kernels::unary_kernels(isa, TSR_SQRT, traits().gives)[0]),
        divisor_(divisor) {}

  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override {
    if (leaf.factor != 1) return total_scaled(*this, leaf, partial, workspace);
    leaf.total_with(sums_, partial);
    leaf.total_with(kernels_.deviations, partial);
  }

  void combine(std::byte* partial, std::byte* later, int64_t width) const override {
    kernels_.merge(partial, later, width);
  }

  void finish(std::byte* partial, std::byte* answers, int64_t width) const override {
    kernels_.finish(partial, width, divisor_, answers);
    if (root_ != nullptr) root_(&answers, answers, width);
  }

  void mend(const std::byte* partial, std::byte* answers, int64_t width,
            const Retry& retry) const override {
    if (traits().gives == DType::float32) return mend_parts<float>(partial, answers, width, retry);
    mend_parts<double>(partial, answers, width, retry);
  }

 private:
  // Real and imaginary parts are mended apart, since one may overflow while the other underflows.
  template <class Real>
  void mend_parts(const std::byte* partial, std::byte* answers, int64_t width,
                  const Retry& retry) const {
    using Limits = std::numeric_limits<Real>;
    const int64_t each = is_complex(traits().takes) ? 2 : 1;
    const int64_t count = each * retry.results.size();
    const Moments<Real> plain(partial, each * width);
    const std::span<const Real> sums(plain.squares + each * retry.results.begin, count);
    // Above this, squares that underflowed were too small to count.
    const Real least = plain.counts[0] * (Limits::min() / Limits::epsilon());
    const auto is_small = [&](Real sum) { return sum < least; };
    const auto is_large = [](Real sum) { return !std::isfinite(sum); };

    std::array<Squares<Real>, 2 * Retry::kMostResults> parts;
    for (int64_t i = 0; i < count; ++i) parts[i] = {sums[i], 0};
    const auto redo = [&](const auto& is_doubtful, int exponent) {
      if (std::ranges::none_of(sums, is_doubtful)) return;
      const Real* scaled = Moments<Real>(retry.total(scalar::ldexp(1.0, exponent)), count).squares;
      for (int64_t i = 0; i < count; ++i) {
        // Small squares overflow when grown only if the values are large and all equal.
        if (is_doubtful(sums[i]) && std::isfinite(scaled[i])) parts[i] = {scaled[i], exponent};
      }
    };
    redo(is_large, kShrinking<Real>);
    redo(is_small, kGrowing<Real>);

    Real* spreads = reinterpret_cast<Real*>(answers) + retry.results.begin;
    for (int64_t i = 0; i < retry.results.size(); ++i) {
      const std::span<const Squares<Real>> own(parts.data() + each * i, each);
      const bool is_plain = own.front().exponent == 0 && own.back().exponent == 0;
      const Real variance = root_ != nullptr ? spreads[i] * spreads[i] : spreads[i];
      if (is_plain && std::isnormal(variance)) continue;
      spreads[i] = spread_of(own, static_cast<Real>(divisor_), root_ != nullptr);
    }
  }

  kernels::ReduceKernels sums_;
  kernels::VarianceKernels kernels_;
  kernels::MapKernel root_;
  double divisor_;
};

// For 64-bit integers, which float64 would round. A leaf of large ones is measured from its first.
class IntegerVarianceReducer final : public Reducer {
 public:
  // A partial is that of the distances as floats, and then the origins that they are measured from.
  IntegerVarianceReducer(Isa isa, Spread kind, DType dtype, double divisor)
      : Reducer({.takes = dtype,
                 .gives = DType::float64,
                 .rounds_to = DType::float64,
                 .partial_size = (kernels::kVariancePlanes + 1) * size_of(dtype),
                 .copies_leaves = true}),
        cast_(kernels::cast_kernel(isa, dtype, DType::float64), dtype, DType::float64),
        floats_(isa, kind, DType::float64, divisor) {}

  size_t workspace_bytes(Sweep /*sweep*/, TileSize largest) const override {
    return largest.rows * largest.columns * sizeof(double);
  }

  void total(const Leaf& leaf, std::byte* partial, std::byte* workspace) const override {
    if (traits().takes == DType::int64) {
      measure<int64_t>(leaf, partial, workspace);
    } else {
      measure<uint64_t>(leaf, partial, workspace);
    }
    Leaf distances = leaf;
    distances.values = packed_tile(workspace, leaf.size.columns, sizeof(double));
    floats_.total(distances, partial, nullptr);
  }

  void combine(std::byte* partial, std::byte* later, int64_t width) const override {
    if (traits().takes == DType::int64) {
      align_origins<int64_t>(partial, later, width);
    } else {
      align_origins<uint64_t>(partial, later, width);
    }
    floats_.combine(partial, later, width);
  }

  void finish(std::byte* partial, std::byte* answers, int64_t width) const override {
    floats_.finish(partial, answers, width);
  }

 private:
  template <class Integer>
  void measure(const Leaf& leaf, std::byte* partial, std::byte* distances) const {
    const auto row_of = [&](int64_t row) {
      return reinterpret_cast<Integer*>(leaf.values.at(row, 0));
    };
    const bool along = leaf.is_along();
    auto* origins = origins_in<Integer>(partial, leaf.width());
    bool any_large = false;
    for (int64_t i = 0; i < leaf.width(); ++i) {
      const Integer first = along ? row_of(i)[0] : row_of(0)[i];
      const bool is_large =
          std::cmp_greater(first, kLargeInteger) || std::cmp_less(first, -kLargeInteger);
      origins[i] = is_large ? first : 0;
      any_large |= is_large;
    }
    if (!any_large) return cast_.apply(leaf, distances, nullptr);
    auto* next = reinterpret_cast<double*>(distances);
    for (int64_t row = 0; row < leaf.size.rows; ++row) {
      const Integer* values = row_of(row);
      for (int64_t column = 0; column < leaf.size.columns; ++column)
        *next++ = distance(values[column], origins[along ? row : column]);
    }
  }

  MapStep cast_;
  VarianceReducer floats_;
};

}  // namespace

Ref<Tensor> spread(Context& context, Spread kind, const View& x, AxisList axes, double correction,
                   uint32_t flags) {
  const ReducedShape reduced(x, axes, flags);
  if (std::isnan(correction)) fail(TSR_INVALID_ARGUMENT, "correction is NaN");
  const DType dtype = inexact_for(x.dtype);
  const double divisor = std::max(static_cast<double>(reduced.count()) - correction, 0.0);
  Ref<Tensor> result = Tensor::empty(context.heap(), component_of(dtype), reduced.shape());
  const auto run = [&](const Reducer& reducer) {
    reduce_elements(context, reducer, x, reduced.axes(), reduced.with_reduced_axes(*result));
  };
  if (x.size() == 0) {
    fill_with(context, 0 / divisor, *result);
  } else if (x.dtype == DType::int64 || x.dtype == DType::uint64) {
    run(IntegerVarianceReducer(context.isa(), kind, x.dtype, divisor));
  } else {
    run(VarianceReducer(context.isa(), kind, dtype, divisor));
  }
  return result;
}

}  // namespace tensor
