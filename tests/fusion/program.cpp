#include <cmath>
#include <thread>

#include "fusion/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;

namespace {

Tensor unary(tsr_context* context, tsr_unary_op op, const tsr_tensor* x) {
  return make(tsr_unary, context, op, x);
}

Tensor binary(tsr_context* context, tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b) {
  return make(tsr_binary, context, op, a, b);
}

}  // namespace

Test(program, prices_a_call_at_three_strikes) {
  const Tensor z = tensor_of<double>({2, 1}, {0, 1});
  const Program payoff =
      compiled("maximum(100 * exp(0.03 + 0.2 * z) - strike, 0)", {"z", "strike"});
  const auto values = values_of<double>(run(payoff, {z, vector_of<double>({90, 100, 110})}));
  for (int i = 0; i < 6; ++i) {
    const double spot = 100 * std::exp(i < 3 ? 0.03 : 0.23);
    cr_assert_float_eq(values[i], std::max(spot - (90 + i % 3 * 10), 0.0), 1e-12);
  }
}

Test(program, has_the_bits_of_its_steps_for_every_kind_of_broadcast) {
  const Program program = compiled("exp(x) * sin(y) - x");
  const Program total = compiled("sum(exp(x) * sin(y) - x, axis=0)");
  Samples samples(2);
  for (const auto& [left, right] : std::vector<std::pair<Shape, Shape>>{{{70'001}, {70'001}},
                                                                        {{300, 1}, {1, 1100}},
                                                                        {{30'001, 3}, {3}},
                                                                        {{30'001, 1}, {3}},
                                                                        {{301, 290}, {301, 290}},
                                                                        {{9001, 2, 1}, {1, 3}}}) {
    const Tensor x = samples.values(TSR_FLOAT32, left);
    const Tensor y = samples.scattered(samples.values(TSR_FLOAT32, right));
    for (const tensor::Isa isa : isas()) {
      const Context one = context_for(isa);
      const Context three = context_for(isa, 3);
      const Tensor product =
          binary(one, TSR_MULTIPLY, unary(one, TSR_EXP, x), unary(one, TSR_SIN, y));
      expect_same(run(program, {x, y}, three), binary(one, TSR_SUBTRACT, product, x));
      expect_same(run(total, {x, y}, three), run(total, {x, y}, one));
    }
  }
}

Test(program, long_rows_of_any_length_reach_any_result) {
  const Program program = compiled("where(x > y, x, 1) * (y + 2) - x");
  Samples samples(3);
  for (const int64_t length : {513, 639, 640, 768, 769, 20'001}) {
    const Tensor x = samples.values(TSR_FLOAT32, {3, length});
    const Tensor y = samples.values(TSR_FLOAT32, {3, 1});
    const Tensor chosen =
        make(tsr_where, nullptr, binary(nullptr, TSR_GREATER, x, y), x, number(1.0));
    const Tensor product =
        binary(nullptr, TSR_MULTIPLY, chosen, binary(nullptr, TSR_ADD, y, number(2.0)));
    const Tensor expected = binary(nullptr, TSR_SUBTRACT, product, x);
    const Tensor spaced = make(tsr_select, zeros(TSR_FLOAT32, {3, length, 2}), 2, int64_t{1});
    for (const Tensor& result : {zeros(TSR_FLOAT32, {3, length}), spaced, x}) {
      ok(run_into(program, {x, y}, result));
      expect_same(result, expected);
    }
  }
}

Test(program, the_last_of_forty_inputs_can_keep_loops_from_merging) {
  constexpr int kInputs = 40;
  Samples samples(4);
  std::vector<std::string> texts;
  std::vector<Tensor> owners;
  std::string source = "x0";
  for (int i = 0; i < kInputs; ++i) {
    texts.push_back("x" + std::to_string(i));
    if (i > 0) source += " + " + texts.back();
    owners.push_back(samples.values(TSR_INT64, i < kInputs - 2   ? Shape{6, 5, 70}
                                               : i < kInputs - 1 ? Shape{70}
                                                                 : Shape{6, 1, 1}));
  }
  Names names;
  Inputs inputs;
  Tensor expected = zeros(TSR_INT64, {});
  for (int i = 0; i < kInputs; ++i) {
    names.push_back(texts[i].c_str());
    inputs.push_back(owners[i]);
    expected = binary(nullptr, TSR_ADD, expected, owners[i]);
  }
  expect_same(run(compiled(source, names), inputs), expected);
  expect_same(run(compiled("sum(" + source + ", axis=(0, 1))", names), inputs),
              reduced(nullptr, TSR_SUM, expected, {0, 1}));
}

Test(program, a_sum_over_contiguous_inputs_has_the_bits_of_the_plain_sum) {
  const Tensor x = Samples(3).values(TSR_FLOAT32, {100'003});
  expect_same(run(compiled("sum(x * y)"), {x, x}),
              reduced(nullptr, TSR_SUM, binary(nullptr, TSR_MULTIPLY, x, x), {0}));
}

Test(program, arithmetic_in_registers_has_the_bits_of_its_steps_at_every_length) {
  const Program program = compiled(
      "a = maximum(x, y); b = minimum(y, a * 2) / x - a * y; 3 / sqrt(abs(b)) - -(x * y - b ** 2)");
  Samples samples(5);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64}) {
    for (int64_t length = 2; length < 1400; length += length < 270 ? 1 : 97) {
      const Tensor x = samples.values(dtype, {length});
      const Tensor y = samples.values(dtype, {length});
      const auto of = [](tsr_binary_op op, const tsr_tensor* a, const tsr_tensor* b) {
        return binary(nullptr, op, a, b);
      };
      const Tensor a = of(TSR_MAXIMUM, x, y);
      const Tensor b =
          of(TSR_SUBTRACT, of(TSR_DIVIDE, of(TSR_MINIMUM, y, of(TSR_MULTIPLY, a, number(2.0))), x),
             of(TSR_MULTIPLY, a, y));
      const Tensor expected =
          of(TSR_ADD,
             of(TSR_DIVIDE, number(3.0), unary(nullptr, TSR_SQRT, unary(nullptr, TSR_ABS, b))),
             of(TSR_SUBTRACT, of(TSR_MULTIPLY, x, y), of(TSR_MULTIPLY, b, b)));
      const Tensor unaligned =
          make(tsr_slice, zeros(dtype, {length + 1}), 0, int64_t{1}, length + 1, int64_t{1});
      for (const tensor::Isa isa : isas()) {
        ok(run_into(program, {x, y}, unaligned, context_for(isa)));
        expect_same(unaligned, expected);
      }
    }
  }
}

Test(program, short_rows_of_every_length_are_broadcast) {
  const Program program = compiled("x - y");
  Samples samples(6);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_INT64}) {
    for (int64_t length = 2; length < 19; ++length) {
      const Tensor column = samples.values(dtype, {1201, 1});
      const Tensor row = samples.values(dtype, {length});
      for (const tensor::Isa isa : isas()) {
        expect_same(run(program, {column, row}, context_for(isa)),
                    binary(nullptr, TSR_SUBTRACT, column, row));
      }
    }
  }
}

Test(program, a_step_of_a_simulation_updates_its_state_in_place) {
  const Program step = compiled("v = v - x / 2; x + v, v, sum(x)", {"x", "v"});
  cr_assert_eq(tsr_program_result_count(step), 3);
  const Tensor x = vector_of<double>({2, 4});
  const Tensor v = vector_of<double>({0, 1});
  const Tensor total = zeros(TSR_FLOAT64, {});
  ok(run_all_into(step, {x, v}, {x, v, total}));
  expect_same(x, vector_of<double>({1, 3}));
  expect_same(v, vector_of<double>({-1, -1}));
  cr_assert_eq(values_of<double>(total)[0], 6);

  ok(run_all_into(compiled("y, x"), {x, v}, {x, v}));
  expect_same(x, vector_of<double>({-1, -1}));
  expect_same(v, vector_of<double>({1, 3}));
}

Test(program, several_results_are_refused_together) {
  const Program program = compiled("x + 1, x ** y");
  const Tensor x = counting<int32_t>({5});
  const Tensor a = zeros(TSR_INT32, {5});
  const Tensor b = zeros(TSR_INT32, {5});
  refused(run_into(program, {x, x}, a), TSR_INVALID_ARGUMENT, "has 2 results, but 1");
  refused(run_all_into(program, {x, x}, {a, a}), TSR_INVALID_ARGUMENT, "results[1] overlap");
  refused(run_all_into(program, {x, x}, {a, zeros(TSR_INT32, {4})}), TSR_SHAPE_MISMATCH,
          "results[1]: ");
  refused(run_all_into(program, {x, unary(nullptr, TSR_NEGATIVE, x)}, {a, b}), TSR_INVALID_ARGUMENT,
          "negative power");
  expect_same(a, zeros(TSR_INT32, {5}));
}

Test(program, a_large_layer_norm_needs_little_memory_and_may_overwrite_its_inputs) {
  const Program program =
      compiled("d = exp(x - mean(x, -1, keepdims=True)); d / sum(d, 1, keepdims=True) * y");
  const Tensor x = Samples(7).values(TSR_FLOAT32, {1003, 1000});
  const Tensor row = make(tsr_select, x, 0, 0);
  const Tensor d = unary(
      nullptr, TSR_EXP,
      binary(nullptr, TSR_SUBTRACT, x, make(tsr_unsqueeze, reduced(nullptr, TSR_MEAN, x, {1}), 1)));
  const Tensor expected = binary(
      nullptr, TSR_MULTIPLY,
      binary(nullptr, TSR_DIVIDE, d, make(tsr_unsqueeze, reduced(nullptr, TSR_SUM, d, {1}), 1)),
      row);
  CountingAllocator allocator;
  const Context context = allocator.context();
  cr_assert_lt(allocator.peak_bytes_in([&] {
    ok(run_into(program, {x, row}, x, context));
  }),
               1'000'000);
  expect_same(x, expected);
}

Test(program, a_result_may_overlap_its_inputs) {
  const Program program = compiled("x * 2 + y + x");
  const Tensor x = counting({300, 300});
  const Tensor expected = run(program, {x, transposed(x)});
  ok(run_into(program, {x, transposed(x)}, x));
  expect_same(x, expected);

  const Program total = compiled("sum(x + y, axis=0)");
  const Tensor sums = run(total, {x, x});
  const Tensor row = make(tsr_select, x, 0, 0);
  ok(run_into(total, {x, x}, row));
  expect_same(row, sums);
}

Test(program, one_operation_on_a_transposed_input_may_take_an_element_of_its_result) {
  const Tensor x = transposed(counting({300, 300}));
  const Tensor result = binary(nullptr, TSR_ADD, zeros(TSR_FLOAT32, {300, 300}), number(5.0));
  const Tensor corner = make(tsr_select, make(tsr_select, result, 0, 0), 0, 0);
  ok(run_into(compiled("y * x"), {x, corner}, result));
  expect_same(result, binary(nullptr, TSR_MULTIPLY, x, number(5.0)));
}

Test(program, a_refused_run_writes_nothing) {
  const Tensor result = zeros(TSR_INT32, {5000});
  const Tensor x = counting<int32_t>({5000});
  refused(run_into(compiled("2 ** (4998 - x)"), {x, x}, result), TSR_INVALID_ARGUMENT, "power -1");
  refused(run_into(compiled("x / y"), {x, x}, result), TSR_UNSUPPORTED_DTYPE, "float64");
  refused(run_into(compiled("x + (y & 0.5)"), {x, x}, result), TSR_UNSUPPORTED_DTYPE,
          "column 8: bitwise_and");
  refused(run_into(compiled("x + y"), {x, number(int64_t{1} << 40)}, result), TSR_OUT_OF_RANGE,
          "column 3");
  refused(run_into(compiled("x + y"), {x, counting({3})}, result), TSR_SHAPE_MISMATCH,
          R"(input "y")");
  refused(run_into(compiled("sum(x)"), {x, x}, result), TSR_SHAPE_MISMATCH, "result has shape");
  refused(run_into(compiled("x"), {x}, result), TSR_INVALID_ARGUMENT, "2 names, but 1");
  refused(run_into(compiled("x"), {x, nullptr}, result), TSR_INVALID_ARGUMENT, "inputs[1] is NULL");
  expect_same(result, zeros(TSR_INT32, {5000}));
}

Test(program, a_warmed_up_run_into_allocates_nothing) {
  const Tensor x = counting({200, 300});
  const Tensor y = counting<int16_t>({300});
  for (const char* source : {"where(x > y, sqrt(x), -y) * 2", "mean(x * y + 1, axis=0)",
                             "a = exp(x - y); a / sum(a * a, axis=1, keepdims=True)"}) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    const Program program = compiled(source);
    const Tensor result = run(program, {x, y});
    const auto again = [&] { ok(run_into(program, {x, y}, result, context)); };
    again();
    cr_assert_eq(allocator.allocations_in(again), 0);
  }
}

Test(program, the_scratch_of_many_threads_is_kept_too) {
  CountingAllocator allocator;
  const Context context = allocator.context({.threads = 32});
  const Tensor column = counting({4096, 1});
  const Tensor row = counting({4096});
  const Program program = compiled("sum(x * y, axis=0)");
  const Tensor result = zeros(TSR_FLOAT32, {4096});
  const auto again = [&] { ok(run_into(program, {column, row}, result, context)); };
  cr_assert_gt(allocator.peak_bytes_in(again), 4 << 20);
  cr_assert_eq(allocator.allocations_in(again), 0);
}

Test(program, reducing_ten_to_the_eight_elements_takes_under_a_megabyte) {
  const Tensor column = counting({10'000, 1});
  const Tensor row = counting({10'000});
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Tensor result = zeros(TSR_FLOAT32, {10'000});
  const Program program = compiled("mean(x - y, axis=0)");
  cr_assert_lt(allocator.peak_bytes_in([&] {
    ok(run_into(program, {column, row}, result, context));
  }),
               1'000'000);
  cr_assert_float_eq(values_of<float>(result)[9999], -4999.5, 0.01);
}

Test(program, a_reduction_in_any_layout_has_the_bits_of_its_steps_and_holds_few_values) {
  struct Case {
    tsr_dtype dtype;
    Shape left, right;
    std::vector<int32_t> axes;
    bool transposes = false;
  };
  Samples samples(5);
  for (const Case& each :
       std::vector<Case>{{TSR_FLOAT32, {700, 900}, {900, 700}, {0, 1}, true},
                         {TSR_FLOAT32, {700, 900}, {900, 700}, {0}, true},
                         {TSR_FLOAT64, {40, 9000}, {9000, 40}, {1}, true},
                         {TSR_FLOAT32, {70, 90, 110}, {110, 90, 70}, {0, 2}, true},
                         {TSR_FLOAT32, {2000, 3, 70}, {70, 3, 2000}, {0, 1, 2}, true},
                         {TSR_FLOAT64, {400, 1, 3}, {1, 300, 3}, {0, 2}},
                         {TSR_FLOAT32, {150'000, 2, 1}, {1, 1, 2}, {0, 1, 2}},
                         {TSR_FLOAT32, {70'000, 3, 1}, {1, 1, 2}, {0, 2}},
                         {TSR_FLOAT32, {300, 7, 1, 7, 1}, {1, 1, 7, 1, 7}, {0, 2, 4}},
                         {TSR_FLOAT32, {17, 500, 9, 9}, {17, 1, 9, 9}, {0, 2}},
                         {TSR_INT32, {200'000, 3}, {3}, {0}},
                         {TSR_FLOAT16, {400'000, 3}, {3}, {0}}}) {
    const Tensor x = samples.values(each.dtype, each.left);
    Tensor y = samples.values(each.dtype, each.right);
    if (each.transposes) y = make(tsr_permute, y, TSR_ALL_AXES, nullptr);
    std::string source = "sum(x * y - x, axis=(";
    for (const int32_t axis : each.axes) source += std::to_string(axis) + ",";
    source += "))";
    const Program program = compiled(source);
    const Tensor terms = binary(nullptr, TSR_SUBTRACT, binary(nullptr, TSR_MULTIPLY, x, y), x);
    const Tensor expected = reduced(nullptr, TSR_SUM, terms, each.axes);
    for (const tensor::Isa isa : isas())
      expect_same(run(program, {x, y}, context_for(isa, 3)), expected, source);

    CountingAllocator allocator;
    const Context context = allocator.context();
    const Tensor result = make(tsr_copy, nullptr, expected);
    const auto again = [&] { ok(run_into(program, {x, y}, result, context)); };
    cr_assert_lt(allocator.peak_bytes_in(again), 1'000'000, "%s", source.c_str());
    cr_assert_eq(allocator.allocations_in(again), 0);
    expect_same(result, expected, source);
  }
}

Test(program, the_largest_program_has_bounded_scratch) {
  std::string source = "x";
  for (int i = 1; i < 330; ++i) source += " + y * " + std::to_string(i);
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Program program = compiled(source);
  const Tensor result = zeros(TSR_FLOAT64, {2, 3000});
  const Tensor y = counting<double>({3000});
  cr_assert_lt(allocator.peak_bytes_in([&] {
    ok(run_into(program, {result, y}, result, context));
  }),
               2'000'000);
  cr_assert_eq(values_of<double>(result).back(), 2999.0 * 329 * 330 / 2);
}

Test(program, running_out_of_memory_anywhere_is_an_error) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Names names{"x", "a_name_too_long_for_a_small_string"};
  const Tensor x = counting({100, 100});
  const Tensor result = zeros(TSR_FLOAT32, {100});
  const auto compile_and_run = [&] {
    tsr_program* program = nullptr;
    tsr_error* error =
        tsr_program_compile(context, "sum(exp(-x) + x * 0.25, 1)", 2, names.data(), &program);
    return error != nullptr ? error : run_into(Program(program), {x, x}, result, context);
  };
  cr_assert_gt(allocator.fail_each_allocation(
                   compile_and_run, [&] { expect_same(result, zeros(TSR_FLOAT32, {100})); }),
               5);
}

// A later slice or slab, or the copy of a smaller result, must not need more than came before.
Test(program, a_run_that_is_refused_memory_has_written_nothing) {
  for (const auto& each : std::vector<std::pair<const char*, Shape>>{
           {"x + 1, sum(x, axis=1)", {3000, 3}},
           {"x - mean(x, axis=1, keepdims=True)", {40'001, 2}},
           {"x - mean(x * x, axis=1, keepdims=True)", {300, 70, 8}},
           {"sum(x * x, axis=1)", {40'001, 2}},
           {"sum(x * x, axis=1)", {300, 70, 8}},
           {"x - max(x * y, axis=1, keepdims=True)", {33, 70'000}}}) {
    const char* source = each.first;
    const Shape& shape = each.second;
    const Program program = compiled(source);
    const Tensor x = counting(shape);
    const Tensor y = transposed(counting(Shape(shape.rbegin(), shape.rend())));
    const Inputs inputs{x, y};
    std::vector<tsr_tensor*> results(tsr_program_result_count(program));
    ok(tsr_program_run_all(nullptr, program, 2, inputs.data(), count(results), results.data()));
    std::vector<Tensor> expected;
    std::vector<Tensor> owners;
    for (tsr_tensor*& result : results) {
      const Tensor made(result);
      const tsr_dtype dtype = expected.empty() ? TSR_FLOAT32 : TSR_FLOAT64;
      expected.push_back(make(tsr_cast, nullptr, made, dtype));
      Shape spaced = shape_of(made);
      if (!owners.empty()) spaced[0] *= 2;
      owners.push_back(sliced(zeros(dtype, spaced), 0, spaced[0], owners.empty() ? 1 : 2));
      result = owners.back();
    }
    CountingAllocator allocator;
    const Context context = allocator.context();
    allocator.fail_each_allocation(
        [&] {
          tsr_context_trim(context);
          return run_all_into(program, inputs, results, context);
        },
        [&] {
          for (const Tensor& result : owners)
            expect_same(result, zeros(tsr_dtype_of(result), shape_of(result)), source);
        });
    for (size_t i = 0; i < owners.size(); ++i) expect_same(owners[i], expected[i], source);
  }
}

Test(program, many_threads_run_one_program) {
  const Program program = compiled("sum(x * x + y)");
  const Tensor x = counting<int64_t>({3000});
  std::array<std::jthread, 8> threads;
  for (int64_t y = 0; y < 8; ++y) {
    threads[y] = std::jthread([&, y] {
      for (int round = 0; round < 100; ++round) {
        const Tensor total = run(program, {x, number(y)});
        cr_assert_eq(values_of<int64_t>(total)[0], int64_t{2999} * 3000 * 5999 / 6 + 3000 * y);
      }
    });
  }
}
