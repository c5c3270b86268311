// The triangular solves' contract: shapes, dtypes, strides, overlap, errors and memory.

#include <cmath>
#include <limits>

#include "linalg/triangular_systems.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/system.h"

using namespace test;

namespace {

const float kNan = std::nanf("");

Tensor stretched(float value, const Shape& shape) {
  return make(tsr_broadcast_to, tensor_of<float>({}, {value}), count(shape), shape.data());
}

Tensor copy_of(const tsr_tensor* x) { return make(tsr_copy, nullptr, x); }

System banded(const Tensor& bands, const Tensor& rhs) {
  return {bands, rhs, TSR_BANDS_BY_ROW, TSR_LOWER};
}

System random_system(Samples& samples, tsr_dtype dtype) {
  const Shape batch = samples.pick<Shape>({{}, {}, {3}, {2, 1, 3}, {18}, {2, 9}, {0}});
  const Sizes sizes{samples.pick<int64_t>({1, 2, 3, 6, 12, 45}),
                    samples.integer(0, batch.empty() && samples.one_in(3) ? 280 : 40),
                    samples.pick<int64_t>({0, 1, 1, 1, 2, 3, 8, 26}),
                    samples.broadcastable_to(batch), samples.broadcastable_to(batch)};
  System system =
      System::random(samples, dtype, sizes, samples.integer(kDense, 4), samples.integer(0, 7));
  if (samples.one_in(6)) system.rhs = samples.values(dtype, {sizes.order});
  return system;
}

}  // namespace

Test(triangular, a_worked_example_holds_in_both_layouts_and_dense) {
  const Tensor rhs = vector_of<float>({2, 7, 29, 54});
  const Tensor by_row = tensor_of<float>({3, 4}, {2, 3, 4, 5, kNan, 1, 5, 6, kNan, kNan, 7, 8});
  const Tensor by_column = tensor_of<float>({3, 4}, {2, 3, 4, 5, 1, 5, 6, kNan, 7, 8, kNan, kNan});
  const Tensor dense = tensor_of<float>({4, 4}, {2, 9, 9, 9, 1, 3, 9, 9, 7, 5, 4, 9, 0, 8, 6, 5});
  for (const System& system :
       {banded(by_row, rhs), System{by_column, rhs, TSR_BANDS_BY_COLUMN, TSR_LOWER},
        System{dense, rhs, kDense, TSR_LOWER},
        System{by_row, vector_of<float>({25, 53, 36, 20}), TSR_BANDS_BY_ROW, TSR_ADJOINT}}) {
    const auto x = values_of<float>(system.solve());
    cr_assert(x.size() == 4);
    for (int i = 0; i < 4; ++i) cr_assert(std::abs(x[i] - static_cast<float>(i + 1)) < 1e-5);
  }
  expect_same(rhs, vector_of<float>({2, 7, 29, 54}));
}

Test(triangular, any_shapes_strides_flags_and_alignments_match_plain_substitution) {
  Samples samples(10);
  for (int trial = 0; trial < 700; ++trial) {
    System system = random_system(samples, samples.pick(solved_dtypes()));
    system.matrix = samples.scattered(system.matrix);
    system.rhs = samples.scattered(system.rhs);
    const Context context = context_for(samples.pick(isas()), samples.integer(1, 2));
    const Tensor fresh = system.solve(context);
    system.expect_solved_by(fresh);
    const Tensor given = samples.scattered(zeros(tsr_dtype_of(fresh), shape_of(fresh)));
    ok(system.solve_into(context, given));
    // The result's strides have a say in the way of solving, and so in the last bits.
    system.expect_solved_by(given);
  }
}

Test(triangular, mixed_dtypes_are_cast_on_the_way_in_and_out) {
  Samples samples(11);
  for (int trial = 0; trial < 300; ++trial) {
    System system = random_system(
        samples, samples.pick<tsr_dtype>({TSR_FLOAT16, TSR_BFLOAT16, TSR_FLOAT32, TSR_COMPLEX64}));
    const auto dtype = samples.pick<tsr_dtype>(
        {TSR_BOOL, TSR_INT8, TSR_INT64, TSR_FLOAT16, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128});
    const Tensor small = samples.values(TSR_FLOAT32, shape_of(system.rhs));
    system.rhs = samples.scattered(make(tsr_cast, nullptr, small, dtype));
    const Tensor fresh = system.solve();
    system.expect_solved_by(fresh);
    const tsr_dtype narrow = tsr_dtype_of(fresh) >= TSR_COMPLEX64 ? TSR_COMPLEX64 : TSR_FLOAT16;
    const Tensor given = samples.scattered(zeros(narrow, shape_of(fresh)));
    ok(system.solve_into(nullptr, given));
    system.expect_solved_by(given);
  }
}

Test(triangular, dtypes_promote_as_in_numpy_and_integers_solve_in_float64) {
  const std::vector<std::array<tsr_dtype, 3>> table{
      {TSR_BOOL, TSR_BOOL, TSR_FLOAT64},           {TSR_INT8, TSR_UINT16, TSR_FLOAT64},
      {TSR_INT16, TSR_FLOAT32, TSR_FLOAT32},       {TSR_FLOAT32, TSR_INT32, TSR_FLOAT64},
      {TSR_FLOAT16, TSR_FLOAT16, TSR_FLOAT16},     {TSR_FLOAT16, TSR_BFLOAT16, TSR_FLOAT32},
      {TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128}};
  for (const auto& row : table) {
    const System system = banded(from_numbers(row[0], {2, 3}, {1, 1, 1, 0, 1, 1}),
                                 from_numbers(row[1], {3}, {1, 0, 1}));
    expect_same(system.solve(), from_numbers(row[2], {3}, {1, -1, 2}));
  }
}

Test(triangular, zero_strides_repeat_bands_and_right_hand_sides) {
  for (const int64_t columns : {1, 30}) {
    const System system = banded(stretched(2, {2, 300}), stretched(3, {300, columns}));
    system.expect_solved_by(system.solve());
  }
}

Test(triangular, batch_axes_broadcast_and_a_vector_stays_a_vector) {
  const Tensor bands = stretched(1, {2, 3, 4});
  cr_assert(shape_of(banded(bands, stretched(1, {5, 1, 4, 7})).solve()) == (Shape{5, 2, 4, 7}));
  cr_assert(shape_of(banded(bands, stretched(1, {4})).solve()) == (Shape{2, 4}));
  cr_assert(shape_of(banded(bands, stretched(1, {0, 1, 4, 7})).solve()) == (Shape{0, 2, 4, 7}));
  cr_assert(shape_of(banded(stretched(1, {0, 0}), stretched(1, {0, 3})).solve()) == (Shape{0, 3}));
}

Test(triangular, solving_in_place_gives_the_same_bits_and_allocates_nothing_once_warm) {
  Samples samples(12);
  CountingAllocator allocator;
  const Context context = allocator.context();
  for (const uint32_t flags : {TSR_LOWER, TSR_UPPER}) {
    for (System& system : system_for_each_path(samples, TSR_FLOAT64, flags)) {
      const Tensor expected = system.solve(context);
      const Tensor given = system.rhs;
      system.rhs = samples.scattered(given);
      ok(system.solve_into(context, system.rhs));
      ok(tsr_copy_into(nullptr, given, system.rhs));
      cr_assert(allocator.allocations_in([&] { ok(system.solve_into(context, system.rhs)); }) == 0);
      expect_same(system.rhs, expected);
      cr_assert(allocator.allocations_in([&] { system.solve(context); }) <= 2);
    }
  }
}

Test(triangular, a_result_may_overlap_either_operand) {
  Samples samples(13);
  for (const tsr_align align : {kDense, tsr_align{TSR_BANDS_BY_COLUMN}}) {
    const System system = System::random(samples, TSR_FLOAT32, {40, 40, 40}, align, TSR_LOWER);
    const Tensor expected = system.solve();
    const Tensor transposed = make(tsr_permute, system.rhs, TSR_ALL_AXES, nullptr);
    const Tensor rhs = copy_of(system.rhs);
    ok(system.solve_into(nullptr, transposed));
    expect_same(transposed, expected);
    ok(System{system.matrix, rhs, align, TSR_LOWER}.solve_into(nullptr, system.matrix));
    expect_same(system.matrix, expected);
  }
}

// Each stored row ends, or starts, at the edge of a page that faults.
Test(triangular, padding_and_the_unused_triangle_are_never_read) {
  const int64_t page = page_size() / static_cast<int64_t>(sizeof(float));
  constexpr int64_t kOrder = 200;
  const int64_t bytes = (2 * kOrder + 2) * page_size();
  const GuardedPages pages(bytes);
  for (int64_t row = 0; row < kOrder; ++row) {
    std::byte* opened = pages.open((2 * row + 1) * page_size(), page_size());
    std::fill_n(reinterpret_cast<float*>(opened), page, 1.0F);
  }
  struct Placement {
    tsr_align align;
    uint32_t flags;
    int64_t rows, row_stride, offset;
  };
  for (const Placement& place : std::vector<Placement>{
           {TSR_BANDS_BY_ROW, TSR_LOWER, 40, 2 * page - 1, page},
           {TSR_BANDS_BY_ROW, TSR_UNIT_DIAGONAL, 2, page - 1, 0},
           {TSR_BANDS_BY_COLUMN, TSR_ADJOINT, 7, 2 * page + 1, 2 * page - kOrder},
           {kDense, TSR_LOWER, kOrder, 2 * page - 1, 2 * page - 1},
           {kDense, TSR_UNIT_DIAGONAL | TSR_ADJOINT, kOrder, 2 * page - 1, 2 * page},
           {kDense, TSR_UPPER, kOrder, 2 * page - 1, page}}) {
    const Shape shape{place.rows, kOrder};
    const Shape strides{place.row_stride, 1};
    const Tensor matrix =
        make(tsr_wrap, nullptr, TSR_FLOAT32, 2, shape.data(), strides.data(), pages.data(), bytes,
             place.offset * sizeof(float), 0U, nullptr, nullptr);
    for (const int64_t columns : {1, 29}) {
      const Tensor rhs = stretched(1, {kOrder, columns});
      expect_same(System{matrix, rhs, place.align, place.flags}.solve(),
                  System{stretched(1, shape), rhs, place.align, place.flags}.solve());
    }
  }
}

Test(triangular, a_zero_pivot_is_named_before_anything_is_written) {
  Samples samples(14);
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (tsr_align align = kDense; align <= 4; ++align) {
      const uint32_t flags = samples.integer(0, 3);
      System system = System::random(samples, dtype, {3, 21, 2, {2, 3}}, align, flags);
      system.set(5, 17, 17, -0.0);
      const Tensor result = samples.values(dtype, {2, 3, 21, 2});
      const Tensor before = copy_of(result);
      refused(system.solve_into(nullptr, result), TSR_SINGULAR,
              "matrix [1, 2] of the batch is singular: its pivot in row 17 is 0");
      expect_same(result, before);
      system.flags |= TSR_UNIT_DIAGONAL;
      system.expect_solved_by(system.solve());
    }
  }
}

Test(triangular, a_zero_pivot_is_found_in_every_dtype) {
  for (const tsr_dtype dtype : all_dtypes()) {
    const System system = banded(from_numbers(dtype, {1, 3}, {1, 1, 0}), stretched(1, {3}));
    refused(system.attempt_solve(), TSR_SINGULAR, "the matrix is singular: its pivot in row 2");
  }
}

Test(triangular, bad_arguments_are_refused_with_their_cause) {
  const Tensor bands = stretched(1, {3, 512});
  const Tensor rhs = stretched(1, {512, 4});
  refused(banded(bands, stretched(1, {500, 4})).attempt_solve(), TSR_SHAPE_MISMATCH,
          "bands [3, 512] describe a 512 x 512 matrix, but rhs [500, 4] has 500 rows");
  refused(banded(stretched(1, {512}), rhs).attempt_solve(), TSR_SHAPE_MISMATCH, "not [512]");
  refused(banded(bands, stretched(1, {})).attempt_solve(), TSR_SHAPE_MISMATCH, "rhs must be");
  refused(banded(stretched(1, {0, 512}), rhs).attempt_solve(), TSR_SHAPE_MISMATCH, "main diagonal");
  refused(banded(stretched(1, {2, 1, 4}), stretched(1, {3, 4, 1})).attempt_solve(),
          TSR_SHAPE_MISMATCH, "bands [2, 1, 4] and rhs [3, 4, 1] do not broadcast");
  refused(System{bands, rhs, kDense, 0}.attempt_solve(), TSR_SHAPE_MISMATCH, "must be square");
  refused(System{bands, rhs, 1, 8}.attempt_solve(), TSR_INVALID_ARGUMENT, "unknown flag bits 8");
  for (const tsr_align align : {0, 5}) {
    refused(attempt(tsr_banded_triangular_solve, nullptr, bands, align, rhs, 0U),
            TSR_INVALID_ARGUMENT, "unknown alignment");
  }
  refused(banded({}, rhs).attempt_solve(), TSR_INVALID_ARGUMENT, "bands is NULL");

  const System system = banded(bands, rhs);
  refused(system.solve_into(nullptr, zeros(TSR_FLOAT32, {512})), TSR_SHAPE_MISMATCH, "[512, 4]");
  refused(system.solve_into(nullptr, zeros(TSR_INT32, {512, 4})), TSR_UNSUPPORTED_DTYPE, "int32");
  refused(system.solve_into(nullptr, rhs), TSR_NOT_WRITABLE);
  refused(system.solve_into(nullptr, nullptr), TSR_INVALID_ARGUMENT, "result is NULL");
}

Test(triangular, scratch_does_not_grow_with_the_order_even_when_casting) {
  constexpr int64_t kOrder = 300'000;
  for (const int64_t columns : {1, 6}) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    const System system = banded(stretched(1, {12, kOrder}), zeros(TSR_FLOAT64, {kOrder, columns}));
    const Tensor result = zeros(TSR_FLOAT32, {kOrder, columns});
    cr_assert(allocator.peak_bytes_in([&] { ok(system.solve_into(context, result)); }) < 200'000);
  }
}

Test(triangular, running_out_of_memory_leaves_the_result_unchanged) {
  Samples samples(15);
  for (const System& system : system_for_each_path(samples, TSR_COMPLEX128, TSR_UPPER)) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    const Tensor expected = system.solve();
    const Tensor before = copy_of(system.rhs);
    const Tensor reversed = make(tsr_slice, system.rhs, -2, INT64_MAX, INT64_MIN, -1);
    const int64_t failures =
        allocator.fail_each_allocation([&] { return system.solve_into(context, reversed); },
                                       [&] { expect_same(system.rhs, before); });
    // The overlap costs a copy, and all but a short vector need scratch.
    cr_assert(failures >= (tsr_size(system.rhs) > 40 ? 2 : 1));
    expect_same(reversed, expected);
  }
}
