// The short ways against the long ones.
#include <limits>

#include "capi/boundary.h"
#include "kernels/operations.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"
#include "ops/short_map.h"
#include "ops/short_reduce.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;
using tensor::capi::object_of;
namespace short_way = tensor::short_way;

namespace {

tensor::Tensor& inner(const Tensor& x) { return *object_of(static_cast<tsr_tensor*>(x)); }
tensor::Context& inner(const Context& x) { return *object_of(static_cast<tsr_context*>(x)); }

Tensor owned(tensor::Ref<tensor::Tensor> made) {
  return Tensor(reinterpret_cast<tsr_tensor*>(made.detach()));
}

// x twice over, with more axes than the short ways take.
Tensor long_way_only(const Tensor& x) {
  Shape shape = shape_of(x);
  shape.insert(shape.begin(), {2, 1, 1, 1});
  return broadcast(x, shape);
}

Tensor first_of(const Tensor& doubled) {
  const Shape shape = shape_of(doubled);
  return reshaped(make(tsr_select, doubled, 0, 0), Shape(shape.begin() + 4, shape.end()));
}

// Null if the long way refuses it.
Tensor or_null(const auto& call) {
  tsr_tensor* out = nullptr;
  tsr_error_release(call(&out));
  return Tensor(out);
}

Shape small_shape(Samples& samples) {
  Shape shape(samples.integer(0, 3));
  for (int64_t& length : shape) length = samples.integer(1, 6);
  return shape;
}

Tensor in_any_layout(Samples& samples, const Tensor& x) {
  return samples.one_in(2) ? x : samples.scattered(x);
}

}  // namespace

Test(short_way, gives_the_bits_of_every_elementwise_operation) {
  Samples samples(1);
  int taken = 0;
  for (const auto isa : isas()) {
    const Context context = context_for(isa);
    for (const auto& operation : tensor::kernels::kOperations) {
      for (const tsr_dtype dtype : all_dtypes()) {
        const int32_t op = operation.code;
        const bool is_unary = operation.inputs == 1;
        const Shape shape = small_shape(samples);
        Tensor a = in_any_layout(samples, samples.awkward_values(dtype, shape));
        Tensor b =
            in_any_layout(samples, samples.awkward_values(dtype, samples.broadcastable_to(shape)));
        if (!is_unary && samples.one_in(2)) std::swap(a, b);
        const Tensor wide = long_way_only(broadcast(a, shape));
        const Tensor both = or_null([&](tsr_tensor** out) {
          return is_unary ? tsr_unary(context, op, wide, out)
                          : tsr_binary(context, op, wide, b, out);
        });
        if (both == nullptr) continue;
        const Tensor expected = first_of(both);
        const Tensor made =
            owned(is_unary ? short_way::unary(inner(context), op, inner(a))
                           : short_way::binary(inner(context), op, inner(a), inner(b)));
        if (made == nullptr) continue;
        ++taken;
        const std::string label = std::string(operation.name) + " of " + describe(a);
        expect_same(made, expected, label);

        const Tensor result = in_any_layout(samples, zeros(tsr_dtype_of(made), shape));
        cr_assert(is_unary ? short_way::unary_into(inner(context), op, inner(a), inner(result))
                           : short_way::binary_into(inner(context), op, inner(a), inner(b),
                                                    inner(result)));
        expect_same(result, expected, label);
      }
    }
  }
  cr_assert_gt(taken, 300 * count(isas()));
}

Test(short_way, converts_numbers_as_the_long_way_does) {
  Samples samples(2);
  const Context context = context_for(tensor::best_isa());
  const std::vector numbers{number(0.1),
                            number(-0.0),
                            number(1e-40),
                            number(1e39),
                            number(0x1p-126),
                            number(0.3F),
                            number(7),
                            number(16777217),
                            number(int64_t{-3}),
                            number(INT64_MAX),
                            number(std::numeric_limits<double>::quiet_NaN())};
  int taken = 0;
  for (const tsr_dtype dtype : all_dtypes()) {
    const Tensor x = samples.awkward_values(dtype, {3, 7});
    for (const Tensor& y : numbers) {
      for (const tsr_binary_op op : {TSR_SUBTRACT, TSR_DIVIDE, TSR_LESS, TSR_POW, TSR_NEXTAFTER}) {
        for (const bool first : {false, true}) {
          const Tensor wide = long_way_only(x);
          const Tensor both = or_null([&](tsr_tensor** out) {
            return tsr_binary(context, op, first ? y : wide, first ? wide : y, out);
          });
          if (both == nullptr) continue;
          const Tensor made = owned(
              short_way::binary(inner(context), op, inner(first ? y : x), inner(first ? x : y)));
          if (made == nullptr) continue;
          ++taken;
          expect_same(made, first_of(both), describe(x) + " and " + describe(y));
        }
      }
    }
  }
  cr_assert_gt(taken, 150);
}

Test(short_way, reads_an_overlapping_operand_before_it_writes) {
  for (int64_t shift = -20; shift <= 20; ++shift) {
    const Tensor memory = counting({80});
    const Tensor result = sliced(memory, 20, 60);
    const Tensor moved = sliced(memory, 20 + shift, 60 + shift);
    const Tensor one = sliced(memory, 30, 31);
    const Tensor expected = make(tsr_binary, nullptr, TSR_SUBTRACT, moved, one);
    ok(tsr_binary_into(nullptr, TSR_SUBTRACT, moved, one, result));
    expect_same(result, expected);
  }
  const Tensor square = counting({4, 4});
  const Tensor turned = make(tsr_copy, nullptr, transposed(square));
  ok(tsr_copy_into(nullptr, transposed(square), square));
  expect_same(square, turned);
}

Test(short_way, leaves_wrong_results_to_be_refused) {
  const Tensor row = counting({4});
  refused(tsr_binary_into(nullptr, TSR_ADD, row, row, zeros(TSR_FLOAT32, {4, 4})),
          TSR_SHAPE_MISMATCH);
  refused(tsr_binary_into(nullptr, TSR_ADD, row, row, zeros(TSR_FLOAT32, {1, 4})),
          TSR_SHAPE_MISMATCH);
  refused(tsr_unary_into(nullptr, TSR_ABS, row, broadcast(counting({1}), {4})), TSR_NOT_WRITABLE);
  refused(tsr_reduce_into(nullptr, TSR_SUM, row, TSR_ALL_AXES, nullptr, 0, number(0.F)),
          TSR_NOT_WRITABLE);
  // What was learnt of an operation with two inputs must not serve a call with one.
  ok(tsr_binary_into(nullptr, TSR_ADD, row, row, row));
  refused(tsr_unary_into(nullptr, TSR_ADD, row, row), TSR_INVALID_ARGUMENT, "unknown unary");
}

Test(short_way, gives_the_bits_of_reductions) {
  Samples samples(3);
  int taken = 0;
  for (const auto isa : isas()) {
    const Context context = context_for(isa);
    for (int trial = 0; trial < 6000; ++trial) {
      const auto dtype = samples.pick<tsr_dtype>(
          {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128, samples.pick(all_dtypes())});
      const auto op = samples.pick<tsr_reduce_op>({TSR_SUM, TSR_SUM, TSR_MEAN, TSR_MAX, TSR_MIN});
      Shape shape = small_shape(samples);
      if (!shape.empty() && samples.one_in(2))
        shape[samples.integer(0, count(shape) - 1)] =
            samples.integer(1, samples.one_in(9) ? 4200 : 140);
      std::vector<int32_t> chosen;
      for (int32_t axis = 0; axis < count(shape); ++axis) {
        if (samples.one_in(2)) chosen.push_back(axis);
      }
      const tensor::AxisList axes = samples.one_in(4) ? tensor::AxisList() : chosen;
      const uint32_t flags = samples.one_in(2) ? TSR_KEEP_DIMS : 0;
      const Tensor x =
          samples.one_in(5) ? samples.awkward_values(dtype, shape) : samples.values(dtype, shape);
      const Tensor made = owned(short_way::reduce(inner(context), op, inner(x), axes, flags));
      if (made == nullptr) continue;
      ++taken;
      const Tensor expected = owned(tensor::reduce(inner(context), op, inner(x), axes, flags));
      expect_same(made, expected, describe(x));
      const Tensor result = zeros(dtype, shape_of(made));
      cr_assert(short_way::reduce_into(inner(context), op, inner(x), axes, flags, inner(result)));
      expect_same(result, expected, describe(x));
    }
  }
  cr_assert_gt(taken, 3000 * count(isas()));
}

Test(short_way, mends_an_overflowing_sum) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  const Tensor x = vector_of<float>({kLargest, -kLargest, kLargest});
  cr_assert_eq(values_of<float>(reduced(nullptr, TSR_SUM, x, {0}))[0], kLargest);
}

Test(short_way, a_warm_sum_allocates_nothing_whatever_its_values) {
  Samples samples(4);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX128}) {
    for (const Shape& shape : {Shape{256, 4}, Shape{4, 256}, Shape{100, 2}}) {
      for (const int32_t axis : {0, 1}) {
        CountingAllocator allocator;
        const Context context = allocator.context();
        const Tensor result = zeros(dtype, {shape[1 - axis]});
        const auto sum = [&](const Tensor& x) {
          ok(tsr_reduce_into(context, TSR_SUM, x, 1, &axis, 0, result));
        };
        sum(samples.values(dtype, shape));
        const Tensor awkward = samples.awkward_values(dtype, shape);
        cr_assert_eq(allocator.allocations_in([&] { sum(awkward); }), 0);
      }
    }
  }
}

// The first call keeps the kernel that the second finds.
Test(short_way, reads_operands_that_overlap_the_result_before_it_writes) {
  const auto part = [](const Tensor& x, int64_t first, const Shape& shape) {
    return reshaped(make(tsr_slice, x, 0, first, first + shape[0] * shape[1], 1), shape);
  };
  for (const int64_t rows : {1, 6}) {
    for (int64_t first = 0; first <= 120; ++first) {
      for (const bool as_row : {false, true}) {
        const Tensor memory = counting({200});
        const Tensor result = part(memory, 60, {rows, 10});
        const Tensor inside = part(memory, first, {as_row ? 1 : rows, 10});
        const Tensor a = as_row ? counting({rows, 10}) : inside;
        const Tensor b = as_row ? reshaped(inside, {10}) : counting({10});
        const Tensor expected = make(tsr_binary, nullptr, TSR_SUBTRACT, a, b);
        ok(tsr_binary_into(nullptr, TSR_SUBTRACT, a, b, result));
        expect_same(result, expected);
      }
    }
  }
}
