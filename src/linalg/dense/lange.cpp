#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "kernels/linalg/dense_small.h"
#include "kernels/scalar/arithmetic.h"
#include "linalg/dense/dense_factor.h"
#include "linalg/systems.h"

namespace tensor::linalg {
namespace {

// Shorter complex rows are quicker an element at a time than through a kernel.
constexpr int64_t kShortestKernelRow = 8;

template <class T>
double magnitude(const T& value) {
  if constexpr (kIsComplex<T>) {
    const std::complex<double> wide = value;
    const double square = wide.real() * wide.real() + wide.imag() * wide.imag();
    return std::isnormal(square) ? std::sqrt(square) : scalar::abs(wide);
  } else {
    return std::abs(value);
  }
}

// Adds each magnitude to its own sum, and returns their total.
template <class T>
double add_magnitudes(const T* __restrict values, int64_t count, double* __restrict sums) {
  constexpr int kSums = kernels::kNormSums<T>;
  std::array<double, kSums> totals{};
  const auto add = [&](int64_t i, double& total) {
    const double size = magnitude(values[i]);
    sums[i] += size;
    total += size;
  };
  int64_t i = 0;
  for (; i + kSums <= count; i += kSums) {
#pragma omp simd
    for (int lane = 0; lane < kSums; ++lane) add(i + lane, totals[lane]);
  }
  for (; i < count; ++i) add(i, totals[0]);
  return std::accumulate(totals.begin(), totals.end(), 0.0);
}

template <class T>
double one_norm(const Context& context, const Tile& matrix, int64_t order, DenseKind kind,
                double* sums) {
  std::fill_n(sums, order, 0);
  for (int64_t i = 0; i < order; ++i) {
    if (i % kCheckedRows == kCheckedRows - 1) context.checkpoint();
    const T* row = reinterpret_cast<const T*>(matrix.at(i, 0));
    const int64_t first = kind == DenseKind::cholesky_of_upper ? i + 1 : 0;
    const int64_t count = (kind == DenseKind::cholesky_of_lower ? i : order) - first;
    double across = 0;
    if (kIsComplex<T> && count >= kShortestKernelRow) {
      const std::byte* values = matrix.at(i, first);
      kernels::unary_kernels(context.isa(), TSR_ABS, dtype_of<T>())[0](
          &values, reinterpret_cast<std::byte*>(sums + order), count);
      across = add_magnitudes(reinterpret_cast<ComponentOf<T>*>(sums + order), count, sums + first);
    } else {
      across = add_magnitudes(row + first, count, sums + first);
    }
    if (kind != DenseKind::lu) sums[i] += across + std::abs(std::real(row[i]));
  }
  double norm = 0;
  for (int64_t j = 0; j < order; ++j) {
    if (sums[j] > norm || std::isnan(sums[j])) norm = sums[j];
  }
  return norm;
}

}  // namespace

double lange(const Context& context, DType dtype, const Tile& matrix, int64_t order, DenseKind kind,
             double* sums) {
  double norm = 0;
  visit_computed(dtype,
                 [&]<class T>(T) { norm = one_norm<T>(context, matrix, order, kind, sums); });
  return norm;
}

}  // namespace tensor::linalg
