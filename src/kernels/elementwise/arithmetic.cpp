#include "kernels/elementwise/families.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

struct Positive : Functor {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;
  template <class T>
  static constexpr bool kKeeps = true;
};

struct Square : Multiply {
  template <class T>
  static constexpr bool kAccepts = !kIsBool<T>;

  template <class S, class V>
  static HWY_INLINE V apply(S s, V x) {
    return Multiply::apply(s, x, x);
  }
};

}  // namespace

TENSOR_DEFINE_FAMILY(arithmetic_kernels, TENSOR_ARITHMETIC_OPS)

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(arithmetic_kernels)
#endif
