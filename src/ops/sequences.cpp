#include "kernels/scalar/arithmetic.h"
#include "ops/creation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "core/convert.h"
#include "kernels/map.h"
#include "kernels/progression.h"

namespace tensor {
namespace {

using kernels::Progression;

constexpr int64_t kChunk = 512;
constexpr double kNanosecondsPerValue = 0.3;

// Below this, float64 has digits to spare for the fraction of a value that is to be an integer.
constexpr double kModerate = 0x1p40;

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

// The arithmetic wraps, because a distance may not fit in T even though every value does.
template <class T>
Ref<Tensor> count_in(Context& context, DType dtype, int64_t length, uint64_t start, uint64_t step) {
  using Bits = std::make_unsigned_t<T>;
  return in_chunks<T>(context, dtype, length, [=](int64_t first, int32_t count, T* values) {
    auto next = static_cast<Bits>(start + static_cast<uint64_t>(first) * step);
    const auto stride = static_cast<Bits>(step);
#pragma omp simd linear(next : stride)  // NOLINT(readability-redundant-parentheses)
    for (int32_t i = 0; i < count; ++i) {
      values[i] = static_cast<T>(next);
      next += stride;
    }
  });
}

Ref<Tensor> count_from(Context& context, DType dtype, int64_t length, uint64_t start,
                       uint64_t step) {
  const bool is_narrow = is_integer(dtype) && size_of(dtype) <= size_of(DType::int32);
  return (is_narrow ? count_in<int32_t> : count_in<int64_t>)(context, dtype, length, start, step);
}

bool is_whole(double value) { return std::trunc(value) == value; }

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
             value < scalar::ldexp(1.0, std::numeric_limits<T>::digits);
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

// Whether the last of several values is `stop` but for the rounding of the arguments, as 1 + 3 *
// 0.1 is 1.3, and would come out as no less. The test means nothing if steps too are lost in
// rounding.
bool ends_on_stop(DType dtype, double start, double stop, double step, double last) {
  constexpr double kNoise = 4 * std::numeric_limits<double>::epsilon();
  constexpr double kClearMargin = 256;
  const double noise = kNoise * std::max(std::abs(start), std::abs(stop));
  if (std::abs(stop - last) > noise || std::abs(step) < kClearMargin * noise) return false;
  const auto rounded = [&](double value) {
    if (!is_inexact(dtype)) return value;
    return visit(dtype, [&]<class T>(T) { return convert<double>(convert<T>(value)); });
  };
  return step > 0 ? rounded(last) >= rounded(stop) : rounded(last) <= rounded(stop);
}

Ref<Tensor> arange_of_floats(Context& context, DType dtype, Progression progression,
                             int64_t length) {
  const bool is_exact =
      is_whole(progression.start) && is_whole(progression.step) &&
      std::abs(progression.start) + static_cast<double>(length) * std::abs(progression.step) <
          0x1p53;
  const kernels::ProgressionKernel kernel =
      kernels::progression_kernel(context.isa(), is_exact ? DType::float64 : dtype);
  Ref<Tensor> result =
      in_chunks<double>(context, dtype, length, [=](int64_t first, int32_t count, double* values) {
        kernel(progression, first, count, values);
      });
  // Adding 0 steps would lose the sign of -0.
  store(context.isa(), &progression.start, std::min<int64_t>(length, 1), *result, 0);
  return result;
}

// Term i with its fraction cut off, exactly. Beyond 2^65 no dtype cares which it is.
__int128_t whole_part(Progression progression, int64_t i) {
  const double nearest = progression.nearest(static_cast<double>(i));
  const auto whole = static_cast<__int128_t>(std::clamp(nearest, -0x1p65, 0x1p65));
  if (static_cast<double>(whole) != nearest) return whole;
  const double error = progression.error(static_cast<double>(i));
  return whole + static_cast<int64_t>(nearest > 0 ? std::floor(error) : std::ceil(error));
}

void require_last_fits(__int128_t last, DType dtype, Progression progression, int64_t length) {
  if (last < INT64_MIN || last > UINT64_MAX) {
    fail(TSR_OUT_OF_RANGE, "the last of ", length, " values from ", progression.start,
         " in steps of ", progression.step, " does not fit in ", dtype);
  }
  if (last < 0) {
    require_fits(static_cast<int64_t>(last), dtype);
  } else {
    require_fits(static_cast<uint64_t>(last), dtype);
  }
}

Ref<Tensor> arange_of_large_integers(Context& context, DType dtype, Progression progression,
                                     int64_t length) {
  require_last_fits(whole_part(progression, length - 1), dtype, progression, length);
  return in_chunks<int64_t>(
      context, dtype, length, [=](int64_t first, int32_t count, int64_t* values) {
        for (int32_t i = 0; i < count; ++i)
          values[i] = static_cast<int64_t>(whole_part(progression, first + i));
      });
}

// Past 2^53 only integers can count in small steps, or tell whether the last value fits.
Ref<Tensor> arange_of_wholes(Context& context, DType dtype, double start, double step,
                             int64_t length) {
  const auto first = static_cast<__int128_t>(start);
  const auto gap = static_cast<__int128_t>(std::clamp(step, -0x1p64, 0x1p64));
  require_last_fits(first + (length - 1) * gap, dtype, {start, step}, length);
  return count_from(context, dtype, length, static_cast<uint64_t>(first),
                    static_cast<uint64_t>(gap));
}

// Element i is start + i * (stop - start) / steps, rounded down exactly. Both ends are whole.
Ref<Tensor> linspace_of_wholes(Context& context, DType dtype, double start, double stop,
                               int64_t count, int64_t steps) {
  const auto origin = static_cast<__int128_t>(start);
  const __int128_t distance = static_cast<__int128_t>(stop) - origin;
  const __int128_t rest = (distance % steps + steps) % steps;
  const __int128_t gap = (distance - rest) / steps;
  const auto value = [=](int64_t i) { return origin + i * gap + i * rest / steps; };
  require_last_fits(value(count - 1), dtype, {start, (stop - start) / static_cast<double>(steps)},
                    count);
  return in_chunks<int64_t>(context, dtype, count,
                            [=](int64_t first, int32_t length, int64_t* values) {
                              auto next = static_cast<uint64_t>(value(first));
                              auto carried = static_cast<int64_t>(first * rest % steps);
                              for (int32_t i = 0; i < length; ++i) {
                                values[i] = static_cast<int64_t>(next);
                                carried += static_cast<int64_t>(rest);
                                next += static_cast<uint64_t>(gap) + (carried >= steps ? 1 : 0);
                                carried -= carried >= steps ? steps : 0;
                              }
                            });
}

}  // namespace

Ref<Tensor> arange(Context& context, DType dtype, double start, double stop, double step) {
  require_finite(start, "start");
  require_finite(stop, "stop");
  require_finite(step, "step");
  if (step == 0) fail(TSR_INVALID_ARGUMENT, "step is 0");
  int64_t length = arange_length(start, stop, step);
  if (length == 0) return Tensor::empty(context.heap(), dtype, std::array{length});
  if (!is_inexact(dtype)) {
    require_fits(std::trunc(start), dtype);
    if (is_whole(start) && is_whole(step))
      return arange_of_wholes(context, dtype, start, step, length);
  }

  // Rounding the product is what makes three steps of 1.0 / 3 the integer 1, and not 0.
  const bool rounds_product =
      !is_inexact(dtype) && std::max(std::abs(start), std::abs(stop)) < kModerate;
  const Progression progression{start, step};
  const auto term = [=](int64_t index) {
    const auto i = static_cast<double>(index);
    return rounds_product ? start + i * step : progression.nearest(i);
  };
  if (length > 1 && ends_on_stop(dtype, start, stop, step, term(length - 1))) --length;
  if (is_inexact(dtype)) return arange_of_floats(context, dtype, progression, length);
  if (!rounds_product) return arange_of_large_integers(context, dtype, progression, length);
  require_fits(std::trunc(term(length - 1)), dtype);
  return generate(context, dtype, length, [=](double i) { return std::trunc(start + i * step); });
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
  const int64_t intervals = ends_at_stop ? count - 1 : std::max<int64_t>(count, 1);
  const bool floors = is_integer(dtype);
  if (floors && count > 0) {
    require_fits(std::floor(start), dtype);
    if (is_whole(start) && is_whole(stop) && std::abs(stop) <= 0x1p64)
      return linspace_of_wholes(context, dtype, start, stop, count, intervals);
  }
  const auto steps = static_cast<double>(intervals);

  // Halves stand in for ends whose distance overflows, and fractions for a step that underflows.
  const double scale = std::isinf(stop - start) ? 2 : 1;
  const double distance = stop / scale - start / scale;
  const double step = distance / steps;
  const bool underflows = std::abs(step) < std::numeric_limits<double>::min();
  const auto value = [=](double i) {
    // A rounded step could leave a whole value just short of itself.
    if (floors) return std::floor(i * distance / steps + start);
    return ((underflows ? i / steps * distance : i * step) + start / scale) * scale;
  };
  const double last = floors ? std::floor(stop) : stop;
  if (floors && count > 0)
    require_fits(ends_at_stop ? last : value(static_cast<double>(count - 1)), dtype);
  Ref<Tensor> result =
      floors || underflows || scale != 1
          ? generate(context, dtype, count, value)
          : generate(context, dtype, count, [=](double i) { return i * step + start; });
  if (ends_at_stop) store(context.isa(), &last, 1, *result, count - 1);
  return result;
}

}  // namespace tensor
