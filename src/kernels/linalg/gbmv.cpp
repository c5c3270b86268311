#include "kernels/linalg/gbmv.h"

#include <algorithm>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/gbmv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/pivoting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

// Four chains of additions.
template <class T>
constexpr int kBlockVectors = kIsComplex<T> ? 2 : 4;

template <class T>
using Block = StripRow<T, kBlockVectors<T>>;

template <class V>
HWY_INLINE V add_term(V sum, V a, V b) {
  return hn::MulAdd(a, b, sum);
}

template <class V>
HWY_INLINE Complex<V> add_term(Complex<V> sum, Complex<V> a, Complex<V> b) {
  return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, sum.re)),
          hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, sum.im))};
}

template <class T, bool Across>
void multiply(const PackedDiagonals& given, const std::byte* x_bytes, int64_t x_step,
              std::byte* y_bytes) {
  using S = Simd<T>;
  const PackedDiagonals diagonals = given;
  const int64_t rows = Across ? diagonals.places : 1;
  const int64_t width = Across ? x_step : diagonals.places;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t place = 0; place < width; place += Block<T>::kColumns) {
      const T* factors = reinterpret_cast<const T*>(diagonals.elements) + (Across ? row : place);
      const T* x = reinterpret_cast<const T*>(x_bytes) + row * width + place;
      Block<T> sums;
      for (auto& sum : sums.part) sum = S::broadcast(T(0));
      for (int64_t d = 0; d < diagonals.count; ++d, factors += diagonals.ld, x += x_step) {
        for (int v = 0; v < kBlockVectors<T>; ++v) {
          const auto factor = Across ? S::broadcast(*factors) : S::load(factors + v * S::kLanes);
          sums.part[v] = add_term(sums.part[v], factor, S::load(x + v * S::kLanes));
        }
      }
      sums.store(reinterpret_cast<T*>(y_bytes) + row * width + place);
    }
  }
}

void multiply_integers(const PackedDiagonals& given, const std::byte* x_bytes, int64_t x_step,
                       std::byte* y_bytes) {
  const PackedDiagonals diagonals = given;
  const auto* factors = reinterpret_cast<const uint64_t*>(diagonals.elements);
  const auto* x = reinterpret_cast<const uint64_t*>(x_bytes);
  auto* y = reinterpret_cast<uint64_t*>(y_bytes);
  std::fill_n(y, diagonals.places, 0);
  for (int64_t d = 0; d < diagonals.count; ++d, factors += diagonals.ld, x += x_step) {
    for (int64_t place = 0; place < diagonals.places; ++place)
      y[place] += factors[place] * x[place];
  }
}

template <class T>
void raise_to_sums(const PackedDiagonals& given, std::byte* bytes) {
  using S = Simd<T>;
  using Sums = StripRow<LaneOf<T>, kBlockVectors<T>>;
  const PackedDiagonals diagonals = given;
  Sums largest = Sums::load(reinterpret_cast<const LaneOf<T>*>(bytes));
  for (int64_t place = 0; place < diagonals.places; place += Sums::kColumns) {
    const T* values = reinterpret_cast<const T*>(diagonals.elements) + place;
    Sums sums = Sums::nothing();
    for (int64_t d = 0; d < diagonals.count; ++d, values += diagonals.ld) {
      for (int v = 0; v < kBlockVectors<T>; ++v) {
        sums.part[v] = hn::Add(sums.part[v], modulus(S::load(values + v * S::kLanes)));
      }
    }
    for (int v = 0; v < kBlockVectors<T>; ++v) {
      const auto raises = hn::Or(hn::Gt(sums.part[v], largest.part[v]), hn::IsNaN(sums.part[v]));
      largest.part[v] = choose(raises, sums.part[v], largest.part[v]);
    }
  }
  largest.store(reinterpret_cast<LaneOf<T>*>(bytes));
}

template <class T>
struct Find {
  static constexpr GbmvKernels kKernels{.along = multiply<T, false>,
                                        .across = multiply<T, true>,
                                        .raise_to_sums = raise_to_sums<T>,
                                        .block = Block<T>::kColumns};
};

constexpr GbmvKernels kIntegerKernels{.along = multiply_integers, .block = 1};

}  // namespace

const GbmvKernels& find_gbmv(DType dtype) {
  return dtype == DType::int64 ? kIntegerKernels : kernels_of<Find>(dtype);
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const GbmvKernels& gbmv_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_gbmv)(dtype);
}

}  // namespace tensor::kernels
#endif
