#include "kernels/sort/members.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sort/members.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

// Plain loops, which the compiler vectorises for narrow elements.
template <class T>
void test_members(const std::byte* bytes, int64_t count, const std::byte* set_bytes,
                  int64_t members, uint8_t* HWY_RESTRICT found) {
  const auto* elements = reinterpret_cast<const T*>(bytes);
  std::memset(found, 0, count);
  for (const T member : std::span(reinterpret_cast<const T*>(set_bytes), members)) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) found[i] |= elements[i] == member ? 1 : 0;
  }
}

template <class T>
constexpr MemberTest kTest{test_members<T>, std::max<int64_t>(8 / sizeof(T), 1)};

#else

// The elements and their masks stay in registers while the members go by.
constexpr size_t kVectors = 4;

template <class V>
HWY_INLINE auto equal(V a, V b) {
  return a == b;
}

template <class V>
HWY_INLINE auto equal(Complex<V> a, Complex<V> b) {
  return hn::And(a.re == b.re, a.im == b.im);
}

// A byte of 0 or 1 for each lane of each mask.
template <class D>
HWY_INLINE void store_answers(D d, const std::array<hn::Mask<D>, kVectors>& masks, uint8_t* found) {
  constexpr size_t kLanes = hn::MaxLanes(d);
  if constexpr (sizeof(hn::TFromD<D>) >= kVectors) {
    uint64_t all = 0;
    for (size_t i = 0; i < kVectors; ++i) {
      uint64_t bits = 0;
      hn::StoreMaskBits(d, masks[i], reinterpret_cast<uint8_t*>(&bits));
      all |= bits << i * kLanes;
    }
    const hn::CappedTag<uint8_t, kVectors * kLanes> bytes;
    const auto is_member = hn::LoadMaskBits(bytes, reinterpret_cast<const uint8_t*>(&all));
    hn::StoreU(hn::IfThenElseZero(is_member, hn::Set(bytes, 1)), bytes, found);
  } else {
    const hn::RebindToUnsigned<D> wide;
    const hn::Rebind<uint8_t, D> bytes;
    for (size_t i = 0; i < kVectors; ++i) {
      const auto ones = hn::IfThenElseZero(hn::RebindMask(wide, masks[i]), hn::Set(wide, 1));
      if constexpr (sizeof(hn::TFromD<D>) == 1) {
        hn::StoreU(ones, bytes, found + i * kLanes);
      } else {
        hn::StoreU(hn::TruncateTo(bytes, ones), bytes, found + i * kLanes);
      }
    }
  }
}

template <class T>
HWY_INLINE void test_block(const T* elements, const T* set, int64_t members, uint8_t* found) {
  using S = Simd<T>;
  std::array<typename S::Vector, kVectors> x;
  std::array<hn::Mask<typename S::D>, kVectors> is_member;
  for (size_t i = 0; i < kVectors; ++i) {
    x[i] = S::load(elements + i * S::kLanes);
    is_member[i] = hn::FirstN(S::d, 0);
  }
  for (const T* member = set; member < set + members; ++member) {
    const auto value = S::broadcast(*member);
    for (size_t i = 0; i < kVectors; ++i) is_member[i] = hn::Or(is_member[i], equal(x[i], value));
  }
  store_answers(S::d, is_member, found);
}

template <class T>
void test_members(const std::byte* bytes, int64_t count, const std::byte* set_bytes,
                  int64_t members, uint8_t* found) {
  constexpr int64_t kBlock = kVectors * Simd<T>::kLanes;
  const auto* elements = reinterpret_cast<const T*>(bytes);
  const auto* set = reinterpret_cast<const T*>(set_bytes);
  int64_t first = 0;
  for (; first + kBlock <= count; first += kBlock) {
    test_block(elements + first, set, members, found + first);
  }
  if (first == count) return;
  std::array<T, kBlock> padded{};
  std::array<uint8_t, kBlock> answers;
  std::copy(elements + first, elements + count, padded.data());
  test_block(padded.data(), set, members, answers.data());
  std::memcpy(found + first, answers.data(), count - first);
}

template <class T>
constexpr MemberTest kTest{test_members<T>, Simd<T>::kLanes};

#endif

}  // namespace

MemberTest find_member_test(DType dtype) {
  if (dtype == DType::float32) return kTest<float>;
  if (dtype == DType::float64) return kTest<double>;
  if (dtype == DType::complex64) return kTest<std::complex<float>>;
  if (dtype == DType::complex128) return kTest<std::complex<double>>;
  if (size_of(dtype) <= 2) return size_of(dtype) == 1 ? kTest<uint8_t> : kTest<uint16_t>;
  return size_of(dtype) == 4 ? kTest<uint32_t> : kTest<uint64_t>;
}

}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

MemberTest member_test(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, find_member_test)(dtype);
}

}  // namespace tensor::kernels
#endif
