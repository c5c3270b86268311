#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;
using Axes = std::vector<int32_t>;
using reference::Number;

namespace {

Axes random_axes(Samples& samples, const tsr_tensor* x) {
  Axes axes;
  for (int32_t axis = 0; axis < tsr_rank(x); ++axis) {
    if (samples.one_in(2)) axes.push_back(axis);
  }
  return axes;
}

// x as a matrix with one row for each result.
Tensor grouped(const tsr_tensor* x, const Axes& axes, int64_t results) {
  Axes order(tsr_rank(x));
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](int32_t axis) {
    return std::count(axes.begin(), axes.end(), axis) == 0;
  });
  return reshaped(
      reference::cast(make(tsr_permute, x, count(order), order.data()), tsr_dtype_of(x)),
      {results, -1});
}

// Halves the rows with the reference until one column is left, which is exact for these cases.
Tensor exact_totals(tsr_binary_op op, Tensor rows) {
  Tensor totals = make(tsr_select, rows, 1, 0);
  if (op >= TSR_MAXIMUM) totals = reference::binary(op, totals, totals);
  for (rows = sliced(rows, 1, INT64_MAX, 1, 1); tsr_size(rows) > 0;) {
    const int64_t length = tsr_shape(rows)[1];
    if (length % 2 == 1) totals = reference::binary(op, totals, make(tsr_select, rows, 1, -1));
    rows = reference::binary(op, sliced(rows, 0, length / 2, 1, 1),
                             sliced(rows, length / 2, length / 2 * 2, 1, 1));
  }
  return totals;
}

void expect_rounded_sums(const tsr_tensor* got, const tsr_tensor* rows, bool averaged) {
  const int64_t length = tsr_shape(rows)[1];
  const long double divisor = averaged ? length : 1;
  const long double roundoff = reference::unit_roundoff(tsr_dtype_of(got));
  for (int64_t row = 0; row < tsr_size(got); ++row) {
    Number sum = 0;
    long double magnitude = 0;
    for (int64_t i = row * length; i < (row + 1) * length; ++i) {
      sum += reference::element(rows, i);
      magnitude += std::abs(reference::element(rows, i));
    }
    // The 16-bit floats accumulate in float32 and round once, possibly to a denormal.
    const long double allowed = 20 * std::min(roundoff, 0x1p-24L) * magnitude +
                                2 * roundoff * (std::abs(sum) + 1e-4L * divisor);
    cr_assert(std::abs(reference::element(got, row) * divisor - sum) <= allowed, "row %jd of %s",
              row, describe(rows).c_str());
  }
}

Tensor filled(float value, const Shape& shape) {
  return make(tsr_copy, nullptr, broadcast(vector_of<float>({value}), shape));
}

}  // namespace

Test(reductions, match_the_reference_for_any_dtype_axes_and_strides) {
  Samples samples(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Context context = context_for(samples.pick(isas()));
    const tsr_dtype dtype = samples.pick(all_dtypes());
    const tsr_reduce_op op = samples.pick(reduce_ops());
    const Shape shape = samples.shape(trial % 20 == 0 ? 40'000 : 3000);
    const Tensor x =
        broadcast(samples.scattered(samples.values(
                      dtype, samples.one_in(4) ? samples.broadcastable_to(shape) : shape)),
                  shape);
    if (tsr_size(x) == 0 || (op == TSR_PROD && reference::is_inexact(dtype))) continue;

    const Axes axes = random_axes(samples, x);
    const Tensor got = reshaped(reduced(context, op, x, axes), {-1});
    const Tensor rows = grouped(x, axes, tsr_size(got));
    if (op == TSR_MEAN || (op == TSR_SUM && reference::is_inexact(dtype))) {
      expect_rounded_sums(got, rows, op == TSR_MEAN);
    } else {
      const tsr_binary_op combine = op == TSR_SUM    ? TSR_ADD
                                    : op == TSR_PROD ? TSR_MULTIPLY
                                    : op == TSR_MAX  ? TSR_MAXIMUM
                                                     : TSR_MINIMUM;
      expect_same(got, exact_totals(combine, reference::cast(rows, tsr_dtype_of(got))),
                  tensor::concatenate("op ", op, " of ", describe(x)));
    }
  }
}

Test(reductions, give_the_same_bits_for_any_instruction_set_thread_count_and_result) {
  Samples samples(2);
  const std::vector<Shape> shapes{{300'007},    {613, 509},   {100'003, 3},
                                  {3, 100'003}, {30'011, 10}, {41, 35, 7, 33}};
  for (int trial = 0; trial < 48; ++trial) {
    const auto dtype = samples.pick<tsr_dtype>(
        {TSR_FLOAT32, TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_FLOAT16});
    Tensor x = samples.values(dtype, shapes[trial % shapes.size()]);
    if (samples.one_in(3)) x = samples.scattered(x);
    const Axes axes = random_axes(samples, x);
    const auto op = samples.pick<tsr_reduce_op>({TSR_SUM, TSR_MEAN});
    const Tensor expected = reduced(context_for(tensor::Isa::baseline), op, x, axes);
    const Tensor result = samples.scattered(zeros(dtype, shape_of(expected)));
    for (const tensor::Isa isa : isas()) {
      ok(tsr_reduce_into(context_for(isa, samples.integer(2, 7)), op, x, count(axes), axes.data(),
                         0, result));
      expect_same(result, expected, describe(x));
    }
  }
}

Test(reductions, narrow_matrices_are_summed_whole_at_any_height) {
  for (const int64_t rows : {127, 128, 129, 255, 4096, 4097, 4224, 9001}) {
    for (const int64_t columns : {2, 3, 15}) {
      const Tensor x = Samples(rows).values(TSR_INT64, {rows, columns});
      expect_same(reduced(nullptr, TSR_SUM, x, {0}), exact_totals(TSR_ADD, transposed(x)));
    }
  }
}

Test(reductions, sum_keeps_growing_past_two_to_the_24) {
  constexpr int64_t kCount = 16'777'224;
  const Tensor ones = filled(1, {kCount, 2});
  expect_same(reduced(nullptr, TSR_SUM, ones, {0}), filled(kCount, {2}));
  expect_same(reduced(nullptr, TSR_SUM, reshaped(ones, {2, kCount}), {1}), filled(kCount, {2}));
  const Tensor wide = broadcast(filled(1, {16}), {kCount, 16});
  expect_same(reduced(nullptr, TSR_SUM, wide, {0}), filled(kCount, {16}));
}

Test(reductions, products_of_floats_are_right) {
  const Tensor x = tensor_of<double>({2, 3}, {0.5, -2, 3, 4, 5, 0.25});
  expect_same(reduced(nullptr, TSR_PROD, x, {0}), vector_of<double>({2, -10, 0.75}));
  expect_same(reduced(nullptr, TSR_PROD, x, {1}), vector_of<double>({-3, 5}));
  const Tensor turns = broadcast(vector_of<std::complex<float>>({{0, 1}}), {10'003});
  cr_assert(values_of<std::complex<float>>(reduced(nullptr, TSR_PROD, turns, {0}))[0] ==
            std::complex<float>(0, -1));
}

Test(reductions, no_axes_is_not_all_axes) {
  const Tensor x = tensor_of<float>({2, 2}, {1, 2, 3, 4});
  expect_same(reduced(nullptr, TSR_SUM, x, {}), x);
  expect_same(make(tsr_reduce, nullptr, TSR_SUM, x, TSR_ALL_AXES, nullptr, 0U),
              tensor_of<float>({}, {10}));
  expect_same(reduced(nullptr, TSR_MEAN, x, {-1}, TSR_KEEP_DIMS),
              tensor_of<float>({2, 1}, {1.5, 3.5}));
}

Test(reductions, answers_have_numpys_dtypes) {
  const auto dtype_for = [](tsr_reduce_op op, tsr_dtype dtype) {
    return tsr_dtype_of(reduced(nullptr, op, zeros(dtype, {2}), {0}));
  };
  cr_assert_eq(dtype_for(TSR_SUM, TSR_BOOL), TSR_INT64);
  cr_assert_eq(dtype_for(TSR_SUM, TSR_UINT8), TSR_UINT64);
  cr_assert_eq(dtype_for(TSR_PROD, TSR_INT16), TSR_INT64);
  cr_assert_eq(dtype_for(TSR_MEAN, TSR_INT8), TSR_FLOAT64);
  cr_assert_eq(dtype_for(TSR_MEAN, TSR_FLOAT16), TSR_FLOAT16);
  cr_assert_eq(dtype_for(TSR_MAX, TSR_UINT16), TSR_UINT16);
}

Test(reductions, of_nothing_give_the_identity_or_an_error) {
  const Tensor x = counting({0, 2});
  expect_same(reduced(nullptr, TSR_SUM, x, {0}), filled(0, {2}));
  expect_same(reduced(nullptr, TSR_PROD, x, {0}), filled(1, {2}));
  expect_same(reduced(nullptr, TSR_MEAN, x, {0}), filled(NAN, {2}));
  expect_same(reduced(nullptr, TSR_MAX, x, {1}), counting({0}));
  refused(attempt(tsr_reduce, nullptr, TSR_MIN, x, TSR_ALL_AXES, nullptr, 0U), TSR_INVALID_ARGUMENT,
          "no minimum");
}

Test(reductions, maximum_and_minimum_keep_nan_wherever_it_is) {
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (int64_t position = 0; position < int64_t{150} * 37; position += 53) {
      const Tensor x = counting({150, 37});
      static_cast<float*>(tsr_data(x))[position] = NAN;
      for (const tsr_reduce_op op : {TSR_MAX, TSR_MIN}) {
        cr_assert(std::isnan(values_of<float>(reduced(context, op, x, {0, 1}))[0]));
        cr_assert(std::isnan(values_of<float>(reduced(context, op, x, {0}))[position % 37]));
      }
    }
  }
}

Test(reductions, bad_requests_are_named) {
  const Tensor x = counting({2, 3});
  refused(attempt(tsr_reduce, nullptr, TSR_SUM, x, 1, Axes{2}.data(), 0U), TSR_OUT_OF_RANGE,
          "axis 2");
  refused(attempt(tsr_reduce, nullptr, TSR_SUM, x, 2, Axes{1, -1}.data(), 0U), TSR_INVALID_ARGUMENT,
          "twice");
  refused(attempt(tsr_reduce, nullptr, TSR_SUM, x, 1, nullptr, 0U), TSR_INVALID_ARGUMENT,
          "axes is NULL");
  refused(attempt(tsr_reduce, nullptr, TSR_SUM, x, -2, nullptr, 0U), TSR_INVALID_ARGUMENT,
          "axis_count");
  refused(attempt(tsr_reduce, nullptr, TSR_SUM, x, 0, nullptr, 2U), TSR_INVALID_ARGUMENT, "flag");
  refused(attempt(tsr_reduce, nullptr, TSR_ADD, x, 0, nullptr, 0U), TSR_INVALID_ARGUMENT, "101");
  refused(tsr_reduce_into(nullptr, TSR_SUM, x, 1, Axes{0}.data(), 0, counting({2})),
          TSR_SHAPE_MISMATCH);
  refused(tsr_reduce_into(nullptr, TSR_SUM, x, 1, Axes{0}.data(), 0, counting<int64_t>({3})),
          TSR_UNSUPPORTED_DTYPE);
}

Test(reductions, may_write_over_their_input) {
  const Tensor x = counting<double>({100, 100});
  const Tensor expected = reduced(nullptr, TSR_SUM, x, {0});
  const Tensor last_row = make(tsr_select, x, 0, -1);
  ok(tsr_reduce_into(nullptr, TSR_SUM, x, 1, Axes{0}.data(), 0, last_row));
  expect_same(last_row, expected);
}

Test(reductions, need_only_a_small_scratch_and_none_once_warm) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor x = counting<int16_t>({1500, 1500});
  const Tensor result = zeros(TSR_FLOAT32, {1500});
  const auto calls = [&] {
    for (const int32_t axis : {0, 1})
      ok(tsr_reduce_into(context, TSR_MEAN, x, 1, &axis, 0, result));
  };
  cr_assert_lt(allocator.peak_bytes_in(calls), 256 << 10);
  cr_assert_eq(allocator.allocations_in(calls), 0);
}
