// What the comparison with NumPy cannot reach: instruction sets, threads, memory and bfloat16.
#include <cmath>
#include <functional>

#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;

namespace {

using Call = std::function<tsr_error*(tsr_context*, const tsr_tensor*, int32_t, tsr_tensor**)>;

Call reducing(tsr_reduce_op op) {
  return [op](tsr_context* context, const tsr_tensor* x, int32_t axis, tsr_tensor** out) {
    return tsr_reduce(context, op, x, 1, &axis, 0, out);
  };
}

Call measuring(decltype(tsr_var) function, double parameter) {
  return [=](tsr_context* context, const tsr_tensor* x, int32_t axis, tsr_tensor** out) {
    return function(context, x, 1, &axis, parameter, 0, out);
  };
}

std::vector<Call> calls() {
  return {reducing(TSR_PROD),
          reducing(TSR_ALL),
          reducing(TSR_COUNT_NONZERO),
          reducing(TSR_ARGMIN),
          measuring(tsr_std, 1),
          measuring(tsr_vector_norm, 1),
          measuring(tsr_vector_norm, 2),
          measuring(tsr_vector_norm, 3),
          [](tsr_context* context, const tsr_tensor* x, int32_t axis, tsr_tensor** out) {
            return tsr_cumulative_sum(context, x, axis, TSR_INCLUDE_INITIAL, out);
          },
          [](tsr_context* context, const tsr_tensor* x, int32_t axis, tsr_tensor** out) {
            return tsr_diff(context, x, 2, axis, out);
          }};
}

Tensor result_of(const Call& call, tsr_context* context, const tsr_tensor* x, int32_t axis) {
  return make(std::cref(call), context, x, axis);
}

// Calls check(context, x, axis), where reducing that axis of x reduces each row of `rows`.
template <class Check>
void for_each_sweep(const Tensor& rows, const Check& check) {
  const Tensor columns = make(tsr_copy, nullptr, transposed(rows));
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    check(context, rows, 1);
    check(context, columns, 0);
  }
}

}  // namespace

Test(positions, and_counts_find_one_odd_element_at_every_length) {
  for (const tsr_dtype dtype : all_dtypes()) {
    const int64_t most = 260 / static_cast<int64_t>(tsr_dtype_size(dtype));
    for (int64_t length = 1; length <= 9 * most; length += length < most ? 1 : most / 3) {
      // Rows and columns both pass through every remainder.
      const int64_t rows = length <= most ? most + 1 - length : 9;
      std::vector<uint8_t> bytes(rows * length);
      std::vector<int64_t> positions(rows);
      for (int64_t row = 0; row < rows; ++row) {
        positions[row] = length - 1 - row * (length / 8 + 1) % length;
        bytes[row * length + positions[row]] = 1;
      }
      const Tensor x = make(tsr_cast, nullptr, tensor_of({rows, length}, bytes), dtype);
      for_each_sweep(x, [&](const Context& context, const Tensor& y, int32_t axis) {
        cr_assert(values_of<int64_t>(reduced(context, TSR_ARGMAX, y, {axis})) == positions, "%s",
                  describe(y).c_str());
        cr_assert(values_of<int64_t>(reduced(context, TSR_COUNT_NONZERO, y, {axis})) ==
                  std::vector<int64_t>(rows, 1));
      });
    }
  }
}

Test(positions, take_any_true_byte_as_equal) {
  const Tensor x = vector_of<tensor::Bool>({{0}, {2}, {255}, {1}});
  cr_assert_eq(values_of<int64_t>(reduced(nullptr, TSR_ARGMAX, x, {0}))[0], 1);
  cr_assert_eq(values_of<int64_t>(reduced(nullptr, TSR_COUNT_NONZERO, x, {0}))[0], 3);
}

Test(positions, prefer_a_late_nan_to_an_early_infinity) {
  const Tensor x = counting({2, 9000});
  auto* values = static_cast<float*>(tsr_data(x));
  values[5] = values[9005] = INFINITY;
  values[13] = values[9013] = -INFINITY;
  values[8000] = values[8999] = NAN;
  for_each_sweep(x, [](const Context& context, const Tensor& y, int32_t axis) {
    expect_same(reduced(context, TSR_ARGMAX, y, {axis}), vector_of<int64_t>({8000, 5}));
    expect_same(reduced(context, TSR_ARGMIN, y, {axis}), vector_of<int64_t>({8000, 13}));
  });
}

Test(statistics, variances_and_norms_match_the_reference_at_every_length) {
  Samples samples(1);
  for (const tsr_dtype dtype :
       {TSR_BFLOAT16, TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128}) {
    for (int64_t length = 1; length < 100; ++length) {
      const Tensor x = samples.values(dtype, {100 - length, length});
      std::vector<long double> squares(100 - length);
      std::vector<long double> variances(100 - length);
      for (int64_t row = 0; row < count(squares); ++row) {
        reference::Number mean = 0;
        for (int64_t i = 0; i < length; ++i) mean += reference::element(x, row * length + i);
        mean /= length;
        for (int64_t i = 0; i < length; ++i) {
          const reference::Number value = reference::element(x, row * length + i);
          squares[row] += std::norm(value);
          variances[row] += std::norm(value - mean) / length;
        }
      }
      const long double allowed =
          (dtype == TSR_BFLOAT16 ? 3 : 20) * reference::unit_roundoff(dtype);
      for_each_sweep(x, [&](const Context& context, const Tensor& y, int32_t axis) {
        const Tensor variance = result_of(measuring(tsr_var, 0), context, y, axis);
        const Tensor norm = result_of(measuring(tsr_vector_norm, 2), context, y, axis);
        bool close = true;
        for (int64_t row = 0; row < count(squares); ++row) {
          close &= std::abs(reference::element(variance, row).real() - variances[row]) <=
                   allowed * variances[row];
          close &= std::abs(std::norm(reference::element(norm, row)) - squares[row]) <=
                   allowed * squares[row];
        }
        cr_assert(close, "%s", describe(y).c_str());
      });
    }
  }
}

Test(statistics, give_the_same_bits_for_any_thread_count) {
  Samples samples(2);
  const Context threads = context_with({.threads = 5});
  for (const Shape& shape : std::vector<Shape>{{2, 150'003}, {90'003, 3}, {130, 2100}}) {
    const Tensor x = samples.values(TSR_FLOAT32, shape);
    for (const Call& call : calls()) {
      for (const int32_t axis : {0, 1}) {
        const Tensor alone = result_of(call, nullptr, x, axis);
        const Tensor shared = result_of(call, threads, x, axis);
        cr_assert_arr_eq(tsr_data(alone), tsr_data(shared),
                         tsr_size(alone) * tsr_dtype_size(tsr_dtype_of(alone)));
      }
    }
  }
}

Test(statistics, need_little_beyond_their_result_and_survive_any_failed_allocation) {
  const Tensor x = counting<int16_t>({700, 700});
  for (const Call& call : calls()) {
    for (const int32_t axis : {0, 1}) {
      CountingAllocator allocator;
      const Context context = allocator.context();
      tsr_tensor* out = nullptr;
      const int64_t peak = allocator.peak_bytes_in([&] {
        cr_assert_gt(allocator.fail_each_allocation([&] { return call(context, x, axis, &out); },
                                                    [&] { cr_assert_null(out); }),
                     0);
      });
      const Tensor result(out);
      cr_assert_lt(peak - tsr_size(result) * tsr_dtype_size(tsr_dtype_of(result)), 400U << 10);
    }
  }
}

Test(statistics, any_stops_at_the_first_true_element) {
  const Tensor x = broadcast(vector_of<float>({1}), {int64_t{1} << 50});
  cr_assert_eq(values_of<tensor::Bool>(reduced(nullptr, TSR_ANY, x, {0}))[0].byte, 1);
}

Test(statistics, of_huge_empty_shapes_take_no_time) {
  const Tensor x = zeros(TSR_FLOAT32, {int64_t{1} << 28, int64_t{1} << 28, 0});
  for (const Call& call : calls()) cr_assert_eq(tsr_size(result_of(call, nullptr, x, 0)), 0);
}

Test(bincount, survives_any_failed_allocation) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor x = make(tsr_cast, nullptr, counting<int32_t>({256 * 20}), TSR_UINT8);
  tsr_tensor* out = nullptr;
  cr_assert_gt(
      allocator.fail_each_allocation([&] { return tsr_bincount(context, x, nullptr, 0, &out); },
                                     [&] { cr_assert_null(out); }),
      1);
  expect_same(Tensor(out), vector_of(std::vector<int64_t>(256, 20)));
}
