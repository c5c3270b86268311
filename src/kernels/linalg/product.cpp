#include "kernels/linalg/product.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/product.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Rows past the last repeat it, and are never stored.
template <class T, int Vectors>
HWY_INLINE void subtract_tile(const StripProduct& product, int64_t row) {
  using Row = StripRow<T, Vectors>;
  const int64_t last = product.rows - 1;
  Row sums[kTileRows];
  const T* left[kTileRows];
#pragma GCC unroll 4
  for (int r = 0; r < kTileRows; ++r) {
    left[r] = row_of<T>(product.left, std::min(row + r, last));
    sums[r] = Row::load(row_of<T>(product.result, std::min(row + r, last)));
    Row::prefetch(row_of<T>(product.result, std::min(row + r + kTileRows, last)));
  }
  const T* right = reinterpret_cast<const T*>(product.right);
  for (int64_t k = 0; k < product.depth; ++k) {
    const Row terms = Row::load(right + k * Row::kColumns);
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) sums[r].subtract(left[r][k], terms);
  }
#pragma GCC unroll 4
  for (int r = 0; r < kTileRows; ++r) {
    if (row + r <= last) sums[r].store(row_of<T>(product.result, row + r));
  }
}

template <class T, int Vectors>
void subtract_strip(const StripProduct& given) {
  const StripProduct product = given;
  for (int64_t row = 0; row < product.rows; row += kTileRows) {
    subtract_tile<T, Vectors>(product, row);
  }
}

template <class T>
struct Find {
  static constexpr ProductKernels kKernels{
      .subtract = {subtract_strip<T, 1>, subtract_strip<T, std::min(2, kWidestStrip<T>)>,
                   subtract_strip<T, kWidestStrip<T>>},
      .strip = strip_shape<T>()};
};

}  // namespace

const ProductKernels& find_product(DType dtype) { return kernels_of<Find>(dtype); }

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const ProductKernels& product_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_product)(dtype);
}

}  // namespace tensor::kernels
#endif
