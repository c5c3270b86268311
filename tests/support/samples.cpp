#include "support/samples.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>

namespace test {

std::vector<tsr_dtype> all_dtypes() {
  std::vector<tsr_dtype> dtypes(TSR_COMPLEX128);
  std::iota(dtypes.begin(), dtypes.end(), tsr_dtype{TSR_BOOL});
  return dtypes;
}

// Lemire's method.
int64_t Samples::integer(int64_t low, int64_t high) {
  const uint64_t choices = static_cast<uint64_t>(high) - low + 1;
  if (choices == 0) return static_cast<int64_t>(engine_() + low);
  for (;;) {
    const __uint128_t product = __uint128_t{engine_()} * choices;
    if (static_cast<uint64_t>(product) >= -choices % choices) {
      return static_cast<int64_t>(static_cast<uint64_t>(product >> 64) + low);
    }
  }
}

double Samples::real(double low, double high) {
  return std::min(static_cast<double>(engine_()) * 0x1p-64, 1 - 0x1p-53) * (high - low) + low;
}

// Fisher and Yates's, with two places from each draw.
void Samples::shuffle(Shape& items) {
  int64_t next = 1;
  if (!items.empty() && items.size() % 2 == 0) std::swap(items[next++], items[integer(0, 1)]);
  for (; next < count(items); next += 2) {
    const int64_t places = integer(0, (next + 1) * (next + 2) - 1);
    std::swap(items[next], items[places / (next + 2)]);
    std::swap(items[next + 1], items[places % (next + 2)]);
  }
}

Shape Samples::shape(int64_t most_elements) {
  Shape lengths(integer(0, 5));
  for (int64_t& length : lengths) {
    const int64_t longest = std::min(most_elements, pick<int64_t>({1, 4, 4, 20, 70, 300, 9000}));
    length = integer(1, longest);
    most_elements /= length;
    if (one_in(100)) length = 0;
  }
  shuffle(lengths);
  return lengths;
}

Shape Samples::broadcastable_to(const Shape& shape) {
  Shape lengths(shape.begin() + (one_in(3) ? integer(0, count(shape)) : 0), shape.end());
  for (int64_t& length : lengths) length = one_in(4) ? 1 : length;
  return lengths;
}

Tensor Samples::values(tsr_dtype dtype, const Shape& shape) { return fill(dtype, shape, false); }

Tensor Samples::awkward_values(tsr_dtype dtype, const Shape& shape) {
  return fill(dtype, shape, true);
}

Tensor Samples::fill(tsr_dtype dtype, const Shape& shape, bool awkward) {
  Tensor x = zeros(dtype, shape);
  tensor::visit(static_cast<tensor::DType>(dtype), [&]<class T>(T) {
    using Part = tensor::ComponentOf<T>;
    using Real = std::conditional_t<std::is_same_v<Part, double>, double, float>;
    using Limits = std::numeric_limits<Real>;
    const std::vector<Real> edges{0,
                                  1,
                                  65504,
                                  0x1p-24,
                                  Limits::denorm_min(),
                                  Limits::min(),
                                  Limits::max(),
                                  Limits::infinity(),
                                  Limits::quiet_NaN()};
    const auto draw = [&] {
      if (awkward && one_in(4)) return one_in(2) ? pick(edges) : -pick(edges);
      return static_cast<Real>(real(-4, 4));
    };
    auto* parts = static_cast<Part*>(tsr_data(x));
    std::generate_n(parts, tsr_size(x) * (tensor::kIsComplex<T> ? 2 : 1), [&]() -> Part {
      if constexpr (std::is_same_v<T, tensor::Bool>) {
        return {static_cast<uint8_t>(one_in(2) ? 0 : integer(1, 255))};
      } else if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(one_in(4) ? integer(-3, 3) : static_cast<int64_t>(engine_()));
      } else if constexpr (tensor::kIsHalf<T>) {
        return T::from(draw());
      } else {
        return draw();
      }
    });
  });
  return x;
}

Tensor Samples::scattered(const tsr_tensor* x) {
  const Shape shape = shape_of(x);
  Shape order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (one_in(2)) shuffle(order);

  Shape strides(shape.size());
  int64_t step = one_in(5) ? integer(2, 3) : 1;
  int64_t first = 0;
  int64_t extent = 1;
  for (const int64_t axis : order) {
    const int64_t reach = std::max<int64_t>(shape[axis] - 1, 0) * step;
    strides[axis] = one_in(6) ? -step : step;
    first += strides[axis] < 0 ? reach : 0;
    extent += reach;
    step += reach + (one_in(5) ? integer(1, 3) : 0);
  }

  const size_t width = tsr_dtype_size(tsr_dtype_of(x));
  void* memory = std::calloc(extent, width);
  Tensor spread =
      make(tsr_wrap, nullptr, tsr_dtype_of(x), count(shape), shape.data(), strides.data(), memory,
           extent * width, first * width, 0U, static_cast<tsr_deleter>(std::free), memory);
  for (int64_t i = 0, size = tsr_size(x); i < size; ++i) {
    std::memcpy(address_of(spread, i), address_of(x, i), width);
  }
  return spread;
}

}  // namespace test
