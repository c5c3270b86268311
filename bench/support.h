#pragma once

#include <tensor.h>

#include <cstdint>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

using Shape = std::vector<int64_t>;

struct Release {
  void operator()(tsr_tensor* x) const { tsr_release(x); }
  void operator()(tsr_sparse* x) const { tsr_sparse_release(x); }
  void operator()(tsr_factor* x) const { tsr_factor_release(x); }
  void operator()(tsr_program* x) const { tsr_program_release(x); }
  void operator()(tsr_rng* x) const { tsr_rng_release(x); }
  void operator()(tsr_context* x) const { tsr_context_release(x); }
};

template <class Handle>
using Owned = std::unique_ptr<Handle, Release>;
using Tensor = Owned<tsr_tensor>;

inline void check(tsr_error* error) {
  if (error == nullptr) return;
  const std::string message = tsr_error_message(error);
  tsr_error_release(error);
  throw std::runtime_error(message);
}

// Calls a function whose last parameter is `out`, and owns the result.
template <class Handle = tsr_tensor, class Function, class... Arguments>
Owned<Handle> make(Function function, Arguments... arguments) {
  Handle* out = nullptr;
  check(function(arguments..., &out));
  return Owned<Handle>(out);
}

template <class T>
inline constexpr tsr_dtype kFloatDType = sizeof(T) == 4 ? TSR_FLOAT32 : TSR_FLOAT64;

inline Tensor empty(tsr_dtype dtype, const Shape& shape) {
  return make(tsr_empty, nullptr, dtype, static_cast<int32_t>(shape.size()), shape.data());
}

template <class T>
T* elements(const Tensor& x) {
  return static_cast<T*>(tsr_data(x.get()));
}

// Values in [0, 1), the same on every run.
template <class T>
Tensor uniform(const Shape& shape) {
  Tensor x = empty(kFloatDType<T>, shape);
  std::minstd_rand engine(static_cast<unsigned>(tsr_size(x.get())) + 1);
  std::uniform_real_distribution<T> draw;
  for (int64_t i = 0, size = tsr_size(x.get()); i < size; ++i) elements<T>(x)[i] = draw(engine);
  return x;
}

}  // namespace bench
