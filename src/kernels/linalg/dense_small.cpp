#include "kernels/linalg/dense_small.h"

#include <array>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/dense_small.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/dense_tiny-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class T, int64_t kLd>
constexpr SmallDenseKernels kPadded{getrf_padded<T, kLd>, potrf_padded<T, kLd>, getrs_padded<T>};

template <class T, int kOrder>
constexpr SmallDenseKernels kTiny{getrf_tiny<T, kOrder>, potrf_tiny<T, kOrder>,
                                  getrs_tiny<T, kOrder>};

// A triangle stays in registers at orders where a square does not.
template <class T, int kOrder>
constexpr SmallDenseKernels kTinyTriangle{getrf_padded<T, small_ld(kOrder)>, potrf_tiny<T, kOrder>,
                                          getrs_padded<T>};

template <class T>
const SmallDenseKernels& kernels_for(int64_t order) {
  static constexpr std::array kByOrder{kTiny<T, 1>, kTiny<T, 2>,         kTiny<T, 3>,
                                       kTiny<T, 4>, kTinyTriangle<T, 5>, kTinyTriangle<T, 6>};
  if (order <= std::ssize(kByOrder)) return kByOrder[order - 1];
  const int64_t ld = small_ld(order);
  return ld == 8 ? kPadded<T, 8> : ld == 16 ? kPadded<T, 16> : kPadded<T, kLargestSmallOrder>;
}

}  // namespace

const SmallDenseKernels& find_small_dense(DType dtype, int64_t order) {
  return dtype == DType::float32 ? kernels_for<float>(order) : kernels_for<double>(order);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const SmallDenseKernels& small_dense_kernels(Isa isa, DType dtype, int64_t order) {
  return TENSOR_DISPATCH(isa, linalg::find_small_dense)(dtype, order);
}

}  // namespace tensor::kernels
#endif
