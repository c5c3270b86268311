// Compressed rows times one column. It waits on scattered loads, so one version serves every
// instruction set.

#include <bit>
#include <type_traits>

#include "kernels/sparse/product.h"

namespace tensor::kernels {
namespace {

template <class Part>
const Part* at(const std::byte* start, int64_t bytes) {
  return reinterpret_cast<const Part*>(start + bytes);
}

// Two sums hide the latency of an addition. The odd term is masked, since a branch on it would be
// mispredicted in every other row.
template <class T>
void multiply_real(const RowsProduct& shared) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  const RowsProduct product = shared;
  const auto term = [&](size_t entry) {
    return at<T>(product.values, 0)[entry] *
           *at<T>(product.dense, product.columns[entry] * product.dense_step);
  };
  for (int64_t row = 0; row < product.rows; ++row) {
    size_t entry = product.offsets[row];
    const size_t end = product.offsets[row + 1];
    const Bits odd = (end - entry) % 2;
    T first = entry < end ? std::bit_cast<T>(std::bit_cast<Bits>(term(entry)) & (0 - odd)) : 0;
    T second = 0;
    for (entry += odd; entry < end; entry += 2) {
      first += term(entry);
      second += term(entry + 1);
    }
    *reinterpret_cast<T*>(product.result + row * product.result_step) = first + second;
  }
}

template <class Part>
void multiply_complex(const RowsProduct& shared) {
  const RowsProduct product = shared;
  for (int64_t row = 0; row < product.rows; ++row) {
    Part real = 0;
    Part imaginary = 0;
    for (size_t entry = product.offsets[row], end = product.offsets[row + 1]; entry < end;
         ++entry) {
      const Part* a = at<Part>(product.values, 0) + 2 * entry;
      const Part* b = at<Part>(product.dense, product.columns[entry] * product.dense_step);
      real += a[0] * b[0] - a[1] * b[1];
      imaginary += a[0] * b[1] + a[1] * b[0];
    }
    auto* result = reinterpret_cast<Part*>(product.result + row * product.result_step);
    result[0] = real;
    result[1] = imaginary;
  }
}

}  // namespace

PanelKernel column_kernel(DType dtype) {
  if (dtype == DType::float32) return multiply_real<float>;
  if (dtype == DType::float64) return multiply_real<double>;
  if (dtype == DType::complex64) return multiply_complex<float>;
  if (dtype == DType::complex128) return multiply_complex<double>;
  return size_of(dtype) == 4 ? multiply_real<uint32_t> : multiply_real<uint64_t>;
}

}  // namespace tensor::kernels
