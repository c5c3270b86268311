#pragma once

#include <memory>
#include <string>

#include "../support.h"

namespace bench {

// Shared, so that each contender's call keeps its operands alive.
using Array = std::shared_ptr<tsr_tensor>;

template <class T>
T* elements(const Array& x) {
  return static_cast<T*>(tsr_data(x.get()));
}

inline tsr_dtype dtype_of(const Array& x) { return tsr_dtype_of(x.get()); }
inline int64_t size_of(const Array& x) { return tsr_size(x.get()); }
inline int64_t length(const Array& x, int axis) { return tsr_shape(x.get())[axis]; }

inline int64_t bytes_of(const Array& x) {
  return size_of(x) * static_cast<int64_t>(tsr_dtype_size(dtype_of(x)));
}

inline Shape shape_of(const Array& x) {
  return {tsr_shape(x.get()), tsr_shape(x.get()) + tsr_rank(x.get())};
}

inline std::string text(const Shape& shape) {
  std::string lengths;
  for (const int64_t each : shape) lengths += (lengths.empty() ? "" : ", ") + std::to_string(each);
  return "[" + lengths + "]";
}

inline Array transposed(const Array& x) {
  return make(tsr_permute, x.get(), TSR_ALL_AXES, nullptr);
}

// Values in [low, low + 2), the same on every run. Centred values do not hide a term that a sum
// has lost. Operands of one shape need different streams.
inline Array drawn(tsr_dtype dtype, const Shape& shape, uint64_t stream = 0, double low = -1) {
  Array x = empty(dtype, shape);
  const auto rng = make<tsr_rng>(tsr_rng_create, nullptr, 1, stream);
  check(tsr_fill_uniform(nullptr, rng.get(), low, low + 2, x.get()));
  return x;
}

// Bands of `count` diagonals, in which the one in row `main` outweighs the others together.
inline Array dominant_bands(tsr_dtype dtype, int64_t count, int64_t order, int64_t main) {
  Array bands = drawn(dtype, {count, order});
  const Tensor diagonal = make(tsr_select, bands.get(), 0, main);
  const auto weight = static_cast<double>(count + 1);
  check(tsr_binary_scalar_into(nullptr, TSR_ADD, diagonal.get(), TSR_FLOAT64, &weight, 0,
                               diagonal.get()));
  return bands;
}

inline Owned<tsr_context> context_with(int threads) {
  const tsr_context_options options{sizeof(options), threads};
  return make<tsr_context>(tsr_context_create, &options);
}

// Calls `visit` with a float or a double, to match the array.
template <class Visit>
auto with_real_type(const Array& x, const Visit& visit) {
  return dtype_of(x) == TSR_FLOAT32 ? visit(float{}) : visit(double{});
}

}  // namespace bench
