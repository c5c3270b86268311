#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "kernels/elementwise/families.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/comparison.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/table-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

// The operators & and | stand for && and ||, which would branch.
struct Predicate : Functor {
  template <class T>
  static constexpr Looping kLooping = Looping::compiled;
};

// Integers have a constant answer, and all but the result's bytes can be ignored.
template <class Test>
struct Classifier : Predicate {
  static constexpr bool kIgnoresSign = true;

  template <class T>
  static HWY_INLINE uint8_t element(T x) {
    if constexpr (kIsComplex<T>) {
      return Test::of_parts(element(x.real()), element(x.imag()));
    } else if constexpr (kIsInexact<T>) {
      return Test::of_size(std::abs(x), std::numeric_limits<T>::infinity());
    } else {
      return Test::of_size(0, 1);
    }
  }
};

struct IsFinite : Classifier<IsFinite> {
  static HWY_INLINE bool of_size(auto size, auto infinity) { return size < infinity; }
  static HWY_INLINE uint8_t of_parts(uint8_t re, uint8_t im) { return re & im; }
};

struct IsInf : Classifier<IsInf> {
  static HWY_INLINE bool of_size(auto size, auto infinity) { return size == infinity; }
  static HWY_INLINE uint8_t of_parts(uint8_t re, uint8_t im) { return re | im; }
};

struct IsNan : Classifier<IsNan> {
  static HWY_INLINE bool of_size(auto size, auto infinity) { return !(size <= infinity); }
  static HWY_INLINE uint8_t of_parts(uint8_t re, uint8_t im) { return re | im; }
};

struct SignBit : Predicate {
  template <class T>
  static constexpr bool kAccepts = !kIsComplex<T>;

  template <class T>
  static HWY_INLINE uint8_t element(T x) {
    if constexpr (std::is_signed_v<T>) return std::bit_cast<hwy::MakeSigned<T>>(x) < 0;
    return 0;
  }
};

struct Equal : Predicate {
  static constexpr bool kIgnoresSign = true;
  static constexpr bool kCommutes = true;

  template <class A, class B>
  static HWY_INLINE uint8_t element(A a, B b) {
    if constexpr (kIsComplex<A>) {
      return element(a.real(), b.real()) & element(a.imag(), b.imag());
    } else if constexpr (kIsBool<A>) {
      return (a.byte == 0) == (b.byte == 0);
    } else if constexpr (std::is_same_v<A, B>) {
      return a == b;
    } else {
      return std::cmp_equal(a, b);
    }
  }
};

struct NotEqual : Equal {
  template <class A, class B>
  static HWY_INLINE uint8_t element(A a, B b) {
    return Equal::element(a, b) ^ 1U;
  }
};

// Complex numbers go by real part and then by imaginary part, and NaN in either makes it false.
template <bool kOrEqual>
struct Precedes : Predicate {
  template <class A, class B>
  static HWY_INLINE uint8_t element(A a, B b) {
    if constexpr (kIsComplex<A>) {
      const uint8_t ordered = (IsNan::element(a.imag()) | IsNan::element(b.imag())) ^ 1U;
      return (Precedes<false>::element(a.real(), b.real()) & ordered) |
             (Equal::element(a.real(), b.real()) & element(a.imag(), b.imag()));
    } else if constexpr (kIsBool<A>) {
      return element<uint8_t, uint8_t>(a.byte != 0, b.byte != 0);
    } else if constexpr (std::is_same_v<A, B>) {
      return kOrEqual ? a <= b : a < b;
    } else {
      return kOrEqual ? std::cmp_less_equal(a, b) : std::cmp_less(a, b);
    }
  }
};

using Less = Precedes<false>;
using LessEqual = Precedes<true>;
using Greater = Mirrored<Less>;
using GreaterEqual = Mirrored<LessEqual>;

template <class Op, int kInputs>
FewKernels mixed_kernels_for(DType first) {
  if constexpr (kInputs == 2) {
    constexpr std::array kTable{binary_kernels_for<Op, int64_t, uint64_t>(),
                                binary_kernels_for<Op, uint64_t, int64_t>()};
    return kTable[first == DType::int64 ? 0 : 1];
  }
  return {};
}

}  // namespace

TENSOR_DEFINE_FAMILY(comparison_kernels, TENSOR_COMPARISON_OPS)

FewKernels find_mixed_comparison(tsr_binary_op op, DType first) {
#define TENSOR_MIXED(code, name, Op, inputs, typing, cost) \
  if (op == (code)) return mixed_kernels_for<Op, inputs>(first);
  TENSOR_COMPARISON_OPS(TENSOR_MIXED)
#undef TENSOR_MIXED
  return {};
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TENSOR_EXPORT_FAMILY(comparison_kernels)

namespace tensor::kernels {

MapKernels mixed_comparison_kernels(Isa isa, tsr_binary_op op, DType first) {
  const FewKernels found = TENSOR_DISPATCH(isa, find_mixed_comparison)(op, first);
  return {found[0], found[1], found[2]};
}

}  // namespace tensor::kernels
#endif
