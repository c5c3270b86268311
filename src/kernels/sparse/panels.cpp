#include "kernels/sparse/product.h"
#include "kernels/targets.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse/panels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tensor::kernels::HWY_NAMESPACE {
namespace {

template <class T>
constexpr size_t kParts = kIsComplex<T> ? 2 : 1;

template <class Part>
constexpr size_t kFullLanes = hn::MaxLanes(hn::ScalableTag<Part>());

// Keeps a row's sums in `Vectors` vectors of `Lanes`. The last ends where the row does, and may
// overlap the one before. A complex row is read as real numbers and has a sum for each part of the
// values; they are put together only at its end.
template <class T, size_t Lanes, size_t Vectors>
void multiply_panel(const RowsProduct& shared) {
  using Part = ComponentOf<T>;
  const hn::CappedTag<Part, Lanes> d;
  const RowsProduct product = shared;
  const auto* values = reinterpret_cast<const Part*>(product.values);
  const size_t width = product.width * kParts<T>;
  const auto start_of = [&](size_t v) { return v + 1 < Vectors ? v * Lanes : width - Lanes; };

  for (int64_t row = 0; row < product.rows; ++row) {
    hn::Vec<decltype(d)> sums[kParts<T>][Vectors];
    for (auto& of_part : sums) {
      for (auto& sum : of_part) sum = hn::Zero(d);
    }
    for (size_t entry = product.offsets[row], end = product.offsets[row + 1]; entry < end;
         ++entry) {
      const std::byte* ahead =
          product.dense + product.columns[entry + kColumnsAhead] * product.dense_step;
      for (size_t line = 0; line < Vectors * Lanes * sizeof(Part); line += 64) {
        __builtin_prefetch(ahead + line);
      }
      const auto* terms = reinterpret_cast<const Part*>(product.dense + product.columns[entry] *
                                                                            product.dense_step);
      for (size_t part = 0; part < kParts<T>; ++part) {
        const auto factor = hn::Set(d, values[entry * kParts<T> + part]);
        for (size_t v = 0; v < Vectors; ++v) {
          sums[part][v] = sums[part][v] + factor * hn::LoadU(d, terms + start_of(v));
        }
      }
    }
    auto* result = reinterpret_cast<Part*>(product.result + row * product.result_step);
    for (size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[0][v], d, result + start_of(v));
    if constexpr (kIsComplex<T>) {
      std::array<Part, Vectors * Lanes> turned;
      for (size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[1][v], d, turned.data() + start_of(v));
      for (size_t i = 0; i + 1 < HWY_MIN(width, Vectors * Lanes); i += 2) {
        result[i] -= turned[i + 1];
        result[i + 1] += turned[i];
      }
    }
  }
}

// The widest vectors that are no wider than `parts`.
template <class T, size_t Lanes>
PanelKernel find_panel_of(size_t parts) {
  if constexpr (Lanes > 2) {
    if (parts < Lanes) return find_panel_of<T, Lanes / 2>(parts);
  }
  if constexpr (Lanes == kFullLanes<ComponentOf<T>>) {
    static_assert(kPanelVectors == 4);
    if (parts > 3 * Lanes) return multiply_panel<T, Lanes, 4>;
    if (parts > 2 * Lanes) return multiply_panel<T, Lanes, 3>;
  }
  if constexpr (Lanes >= kParts<T>) {
    if (parts <= Lanes) return multiply_panel<T, Lanes, 1>;
  }
  return multiply_panel<T, Lanes, 2>;
}

template <class T>
PanelKernel find_panel_for(int64_t width) {
  return find_panel_of<T, kFullLanes<ComponentOf<T>>>(width * kParts<T>);
}

// Integers wrap, so both signs share a kernel.
PanelKernel find_panel(DType dtype, int64_t width) {
  if (dtype == DType::float32) return find_panel_for<float>(width);
  if (dtype == DType::float64) return find_panel_for<double>(width);
  if (dtype == DType::complex64) return find_panel_for<std::complex<float>>(width);
  if (dtype == DType::complex128) return find_panel_for<std::complex<double>>(width);
  return size_of(dtype) == 4 ? find_panel_for<uint32_t>(width) : find_panel_for<uint64_t>(width);
}

int64_t find_panel_width(DType dtype) {
  const int64_t lanes = size_of(component_of(dtype)) == 4 ? kFullLanes<float> : kFullLanes<double>;
  return kPanelVectors * lanes / (is_complex(dtype) ? 2 : 1);
}

}  // namespace
}  // namespace tensor::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensor::kernels {

int64_t panel_width(Isa isa, DType dtype) { return TENSOR_DISPATCH(isa, find_panel_width)(dtype); }

PanelKernel panel_kernel(Isa isa, DType dtype, int64_t width) {
  return width == 1 ? column_kernel(dtype) : TENSOR_DISPATCH(isa, find_panel)(dtype, width);
}

}  // namespace tensor::kernels
#endif
