// Jobs on dense arrays.
#include <array>

#include "peers.h"

namespace bench {
namespace {

constexpr int64_t kSide = 1024;
constexpr int64_t kShortRows = kSide * kSide / 3;

Limit traffic(std::initializer_list<Array> inputs, const Array& result) {
  Limit limit{.bytes_written = bytes_of(result)};
  for (const Array& x : inputs) limit.bytes_read += bytes_of(x);
  return limit;
}

Race normal(tsr_dtype dtype, int64_t size) {
  const Array result = empty(dtype, {size});
  const std::shared_ptr rng = make<tsr_rng>(tsr_rng_create, nullptr, 1, 0);
  return {result,
          {[=](tsr_context* context) {
            check(tsr_fill_normal(context, rng.get(), 0, 1, result.get()));
          }},
          {libtorch::normal(result), generators::boost_normal(result),
           generators::box_muller_loop(result)},
          {},
          true};
}

Race copy_in(int64_t size) {
  const Array x = drawn(TSR_FLOAT32, {size}), result = empty(TSR_FLOAT32, {size});
  const auto copy = [=](tsr_context* context) {
    return make(tsr_from_buffer, context, TSR_FLOAT32, 1, &size, elements<void>(x), bytes_of(x));
  };
  return {result, allocating(result, copy), {libtorch::copy_in(x, result)}, traffic({x}, result)};
}

Race add(const Shape& left, const Shape& right, bool transpose) {
  const Array a = drawn(TSR_FLOAT32, left), stored = drawn(TSR_FLOAT32, right, 1);
  const Array b = transpose ? transposed(stored) : stored;
  const Array result = make(tsr_binary, nullptr, TSR_ADD, a.get(), b.get());
  Race race{result,
            {[=](tsr_context* context) {
              check(tsr_binary_into(context, TSR_ADD, a.get(), b.get(), result.get()));
            }},
            {libtorch::add(a, b, result), eigen::add(a, b, result)},
            traffic({a, b}, result)};
  // For the others oneDNN has only its reference code, which is hundreds of times slower.
  if (!transpose && left == shape_of(result)) race.peers.push_back(onednn::add(a, b, result));
  return race;
}

Race sum(const Shape& shape, int32_t axis) {
  const Array x = drawn(TSR_FLOAT32, shape), result = empty(TSR_FLOAT32, {shape[1 - axis]});
  return {result,
          {[=](tsr_context* context) {
            check(tsr_reduce_into(context, TSR_SUM, x.get(), 1, &axis, 0, result.get()));
          }},
          {libtorch::sum(x, axis, result), eigen::sum(x, axis, result)},
          traffic({x}, result)};
}

Race function(tsr_unary_op op, tsr_dtype dtype, const Shape& shape) {
  const Array x = drawn(dtype, shape, 0, 0.25), result = empty(dtype, shape);
  return {
      result,
      {[=](tsr_context* context) { check(tsr_unary_into(context, op, x.get(), result.get())); }},
      {libtorch::function(op, x, result), eigen::function(op, x, result)},
      traffic({x}, result)};
}

Race fused(Formula formula, const Shape& shape) {
  const Array x = drawn(TSR_FLOAT32, shape), y = drawn(TSR_FLOAT32, shape, 1, 0.25);
  const Array z = drawn(TSR_FLOAT32, shape, 2), result = empty(TSR_FLOAT32, shape);
  const std::array names{"x", "y", "z"};
  const std::shared_ptr program =
      make<tsr_program>(tsr_program_compile, nullptr, source_of(formula), 3, names.data());
  return {result,
          {[=](tsr_context* context) {
            const std::array<const tsr_tensor*, 3> inputs{x.get(), y.get(), z.get()};
            check(tsr_program_run_into(context, program.get(), 3, inputs.data(), result.get()));
          }},
          {libtorch::formula(formula, x, y, z, result), eigen::formula(formula, x, y, z, result)},
          traffic({x, y, z}, result)};
}

Race matmul(tsr_dtype dtype, int64_t side) {
  const Array a = drawn(dtype, {side, side}), b = drawn(dtype, {side, side}, 1);
  const Array result = empty(dtype, {side, side});
  Race race{
      result,
      {[=](tsr_context* context) {
        check(tsr_matmul_into(context, a.get(), b.get(), 0, result.get()));
      }},
      {libtorch::matmul(a, b, result), eigen::matmul(a, b, result), lapack::matmul(a, b, result)},
      {.multiply_adds = side * side * side}};
  if (dtype == TSR_FLOAT32) race.peers.push_back(onednn::matmul(a, b, result));
  return race;
}

Race fft(const Shape& shape) {
  const Array x = make(tsr_view_as_complex, drawn(TSR_FLOAT32, {shape[0], shape[1], 2}).get());
  const Array result = empty(TSR_COMPLEX64, shape);
  const auto transform = [=](tsr_context* context) {
    return make(tsr_fft, context, TSR_FFT, x.get(), -1, -1, 0U);
  };
  return {result, allocating(result, transform), {libtorch::fft(x, result)}};
}

void add_memory_bound_rows(Rows& rows) {
  const Shape square{kSide, kSide}, row{1, kSide}, column{kSide, 1}, narrow{kShortRows, 3};
  for (const int64_t size : {100'000, 10'000'000}) {
    rows.push_back({"copying in", text({size}), [=] { return copy_in(size); }});
  }

  const auto adding = [&](const char* work, const Shape& a, const Shape& b, bool transpose) {
    rows.push_back({work, text(a) + " + " + text(b) + (transpose ? ".T" : ""),
                    [=] { return add(a, b, transpose); }});
  };
  for (const Shape& b : {square, {1, 1}, row, column}) adding("broadcast", square, b, false);
  adding("broadcast", column, row, false);
  adding("broadcast", {4 * kSide, 4 * kSide}, {1, 4 * kSide}, false);
  adding("short call", {4, 4}, {1, 4}, false);
  adding("short rows", narrow, {1, 3}, false);
  adding("transposed operand", square, square, true);
  adding("transposed operand", {1000, 1000}, {1000, 1000}, true);

  const auto summing = [&](const char* work, const Shape& shape, int32_t axis) {
    rows.push_back(
        {work, text(shape) + " along " + std::to_string(axis), [=] { return sum(shape, axis); }});
  };
  summing("short call", {1, 16}, 1);
  summing("short call", {4, 4}, 0);
  summing("sum", square, 0);
  summing("sum", square, 1);
  summing("sum", narrow, 0);
  summing("sum over a short axis", narrow, 1);
}

}  // namespace

void add_array_rows(Rows& rows) {
  for (const int64_t size : {1000, 100'000, 10'000'000}) {
    rows.push_back({"float32 normals", text({size}), [=] { return normal(TSR_FLOAT32, size); }});
  }
  for (const int64_t size : {1000, 1'000'000}) {
    rows.push_back({"float64 normals", text({size}), [=] { return normal(TSR_FLOAT64, size); }});
  }
  add_memory_bound_rows(rows);
  for (const Formula formula : {Formula::arithmetic, Formula::functions}) {
    rows.push_back({"fused expression", source_of(formula), [=] {
                      return fused(formula, {4 * kSide, kSide});
                    }});
  }
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64}) {
    for (const auto& each : {std::pair{"exp ", TSR_EXP}, {"log ", TSR_LOG}, {"sin ", TSR_SIN}}) {
      rows.push_back({"exp, log, sin", each.first + text(dtype, {kSide, kSide}), [=] {
                        return function(each.second, dtype, {kSide, kSide});
                      }});
    }
    for (const int64_t side : {64, 256, 1024}) {
      rows.push_back({"matmul", text(dtype, {side, side}), [=] { return matmul(dtype, side); }});
    }
  }
  for (const int64_t points : {1000, 4096, 10007}) {
    rows.push_back({"FFT", text(TSR_COMPLEX64, {64, points}), [=] { return fft({64, points}); }});
  }
}

}  // namespace bench
