// The four basic operations on float16, widened and rounded in registers. Through the mover's
// buffers they would take four passes, for the same bits.

#include "kernels/elementwise/families.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/float16.cpp"
#include <hwy/foreach_target.h>

#include "kernels/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR
namespace {

using Floats = Simd<float>;
using Halves = hn::Rebind<hwy::float16_t, Floats::D>;

template <bool kSingle>
class Widened {
 public:
  HWY_INLINE explicit Widened(const std::byte* start)
      : start_(reinterpret_cast<const hwy::float16_t*>(start)),
        value_(Floats::broadcast(kSingle ? reinterpret_cast<const Float16*>(start)->widen() : 0)) {}

  HWY_INLINE Floats::Vector at(int64_t index) const {
    return kSingle ? value_ : hn::PromoteTo(Floats::d, hn::LoadU(Halves(), start_ + index));
  }

 private:
  const hwy::float16_t* start_;
  Floats::Vector value_;
};

template <class Op, unsigned kSingles>
void widened(const std::byte* const* inputs, std::byte* result, int64_t count) {
  constexpr int64_t kLanes = Floats::kLanes;
  if (count < kLanes) {
    return map_short(widened<Op, kSingles>, {2, kSingles, sizeof(Float16), sizeof(Float16), kLanes},
                     inputs, result, count);
  }
  const Widened<is_single(kSingles, 0)> a(inputs[0]);
  const Widened<is_single(kSingles, 1)> b(inputs[1]);
  const auto answers = [&](int64_t i) HWY_ATTR {
    return hn::DemoteTo(Halves(), Op::apply(Floats(), a.at(i), b.at(i)));
  };
  auto* to = reinterpret_cast<hwy::float16_t*>(result);
  // The last vector overlaps the one before, so it is computed first: an input may be the result.
  const int64_t last = count - kLanes;
  const auto last_answers = answers(last);
#pragma GCC unroll 2
  for (int64_t i = 0; i < last; i += kLanes) hn::StoreU(answers(i), Halves(), to + i);
  hn::StoreU(last_answers, Halves(), to + last);
}

template <class Op>
constexpr MapKernels kWidened{widened<Op, 0b00>, widened<Op, 0b01>, widened<Op, 0b10>};

}  // namespace

MapKernels find_float16(tsr_binary_op op) {
  if (op == TSR_ADD) return kWidened<Add>;
  if (op == TSR_SUBTRACT) return kWidened<Subtract>;
  if (op == TSR_MULTIPLY) return kWidened<Multiply>;
  return op == TSR_DIVIDE ? kWidened<Divide> : MapKernels{};
}
#else
MapKernels find_float16(tsr_binary_op /*op*/) { return {}; }
#endif

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

MapKernels float16_arithmetic(Isa isa, tsr_binary_op op) {
  return TENSOR_DISPATCH(isa, find_float16)(op);
}

}  // namespace tensor::kernels
#endif
