// Compressed rows times one column. It waits on scattered loads, so one version serves every
// instruction set.

#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kernels/sparse/product.h"

namespace tensor::kernels {
namespace {

template <class Part>
const Part* at(const std::byte* start, int64_t bytes) {
  return reinterpret_cast<const Part*>(start + bytes);
}

// Two sums in one vector hide the latency of an addition. The odd term is masked, since a branch on
// it would be mispredicted in every other row.
template <class T, bool kIsPacked>
void multiply_float_rows(const RowsProduct& shared) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  using Pair [[gnu::vector_size(2 * sizeof(T))]] = T;
  using Mask [[gnu::vector_size(2 * sizeof(T))]] = Bits;
  static constexpr std::array<Bits, 4> kKept{0, 0, ~Bits{0}, 0};
  const RowsProduct product = shared;
  const T* values = at<T>(product.values, 0);
  const int64_t step = kIsPacked ? int64_t{sizeof(T)} : product.dense_step;
  const auto opposite = [&](size_t entry) {
    return *at<T>(product.dense, product.columns[entry] * step);
  };
  size_t end = product.offsets[0];
  for (int64_t row = 0; row < product.rows; ++row) {
    size_t entry = std::exchange(end, product.offsets[row + 1]);
    Pair sums{};
    if (entry < end) {
      const size_t odd = (end - entry) % 2;
      Mask kept;
      std::memcpy(&kept, &kKept[2 * odd], sizeof(kept));
      const T first = values[entry] * opposite(entry);
      sums = reinterpret_cast<Pair>(reinterpret_cast<Mask>(Pair{first, first}) & kept);
      entry += odd;
    }
    for (; entry < end; entry += 2) {
      Pair two;
      std::memcpy(&two, values + entry, sizeof(two));
      sums += two * Pair{opposite(entry), opposite(entry + 1)};
    }
    *reinterpret_cast<T*>(product.result + row * product.result_step) = sums[0] + sums[1];
  }
}

template <class T>
void multiply_floats(const RowsProduct& product) {
  if (product.dense_step == sizeof(T)) return multiply_float_rows<T, true>(product);
  multiply_float_rows<T, false>(product);
}

template <class T>
void multiply_integers(const RowsProduct& shared) {
  const RowsProduct product = shared;
  const auto term = [&](size_t entry) {
    return at<T>(product.values, 0)[entry] *
           *at<T>(product.dense, product.columns[entry] * product.dense_step);
  };
  for (int64_t row = 0; row < product.rows; ++row) {
    size_t entry = product.offsets[row];
    const size_t end = product.offsets[row + 1];
    const T odd = (end - entry) % 2;
    T sum = entry < end ? term(entry) & (0 - odd) : 0;
    for (entry += odd; entry < end; entry += 2) sum += term(entry) + term(entry + 1);
    *reinterpret_cast<T*>(product.result + row * product.result_step) = sum;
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
  if (dtype == DType::float32) return multiply_floats<float>;
  if (dtype == DType::float64) return multiply_floats<double>;
  if (dtype == DType::complex64) return multiply_complex<float>;
  if (dtype == DType::complex128) return multiply_complex<double>;
  return size_of(dtype) == 4 ? multiply_integers<uint32_t> : multiply_integers<uint64_t>;
}

}  // namespace tensor::kernels
