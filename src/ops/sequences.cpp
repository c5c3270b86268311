#include "ops/sequences.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/error.h"
#include "core/convert.h"
#include "kernels/map.h"

namespace tensor {
namespace {

constexpr int64_t kChunk = 512;
constexpr double kNanosecondsPerValue = 0.3;

template <class T>
void store(Isa isa, const T* values, int64_t count, const View& result, int64_t first) {
  const auto* source = reinterpret_cast<const std::byte*>(values);
  kernels::cast_kernel(isa, dtype_of<T>(), result.dtype)(
      &source, result.data + first * result.element_size(), count);
}

// fill(first, count, values) writes a chunk of T, which is then cast.
template <class T, class Fill>
Ref<Tensor> in_chunks(Context& context, DType dtype, int64_t length, const Fill& fill) {
  Ref<Tensor> result = Tensor::empty(context.heap(), dtype, std::array{length});
  const Split split = context.split(length, static_cast<double>(length) * kNanosecondsPerValue);
  context.parallel_for(split, [&](Range part, int /*worker*/) {
    const Fill local = fill;  // no store can then be taken to change it
    const bool casts = dtype != dtype_of<T>();
    std::array<T, kChunk> buffer;
    for (int64_t first = part.begin; first < part.end; first += kChunk) {
      const auto count = static_cast<int32_t>(std::min(kChunk, part.end - first));
      local(first, count, casts ? buffer.data() : result->as<T>() + first);
      if (casts) store(context.isa(), buffer.data(), count, *result, first);
    }
  });
  return result;
}

// Element i is value(i), with i as a double.
template <class Value>
Ref<Tensor> generate(Context& context, DType dtype, int64_t length, const Value& value) {
  using T = decltype(value(0.0));
  return in_chunks<T>(context, dtype, length, [value](int64_t first, int32_t count, T* values) {
#pragma omp simd
    for (int32_t i = 0; i < count; ++i) values[i] = value(static_cast<double>(first) + i);
  });
}

// The arithmetic wraps, because a distance may not fit in an int64 even though every value does.
Ref<Tensor> count_from(Context& context, DType dtype, int64_t length, uint64_t start,
                       uint64_t step) {
  return in_chunks<int64_t>(context, dtype, length,
                            [=](int64_t first, int32_t count, int64_t* values) {
                              uint64_t next = start + static_cast<uint64_t>(first) * step;
#pragma omp simd linear(next : step)  // NOLINT(readability-redundant-parentheses)
                              for (int32_t i = 0; i < count; ++i) {
                                values[i] = static_cast<int64_t>(next);
                                next += step;
                              }
                            });
}

void require_finite(double value, const char* name) {
  if (!std::isfinite(value)) fail(TSR_INVALID_ARGUMENT, name, " is ", value, "; it must be finite");
}

// `value` is a whole number.
template <class Number>
void require_fits(Number value, DType dtype) {
  const bool fits = visit(dtype, [&]<class T>(T) {
    if constexpr (std::is_same_v<T, Bool>) {
      return value == 0 || value == 1;
    } else if constexpr (!std::is_integral_v<T>) {
      return std::isfinite(convert<double>(convert<T>(value)));
    } else if constexpr (std::is_integral_v<Number>) {
      return std::in_range<T>(value);
    } else {
      return value >= static_cast<Number>(std::numeric_limits<T>::min()) &&
             value < std::ldexp(1.0, std::numeric_limits<T>::digits);
    }
  });
  if (!fits) fail(TSR_OUT_OF_RANGE, "the value ", value, " does not fit in ", dtype);
}

template <class Number>
[[noreturn]] void refuse_length(Number start, Number stop, Number step) {
  fail(TSR_LIMIT_EXCEEDED, "from ", start, " to ", stop, " in steps of ", step,
       " is 2^63 values or more");
}

int64_t arange_length(double start, double stop, double step) {
  if (step > 0 ? stop <= start : stop >= start) return 0;
  const double scale = std::isinf(stop - start) ? 2 : 1;
  const double length = std::ceil((stop / scale - start / scale) / step * scale);
  if (length >= 0x1p63) refuse_length(start, stop, step);
  return std::max<int64_t>(static_cast<int64_t>(length), 1);
}

// As NumPy does, this steps by the gap between the first two values once they are rounded.
template <class Real>
Ref<Tensor> arange_of_floats(Context& context, DType dtype, double start, double step,
                             int64_t length) {
  const auto rounded = [&](double value) {
    return visit(dtype, [&]<class T>(T) { return convert<Real>(convert<T>(value)); });
  };
  const Real first = rounded(start);
  const Real gap = rounded(start + step) - first;
  // Halves stand in where the distance from the first value to the last overflows.
  const Real scale = std::isinf(static_cast<Real>(length - 1) * gap) ? 2 : 1;
  Ref<Tensor> result =
      generate(context, dtype, length, [scale, first = first / scale, gap = gap / scale](double i) {
        return (first + static_cast<Real>(i) * gap) * scale;
      });
  store(context.isa(), std::array{start, start + step}.data(), std::min<int64_t>(length, 2),
        *result, 0);
  return result;
}

// Past 2^53 only integers can count in small steps, or tell whether the last value fits.
Ref<Tensor> arange_of_wholes(Context& context, DType dtype, double start, double step,
                             int64_t length) {
  const auto first = static_cast<__int128_t>(start);
  const auto gap = static_cast<__int128_t>(std::clamp(step, -0x1p64, 0x1p64));
  const __int128_t last = first + (length - 1) * gap;
  if (last < INT64_MIN || last > UINT64_MAX) {
    fail(TSR_OUT_OF_RANGE, "the last of ", length, " values from ", start, " in steps of ", step,
         " does not fit in ", dtype);
  }
  if (last < 0) {
    require_fits(static_cast<int64_t>(last), dtype);
  } else {
    require_fits(static_cast<uint64_t>(last), dtype);
  }
  return count_from(context, dtype, length, static_cast<uint64_t>(first),
                    static_cast<uint64_t>(gap));
}

}  // namespace

Ref<Tensor> arange(Context& context, DType dtype, double start, double stop, double step) {
  require_finite(start, "start");
  require_finite(stop, "stop");
  require_finite(step, "step");
  if (step == 0) fail(TSR_INVALID_ARGUMENT, "step is 0");
  const int64_t length = arange_length(start, stop, step);
  if (component_of(computed_as(dtype)) == DType::float32)
    return arange_of_floats<float>(context, dtype, start, step, length);
  if (is_inexact(dtype)) return arange_of_floats<double>(context, dtype, start, step, length);

  if (length == 0) return Tensor::empty(context.heap(), dtype, std::array{length});
  const auto value = [=](double i) { return std::trunc(start + i * step); };
  require_fits(value(0), dtype);
  if (std::trunc(start) == start && std::trunc(step) == step)
    return arange_of_wholes(context, dtype, start, step, length);
  require_fits(value(static_cast<double>(length - 1)), dtype);
  return generate(context, dtype, length, value);
}

Ref<Tensor> arange_integers(Context& context, DType dtype, int64_t start, int64_t stop,
                            int64_t step) {
  if (step == 0) fail(TSR_INVALID_ARGUMENT, "step is 0");
  const auto first = static_cast<uint64_t>(start);
  const auto gap = static_cast<uint64_t>(step);
  uint64_t length = 0;
  if (step > 0 && start < stop) length = ceil_divide(static_cast<uint64_t>(stop) - first, gap);
  if (step < 0 && start > stop) length = ceil_divide(first - static_cast<uint64_t>(stop), 0 - gap);
  if (!std::in_range<int64_t>(length)) refuse_length(start, stop, step);
  if (length > 0) {
    require_fits(start, dtype);
    require_fits(static_cast<int64_t>(first + (length - 1) * gap), dtype);
  }
  return count_from(context, dtype, static_cast<int64_t>(length), first, gap);
}

Ref<Tensor> linspace(Context& context, DType dtype, double start, double stop, int64_t count,
                     uint32_t flags) {
  require_known_flags(flags, TSR_LINSPACE_NO_ENDPOINT);
  require_finite(start, "start");
  require_finite(stop, "stop");
  if (count < 0) fail(TSR_INVALID_ARGUMENT, "count is ", count, "; it must not be negative");
  const bool ends_at_stop = (flags & TSR_LINSPACE_NO_ENDPOINT) == 0 && count > 1;
  const auto steps = static_cast<double>(ends_at_stop ? count - 1 : std::max<int64_t>(count, 1));

  // Halves stand in for ends whose distance overflows, and fractions for a step that underflows.
  const double scale = std::isinf(stop - start) ? 2 : 1;
  const double distance = stop / scale - start / scale;
  const double step = distance / steps;
  const bool floors = is_integer(dtype);
  const auto value = [=](double i) {
    const double exact = ((step == 0 ? i / steps * distance : i * step) + start / scale) * scale;
    return floors ? std::floor(exact) : exact;
  };
  const double last = floors ? std::floor(stop) : stop;
  if (floors && count > 0) {
    require_fits(value(0), dtype);
    require_fits(ends_at_stop ? last : value(static_cast<double>(count - 1)), dtype);
  }
  Ref<Tensor> result =
      floors || step == 0 || scale != 1
          ? generate(context, dtype, count, value)
          : generate(context, dtype, count, [=](double i) { return i * step + start; });
  if (ends_at_stop) store(context.isa(), &last, 1, *result, count - 1);
  return result;
}

}  // namespace tensor
