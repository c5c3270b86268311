// Standard normal values, which each vector's root of its covariance then mixes where they lie.

#include <algorithm>
#include <cmath>

#include "iter/batch.h"
#include "iter/transfer.h"
#include "kernels/random/mix.h"
#include "random/covariance_root.h"
#include "random/fills.h"
#include "random/parameters.h"

namespace tensor {
namespace {

void check_shapes(const View& mean, const View& covariance, const View& result) {
  if (is_complex(mean.dtype) || is_complex(covariance.dtype))
    fail(TSR_UNSUPPORTED_DTYPE, "mean is ", mean.dtype, " and covariance is ", covariance.dtype,
         "; both must be real");
  if (result.rank() < 1 || covariance.rank() < 2 || !broadcasts_to(mean.shape, result.shape) ||
      !same_extents(covariance.shape.last(2), Dims(2, result.shape.back())) ||
      !broadcasts_to(batch_axes(covariance, 2).shape, batch_axes(result, 1).shape)) {
    fail(TSR_SHAPE_MISMATCH, "for result ", result.shape, ", which is [..., D], mean ", mean.shape,
         " must broadcast to [..., D] and covariance ", covariance.shape, " to [..., D, D]");
  }
}

// The largest sum of magnitudes among the rows of `length` of a row-major x, or NaN.
template <class T>
double widest_row(const Context& context, const View& x, int64_t length) {
  double widest = 0;
  for (int64_t first = 0, size = x.size(); first < size; first += length) {
    double sum = 0;
    for (int64_t k = 0; k < length; ++k) sum += std::abs(x.as<T>()[first + k]);
    if (std::isnan(sum)) return sum;
    widest = std::max(widest, sum);
    if (first / length % 1024 == 0) context.checkpoint();
  }
  return widest;
}

// A block of vectors has a run for each of their elements.
template <class T>
void mix_block(const Context& context, const T* root, int64_t order, const T* normals, T* mixed) {
  constexpr int64_t kMixed = kernels::kMixed<T>;
  const kernels::MixKernel<T> mix = kernels::mix_kernel<T>(context.isa());
  for (int64_t i = 0; i < order; ++i, root += order) {
    int64_t terms = order;
    while (terms > 0 && root[terms - 1] == 0) --terms;
    mix(normals, kMixed, root, terms, mixed + i * kMixed);
    if (i % 256 == 255) context.checkpoint();
  }
}

template <class T>
void fill(Context& context, Rng& rng, const View& mean, const View& covariance, Tensor& result) {
  constexpr int64_t kMixed = kernels::kMixed<T>;
  constexpr int64_t kSize = sizeof(T);
  const int64_t order = result.shape.back();
  const View distinct = batch_axes(covariance, 2);
  Layout matrices = stored_part(distinct);
  for (size_t axis = distinct.rank(); axis < covariance.rank(); ++axis)
    matrices.add_axis(order, covariance.strides[axis]);

  const double rooting =
      static_cast<double>(View(matrices).size()) * static_cast<double>(order + 100);
  const double drawing = static_cast<double>(result.size()) * 20;
  const double mixing = static_cast<double>(result.size()) * static_cast<double>(order + 20);
  Phases phases(context, rooting + drawing + mixing + 1);
  phases.next(rooting);
  const Temporary wide_roots(context.heap(), DType::float64, matrices.shape);
  find_roots(context, matrices, wide_roots.view());
  phases.next(0);
  const Temporary own_roots(context, wide_roots.view(), result.dtype);
  const Temporary own_means(context, stored_part(mean), result.dtype);
  const View roots = own_roots.view();
  const View means = own_means.view();
  const double reach = widest_row<T>(context, means, 1) +
                       kernels::kNormalReach<T> * widest_row<T>(context, roots, order);
  if (std::isnan(reach)) fail(TSR_INVALID_ARGUMENT, "mean holds NaN");
  if (reach > std::numeric_limits<T>::max())
    fail(TSR_OUT_OF_RANGE, "this mean and covariance would overflow ", result.dtype);
  if (result.size() == 0) return;

  const Layout all_means = broadcast_layout(means, result.shape);
  const View vectors = batch_axes(result, 1);
  const View centres = batch_axes(all_means, 1);
  const View factors = batch_axes(roots, 2);
  Batch batch(vectors.shape, vectors, centres, factors);
  batch.interleave(kMixed);
  const BatchDriver driver(context, batch,
                           {mixing / 8, static_cast<size_t>(2 * order * kMixed * kSize)});

  Reservation positions(rng, result.size());
  Rng reserved(rng.seed(), rng.stream());
  reserved.seek(positions.start());
  phases.next(drawing);
  fill_normal(context, reserved, 0, 1, result);

  phases.next(mixing);
  const Copier copy(context.isa(), kSize);
  driver.run([&](const BatchItem& item, const Team& team) {
    T* normals = reinterpret_cast<T*>(team.scratch);
    T* mixed = normals + order * kMixed;
    const auto runs = [&](T* start) {
      return Tile{reinterpret_cast<std::byte*>(start), kMixed * kSize, kSize};
    };
    const Tile stored{item.start(vectors), result.strides.back() * kSize, item.step(vectors)};
    std::fill_n(normals, 2 * order * kMixed, 0);
    copy(stored, runs(normals), order, item.count());
    if (item.step(factors) == 0) {
      mix_block(context, reinterpret_cast<const T*>(item.start(factors)), order, normals, mixed);
    } else {
      for (int64_t lane = 0; lane < item.count(); ++lane) {
        const T* root = reinterpret_cast<const T*>(item.start(factors) + lane * item.step(factors));
        for (int64_t i = 0; i < order; ++i) {
          for (int64_t k = 0; k < order; ++k)
            mixed[i * kMixed + lane] += root[i * order + k] * normals[k * kMixed + lane];
        }
        context.checkpoint();
      }
    }
    copy({item.start(centres), all_means.strides.back() * kSize, item.step(centres)}, runs(normals),
         order, item.count());
    for (int64_t i = 0; i < order * kMixed; ++i) mixed[i] += normals[i];
    copy(runs(mixed), stored, order, item.count());
  });
  positions.keep();
}

}  // namespace

void fill_multivariate_normal(Context& context, Rng& rng, const View& mean, const View& covariance,
                              Tensor& result) {
  check_shapes(mean, covariance, result);
  result.require_writable();
  with_float_type(result.dtype,
                  [&]<class T>(T) { fill<T>(context, rng, mean, covariance, result); });
}

}  // namespace tensor
