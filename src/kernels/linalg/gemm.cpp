#include "kernels/linalg/gemm.h"

#include <algorithm>
#include <cstring>

#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/linalg/gemm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/linalg/gemv-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE::linalg {
namespace {

template <class S>
HWY_INLINE void write(typename S::Vector sum, typename S::Element* to, Update update) {
  if (update == Update::add) sum = plus(S::load(to), sum);
  if (update == Update::subtract) sum = minus(S::load(to), sum);
  S::store(sum, to);
}

// Strips hold real numbers: complex ones take two lanes each, or on one lane two vectors.
template <class T>
struct Strip {
  using Part = ComponentOf<T>;
  static constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  static constexpr bool kSplit = kParts > Simd<Part>::kLanes;
  static constexpr int64_t kLanes = kSplit ? 1 : Simd<Part>::kLanes / kParts;
  static constexpr int64_t kColumns = kSplit ? 1 : kMostStripVectors * kLanes;
};

template <class T, int64_t kWidth>
HWY_INLINE void pack_row(const T* HWY_RESTRICT from, T* HWY_RESTRICT to) {
  using S = Simd<ComponentOf<T>>;
  using Part = typename S::Lane;
  for (size_t at = 0; at < kWidth * Strip<T>::kParts; at += S::kLanes) {
    S::store(S::load(reinterpret_cast<const Part*>(from) + at), reinterpret_cast<Part*>(to) + at);
  }
  if constexpr (kIsComplex<T>) {
    for (int64_t i = 0; i < kWidth; ++i) to[kWidth + i] = {-from[i].imag(), from[i].real()};
  }
}

template <class T>
void pack_strips(const Tile& right, const GemmShape& shape, std::byte* strips,
                 int64_t strip_bytes) {
  constexpr int64_t kWidth = Strip<T>::kColumns;
  const int64_t whole = shape.columns / kWidth;
  const int64_t rest = shape.columns % kWidth;
  const int64_t padded = round_up(rest, Strip<T>::kLanes);
  T* last = reinterpret_cast<T*>(strips + whole * strip_bytes);
  if (padded > rest) std::fill_n(last, shape.depth * Strip<T>::kParts * padded, T());
  for (int64_t k = 0; k < shape.depth; ++k) {
    const T* from = row_of<T>(right, k);
    const int64_t row = k * Strip<T>::kParts;
    for (int64_t strip = 0; strip < whole; ++strip, from += kWidth) {
      pack_row<T, kWidth>(from, reinterpret_cast<T*>(strips + strip * strip_bytes) + row * kWidth);
    }
    T* to = last + row * padded;
    int64_t i = 0;
    if constexpr (!kIsComplex<T>) {
      for (; i + Strip<T>::kLanes <= rest; i += Strip<T>::kLanes) {
        pack_row<T, Strip<T>::kLanes>(from + i, to + i);
      }
    }
    // The fixed bound keeps this from becoming a call to memcpy.
    for (; i < kWidth && i < rest; ++i) {
      to[i] = from[i];
      if constexpr (kIsComplex<T>) to[padded + i] = {-from[i].imag(), from[i].real()};
    }
  }
}

// Rows past the last repeat it, and are never stored.
template <class T, int Vectors>
HWY_NOINLINE void multiply_strip(const GemmTile& given, int64_t depth) {
  using S = Simd<T>;
  using Row = StripRow<T, Vectors>;
  const GemmTile product = given;
  const int64_t last = product.shape.rows - 1;
  const T* right = row_of<T>(product.right, 0);
  for (int64_t row = 0; row <= last; row += kTileRows) {
    Row sums[kTileRows];
    const T* left[kTileRows];
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      left[r] = row_of<T>(product.left, std::min(row + r, last));
      for (auto& sum : sums[r].part) sum = hn::Zero(S::d);
      const T* result = row_of<T>(product.result, std::min(row + r, last));
      Row::prefetch(result);
      __builtin_prefetch(result + Row::kColumns - 1);
    }
#pragma GCC unroll 2
    for (int64_t k = 0; k < depth; ++k) {
      const Row terms = Row::load(right + k * Row::kColumns);
#pragma GCC unroll 4
      for (int r = 0; r < kTileRows; ++r) {
        const auto factor = S::broadcast(left[r][k]);
        for (int v = 0; v < Vectors; ++v) {
          sums[r].part[v] = plus_product(sums[r].part[v], factor, terms.part[v]);
        }
      }
    }
#pragma GCC unroll 4
    for (int r = 0; r < kTileRows; ++r) {
      if (row + r > last) break;
#pragma GCC unroll 3
      for (int v = 0; v < Vectors; ++v) {
        write<S>(sums[r].part[v], row_of<T>(product.result, row + r) + v * S::kLanes,
                 product.update);
      }
    }
  }
}

template <class T, int Vectors>
void strip(const GemmTile& product) {
  multiply_strip<ComponentOf<T>, Strip<T>::kSplit ? 2 : Vectors>(
      product, product.shape.depth * Strip<T>::kParts);
}

template <class T>
void dot(const GemmTile& given) {
  const GemmTile product = given;
  for_each_dot<T>(product,
                  [&](auto total, T* to) HWY_ATTR { write<Single<T>>(total, to, product.update); });
}

// One row of a product no deeper than kMostTerms, from `column` on and as far as whole vectors go.
template <class S, bool kFull, class T = typename S::Element>
HWY_NOINLINE int64_t combine(const GemmTile& given, int64_t column) {
  const GemmTile product = given;
  const int64_t terms = kFull ? kMostTerms<T> : product.shape.depth;
  typename S::Vector factors[kMostTerms<T>];
  for (int64_t t = 0; t < terms; ++t) factors[t] = S::broadcast(*element_of<T>(product.left, 0, t));
  constexpr int64_t kLanes = S::kLanes;
  for (; column + kLanes <= product.shape.columns; column += kLanes) {
    auto sum = S::broadcast(T());
    for (int64_t t = 0; t < terms; ++t) {
      sum = plus_product(sum, factors[t], S::load(row_of<T>(product.right, t) + column));
    }
    write<S>(sum, row_of<T>(product.result, 0) + column, product.update);
  }
  return column;
}

template <class T>
void axpy(const GemmTile& product) {
  GemmTile part = product;
  for (int64_t row = 0; row < product.shape.rows; ++row) {
    part.result.start = product.result.at(row, 0);
    part.update = product.update;
    for (int64_t k = 0; k < product.shape.depth; k += kMostTerms<T>) {
      part.left.start = product.left.at(row, k);
      part.right.start = product.right.at(k, 0);
      part.shape.depth = std::min<int64_t>(kMostTerms<T>, product.shape.depth - k);
      const int64_t done = part.shape.depth == kMostTerms<T> ? combine<Stream<T>, true>(part, 0)
                                                             : combine<Stream<T>, false>(part, 0);
      if (Stream<T>::kLanes > 1 && done < part.shape.columns) combine<Single<T>, false>(part, done);
      if (part.update == Update::assign) part.update = Update::add;
    }
  }
}

// Enough sums in flight to hide their latency.
constexpr int kInterleavedVectors = 4;

template <class T>
void interleaved(const GemmTile& given) {
  using Run = StripRow<T, kInterleavedVectors, Stream<T>>;
  const GemmTile product = given;
  for (int64_t row = 0; row < product.shape.rows; ++row) {
    for (int64_t column = 0; column < product.shape.columns; ++column) {
      Run sum;
      for (auto& part : sum.part) part = Stream<T>::broadcast(T());
      for (int64_t k = 0; k < product.shape.depth; ++k) {
        const Run left = Run::load(element_of<T>(product.left, row, k));
        const Run right = Run::load(element_of<T>(product.right, k, column));
        for (int v = 0; v < kInterleavedVectors; ++v) {
          sum.part[v] = plus_product(sum.part[v], left.part[v], right.part[v]);
        }
      }
      sum.store(element_of<T>(product.result, row, column));
    }
  }
}

template <class T>
struct Find {
  static constexpr GemmKernels kKernels{.pack = pack_strips<T>,
                                        .strips = {strip<T, 1>, strip<T, 2>, strip<T, 3>},
                                        .strip = {Strip<T>::kLanes, Strip<T>::kColumns},
                                        .dot = dot<T>,
                                        .axpy = axpy<T>,
                                        .interleaved = interleaved<T>,
                                        .interleave = kInterleavedVectors * Stream<T>::kLanes};
};

}  // namespace

// Signed integers wrap to the same bits as unsigned ones.
const GemmKernels& find_gemm(DType dtype) {
  if (is_inexact(dtype)) return kernels_of<Find>(dtype);
  return size_of(dtype) == sizeof(uint32_t) ? Find<uint32_t>::kKernels : Find<uint64_t>::kKernels;
}

}  // namespace tensor::kernels::HWY_NAMESPACE::linalg
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

const GemmKernels& gemm_kernels(Isa isa, DType dtype) {
  return TENSOR_DISPATCH(isa, linalg::find_gemm)(dtype);
}

}  // namespace tensor::kernels
#endif
