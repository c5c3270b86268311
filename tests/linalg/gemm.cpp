// Matrix products by every route, on every instruction set, with threads, and short of memory.

#include "linalg/routes.h"
#include "linalg/triangular_systems.h"
#include "support/counting_allocator.h"
#include "support/samples.h"

using namespace test;

namespace {

Tensor cast(const tsr_tensor* x, tsr_dtype dtype) { return make(tsr_cast, nullptr, x, dtype); }

// Their sums of products are exact in any order.
Tensor whole_numbers(Samples& samples, tsr_dtype dtype, const Shape& shape) {
  const Tensor x = zeros(TSR_COMPLEX128, shape);
  for (int64_t i = 0, parts = 2 * tsr_size(x); i < parts; ++i) {
    static_cast<double*>(tsr_data(x))[i] = static_cast<double>(samples.integer(-4, 4));
  }
  return cast(dtype >= TSR_COMPLEX64 ? x : make(tsr_real, x), dtype);
}

// For [B, M, K] and [B, K, N].
std::vector<Number> plain_product(const tsr_tensor* a, const tsr_tensor* b) {
  const std::vector<Number> left = numbers_of(a);
  const std::vector<Number> right = numbers_of(b);
  const int64_t rows = tsr_shape(a)[1];
  const int64_t depth = tsr_shape(a)[2];
  const int64_t columns = tsr_shape(b)[2];
  std::vector<Number> result(tsr_shape(a)[0] * rows * columns);
  for (int64_t row = 0; row < tsr_shape(a)[0] * rows; ++row) {
    for (int64_t k = 0; k < depth; ++k) {
      const Number* terms = &right[(row / rows * depth + k) * columns];
      for (int64_t j = 0; j < columns; ++j)
        result[row * columns + j] += left[row * depth + k] * terms[j];
    }
  }
  return result;
}

// The same matrices, lying by columns.
Tensor turned(const Tensor& x) {
  const int32_t order[] = {0, 2, 1};
  return make(tsr_permute, make(tsr_copy, nullptr, make(tsr_permute, x, 3, order)), 3, order);
}

// Each case is a batch, rows, depth and columns. Integers go with the real dtype of their size.
void check_exact(const Forced& forced, tsr_dtype dtype, const std::vector<Shape>& cases) {
  Samples samples(dtype);
  std::vector<tsr_dtype> dtypes{dtype};
  if (dtype < TSR_COMPLEX64) dtypes.push_back(dtype == TSR_FLOAT32 ? TSR_INT32 : TSR_INT64);
  for (const tsr_dtype each : dtypes) {
    for (const Shape& sides : cases) {
      const Tensor a = whole_numbers(samples, each, {sides[0], sides[1], sides[2]});
      const Tensor b = whole_numbers(samples, each, {sides[0], sides[2], sides[3]});
      const std::vector<Number> expected = plain_product(a, b);
      const auto check = [&](const Tensor& left, const Tensor& right, const Tensor& result) {
        ok(tsr_matmul_into(forced, left, right, 0, result));
        forced.expect_taken();
        cr_assert(numbers_of(result) == expected, "%s @ %s", describe(left).c_str(),
                  describe(right).c_str());
      };
      const Shape shape{sides[0], sides[1], sides[3]};
      check(a, b, zeros(each, shape));
      check(samples.scattered(a), samples.scattered(b), turned(zeros(each, shape)));
    }
  }
}

// Lengths on both sides of a tile, of a strip, and of a block of each route.
std::vector<Shape> small_cases() {
  return {{1, 2, 1, 2},  {1, 5, 3, 49},   {3, 4, 9, 8},   {1, 17, 37, 3},
          {35, 3, 2, 5}, {1, 2, 200, 25}, {1, 35, 17, 18}};
}

}  // namespace

RouteTest(gemm_interleaved, is_exact) { check_exact(forced, dtype, small_cases()); }
RouteTest(gemm_axpy, is_exact) { check_exact(forced, dtype, small_cases()); }
RouteTest(gemm_dot, is_exact) { check_exact(forced, dtype, small_cases()); }
RouteTest(gemm_packed, is_exact) { check_exact(forced, dtype, small_cases()); }
RouteTest(gemm_transposed, is_exact) { check_exact(forced, dtype, small_cases()); }

RouteTest(gemm_split_k, is_exact_with_and_without_terms_left_over, Route::gemm_dot) {
  check_exact(forced, dtype, {{1, 1, 16'384, 1}, {2, 2, 24'578, 1}});
}

RouteTest(gemm_pairwise, is_exact_for_any_number_of_runs, Route::gemm_axpy) {
  Samples samples(4);
  for (const int64_t depth : {513, 1536, 2100}) {
    const Tensor a = whole_numbers(samples, dtype, {2, 2, depth});
    const Tensor b = whole_numbers(samples, dtype, {2, depth, 9});
    cr_assert(numbers_of(make(tsr_matmul, forced, a, b, 0)) == plain_product(a, b));
    forced.expect_taken();
  }
}

// A copy of the matrix is not recognised, so both triangles of its product are computed.
RouteTest(syrk, has_the_bits_of_both_triangles) {
  Samples samples(5);
  const tsr_dtype each = dtype == TSR_COMPLEX64    ? TSR_FLOAT16
                         : dtype == TSR_COMPLEX128 ? TSR_INT64
                                                   : dtype;
  for (const Shape& shape : {Shape{1, 3, 1}, {1, 5, 9}, {3, 20, 49}, {1, 200, 77}}) {
    const Tensor x = samples.scattered(samples.values(each, shape));
    const Tensor expected = make(tsr_matmul, forced, x, make(tsr_copy, nullptr, x), TSR_ADJOINT);
    for (const Tensor& result :
         {zeros(each, shape_of(expected)), turned(zeros(each, shape_of(expected)))}) {
      ok(tsr_matmul_into(forced, x, x, TSR_ADJOINT, result));
      forced.expect_taken();
      expect_same(result, expected);
    }
  }
}

// Whole, in tiles for threads, in segments and in pairwise runs.
Test(matmul, a_matrix_times_its_own_transpose_has_the_bits_of_any_other_product) {
  Samples samples(6);
  for (const auto& [dtype, shape] : {std::pair{TSR_FLOAT64, Shape{210, 301}},
                                     {TSR_FLOAT32, {40, 1100}},
                                     {TSR_COMPLEX64, {200, 101}},
                                     {TSR_FLOAT64, {16'387, 30}},
                                     {TSR_FLOAT32, {66'000, 260}}}) {
    const Tensor x = samples.values(dtype, shape);
    const Tensor by_columns = make(tsr_permute, x, TSR_ALL_AXES, nullptr);
    const Tensor expected = make(tsr_matmul, nullptr, by_columns, make(tsr_copy, nullptr, x), 0);
    for (const int32_t threads : {1, 3}) {
      expect_same(make(tsr_matmul, context_with({.threads = threads}), by_columns, x, 0), expected);
    }
  }
}

Test(matmul, views_that_only_start_alike_are_not_taken_for_a_matrix_and_its_transpose) {
  Samples samples(7);
  const Tensor x = whole_numbers(samples, TSR_FLOAT64, {2, 70, 70});
  const Tensor first = make(tsr_slice, x, 0, 0, 1, 1);
  const Tensor narrow = make(tsr_slice, x, 2, 0, 60, 1);
  for (const Tensor& y : {first, narrow}) {
    expect_same(make(tsr_matmul, nullptr, x, y, TSR_ADJOINT),
                make(tsr_matmul, nullptr, x, make(tsr_copy, nullptr, y), TSR_ADJOINT));
  }
}

Test(matmul, every_kernel_is_exact_at_every_tail_length) {
  Samples samples(1);
  std::vector<Shape> cases;  // batch, rows, depth, columns
  for (int64_t n = 1; n <= 70; ++n) {
    cases.insert(
        cases.end(),
        {{1, 4 + n % 5, 5, n}, {1, 5, n, 1}, {1, 2, 1 + n % 11, 15 + n}, {15 + n, 2, 3, 2}});
  }
  cases.push_back({1, 5, 200, 7});
  for (const tsr_dtype dtype :
       {TSR_INT32, TSR_INT64, TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128}) {
    for (const Shape& sides : cases) {
      const Tensor a = whole_numbers(samples, dtype, {sides[0], sides[1], sides[2]});
      const Tensor b = whole_numbers(samples, dtype, {sides[0], sides[2], sides[3]});
      const std::vector<Number> expected = plain_product(a, b);
      for (const auto isa : isas()) {
        cr_assert(numbers_of(make(tsr_matmul, context_for(isa), a, b, 0)) == expected, "%s @ %s",
                  describe(a).c_str(), describe(b).c_str());
      }
    }
  }
}

Test(matmul, thin_deep_products_are_exact_whichever_operand_is_transposed) {
  Samples samples(1);
  const Context threaded = context_with({.threads = 3});
  for (const tsr_dtype dtype : {TSR_INT32, TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64}) {
    for (const Shape& sides : {Shape{4, 301, 4}, {37, 259, 7}, {6, 300, 41}, {19, 400, 90}}) {
      const Tensor a = whole_numbers(samples, dtype, {1, sides[0], sides[1]});
      const Tensor b = whole_numbers(samples, dtype, {1, sides[1], sides[2]});
      const std::vector<Number> expected = plain_product(a, b);
      for (const Tensor& left : {a, turned(a)}) {
        for (const Tensor& right : {b, turned(b)}) {
          cr_assert(numbers_of(make(tsr_matmul, threaded, left, right, 0)) == expected, "%s @ %s",
                    describe(left).c_str(), describe(right).c_str());
        }
      }
    }
  }
}

Test(matmul, threads_do_not_change_the_bits) {
  Samples samples(2);
  const std::vector<Shape> cases{{1, 150, 210, 130}, {2, 7, 200, 500},   {1, 1003, 450, 1},
                                 {1, 2, 300, 1501},  {1, 1, 300'001, 1}, {1, 5, 40'000, 5},
                                 {20'001, 3, 3, 3},  {1, 1003, 450, 7}};
  for (const Shape& sides : cases) {
    const Tensor a = samples.values(TSR_FLOAT32, {sides[0], sides[1], sides[2]});
    const Tensor b = samples.values(TSR_FLOAT32, {sides[0], sides[2], sides[3]});
    const Tensor alone = make(tsr_matmul, nullptr, a, b, 0);
    for (const int32_t threads : {2, 3, 6}) {
      expect_same(make(tsr_matmul, context_with({.threads = threads}), a, b, 0), alone);
    }
  }
}

Test(matmul, bfloat16_sums_in_float32) {
  const Tensor ones = cast(vector_of(std::vector<float>(1024, 1)), TSR_BFLOAT16);
  expect_same(make(tsr_matmul, nullptr, ones, ones, 0),
              cast(tensor_of<float>({}, {1024}), TSR_BFLOAT16));
}

Test(matmul, a_failed_call_writes_nothing_and_a_warm_one_allocates_nothing) {
  Samples samples(3);
  for (const tsr_dtype dtype : {TSR_FLOAT64, TSR_FLOAT16}) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    const Tensor x = samples.values(dtype, {70, 70});
    const Tensor result = zeros(dtype, {70, 70});
    const auto call = [&] { return tsr_matmul_into(context, x, x, 0, result); };
    cr_assert(allocator.fail_each_allocation(call, [&] {
      expect_same(result, zeros(dtype, {70, 70}));
    }) > 0);
    cr_assert(allocator.allocations_in([&] { ok(call()); }) == 0);
  }
}
