// Every route of the decompositions, on every instruction set. tests/differential tries harder
// matrices.

#include <cmath>
#include <cstring>

#include "linalg/routes.h"
#include "linalg/workspace/driver.h"
#include "progress/check.h"
#include "support/operations.h"
#include "support/reference.h"
#include "support/samples.h"

using namespace test;

namespace {

using Results = std::vector<Tensor>;
using Outs = std::array<tsr_tensor**, 3>;

// A function of one operand, with up to three results.
struct Decomposition {
  using Function = tsr_error* (*)(tsr_context*, const tsr_tensor*, Outs);

  Decomposition(const char* label, size_t results, Function function)
      : name(label), count(results), call(function) {}

  Results of(tsr_context* context, const tsr_tensor* a) const {
    std::array<tsr_tensor*, 3> made{};
    ok(call(context, a, {&made[0], &made[1], &made[2]}));
    return {made.begin(), made.begin() + static_cast<ptrdiff_t>(count)};
  }

  const char* name;
  size_t count;
  Function call;
};

#define DECOMPOSITION(name, count, ...)                                                  \
  Decomposition(#name, count, [](tsr_context* context, const tsr_tensor* x, Outs outs) { \
    return tsr_##name(context, x, __VA_ARGS__);                                          \
  })

Decomposition qr() { return DECOMPOSITION(qr, 2, 0, outs[0], outs[1]); }
Decomposition svd() { return DECOMPOSITION(svd, 3, 0, outs[0], outs[1], outs[2]); }
Decomposition eigh() { return DECOMPOSITION(eigh, 2, 0, outs[0], outs[1]); }
Decomposition eig() { return DECOMPOSITION(eig, 2, 0, outs[0], outs[1]); }

std::vector<Decomposition> for_any_shape() {
  return {qr(), svd(), DECOMPOSITION(qr_pivoted, 3, 0, outs[0], outs[1], outs[2]),
          DECOMPOSITION(lstsq, 2, x, -1, 0, outs[0], outs[1]), DECOMPOSITION(pinv, 1, -1, outs[0])};
}

std::vector<Decomposition> for_squares() {
  return {eigh(), eig(), DECOMPOSITION(eigh_range, 2, 1, 1, 0, outs[0], outs[1]),
          DECOMPOSITION(eigh_banded, 2, TSR_BANDS_BY_ROW, 0, 1, 0, outs[0], outs[1]),
          DECOMPOSITION(matrix_power, 1, 5, outs[0])};
}

// Calls check(a decomposition, an operand) for each that takes these shapes.
template <class Check>
void for_each_case(tsr_dtype dtype, std::initializer_list<Shape> shapes, const Check& check) {
  for (const Shape& shape : shapes) {
    const Tensor a = Samples(1).values(dtype, shape);
    for (const Decomposition& each : for_any_shape()) check(each, a);
    if (shape.back() != shape[shape.size() - 2]) continue;
    for (const Decomposition& each : for_squares()) check(each, a);
  }
}

void expect_same_results(const Results& got, const Results& expected, const char* name) {
  for (size_t i = 0; i < got.size(); ++i) expect_same(got[i], expected[i], name);
}

Tensor product(const tsr_tensor* a, const tsr_tensor* b, uint32_t flags = 0) {
  return make(tsr_matmul, nullptr, a, b, flags);
}

// Column j times values[j].
Tensor scaled(const tsr_tensor* columns, const tsr_tensor* values) {
  return make(tsr_binary, nullptr, TSR_MULTIPLY, columns, make(tsr_unsqueeze, values, -2));
}

double largest(const tsr_tensor* x) {
  const Tensor norm = make(tsr_vector_norm, nullptr, x, TSR_ALL_AXES, nullptr, INFINITY, 0U);
  return static_cast<double>(reference::element(norm, 0).real());
}

// Within a multiple of rounding that grows with the sides of `a`, as in LAPACK's tests.
void expect_near(const tsr_tensor* got, const tsr_tensor* expected, const tsr_tensor* a,
                 double size) {
  const int32_t rank = tsr_rank(a);
  const auto sides = static_cast<double>(tsr_shape(a)[rank - 1] + tsr_shape(a)[rank - 2] + 16);
  const double error = largest(make(tsr_binary, nullptr, TSR_SUBTRACT, got, expected));
  cr_assert_leq(error, 4 * sides * size * reference::unit_roundoff(tsr_dtype_of(a)), "%g for %s",
                error, describe(a).c_str());
}

void expect_orthonormal(const tsr_tensor* columns) {
  const int64_t count = tsr_shape(columns)[tsr_rank(columns) - 1];
  expect_near(product(columns, columns, TSR_ADJOINT),
              make(tsr_eye, nullptr, TSR_BOOL, count, count, int64_t{0}), columns, 1);
}

void expect_eigenpairs(const tsr_tensor* a, const Results& pairs) {
  expect_near(product(a, pairs[1]), scaled(pairs[1], pairs[0]), a, largest(a));
  cr_assert_gt(largest(pairs[1]), 0.01);
}

Tensor hermitian(tsr_dtype dtype, const Shape& shape) {
  const Tensor x = Samples(2).values(dtype, shape);
  return product(x, x, TSR_ADJOINT);
}

void expect_all_right(tsr_context* context, tsr_dtype dtype, const Shape& shape) {
  const Tensor a = Samples(3).values(dtype, shape);
  const Results factors = qr().of(context, a);
  expect_orthonormal(factors[0]);
  expect_near(product(factors[0], factors[1]), a, a, largest(a));

  const Results singular = svd().of(context, a);
  expect_orthonormal(singular[0]);
  expect_near(product(scaled(singular[0], singular[1]), singular[2]), a, a, largest(a));

  const Tensor gram = hermitian(dtype, shape);
  const Results pairs = eigh().of(context, gram);
  expect_orthonormal(pairs[1]);
  expect_eigenpairs(gram, pairs);
}

void expect_some_of_a_band(const Forced& forced, tsr_dtype dtype, int64_t below) {
  const Tensor bands = make(tsr_banded_from_dense, nullptr, hermitian(dtype, {40, 40}),
                            TSR_BANDS_BY_ROW, below, below);
  const Tensor a = make(tsr_banded_to_dense, nullptr, bands, TSR_BANDS_BY_ROW, below);
  const Tensor lower = sliced(bands, below, 2 * below + 1, 1, 0);
  const Results pairs =
      DECOMPOSITION(eigh_banded, 2, TSR_BANDS_BY_ROW, 3, 20, 0, outs[0], outs[1]).of(forced, lower);
  forced.expect_taken();
  expect_orthonormal(pairs[1]);
  expect_eigenpairs(a, pairs);
  expect_near(pairs[0], make(tsr_eigvalsh, nullptr, a, int64_t{3}, int64_t{20}, 0U), a, largest(a));
}

}  // namespace

RouteTest(decompose_interleaved, is_right_for_whole_and_partial_groups) {
  for (const Shape& shape : {Shape{1, 1}, {70, 3, 3}, {2, 5, 7, 2}, {3, 2, 9}, {17, 17}}) {
    expect_all_right(forced, dtype, shape);
    forced.expect_taken();
  }
}

RouteTest(decompose_interleaved, gives_a_matrix_the_same_bits_among_any_others) {
  const Tensor batch = Samples(4).values(dtype, {67, 4, 4});
  for (const Decomposition& each : {qr(), svd(), eigh()}) {
    const Results whole = each.of(forced, batch);
    const Results alone = each.of(forced, sliced(batch, 65, 66, 1, 0));
    for (size_t i = 0; i < whole.size(); ++i)
      expect_same(alone[i], sliced(whole[i], 65, 66, 1, 0), each.name);
  }
  forced.expect_taken();
}

RouteTest(decompose_blocked, is_right_around_each_block_and_leaf) {
  for (const Shape& shape : {Shape{1, 1}, {3, 2, 2}, {17, 15}, {9, 31}, {50, 49}, {1030, 3}}) {
    expect_all_right(forced, dtype, shape);
    forced.expect_taken();
  }
  const Tensor a = Samples(5).values(dtype, {2, 23, 23});
  expect_eigenpairs(a, eig().of(forced, a));
}

RouteTest(larfb, is_right_for_whole_and_partial_blocks) {
  for (const Shape& shape : {Shape{70, 67}, {20, 55}}) {
    expect_all_right(forced, dtype, shape);
    forced.expect_taken();
  }
}

RouteTest(stebz, finds_a_range_of_a_tridiagonal_matrix) { expect_some_of_a_band(forced, dtype, 1); }

RouteTest(hbtrd, finds_a_range_of_a_band, Route::stebz) {
  for (const int64_t below : {2, 7, 39}) expect_some_of_a_band(forced, dtype, below);
}

RouteTest(hqr_multishift, is_right_at_small_orders) {
  for (const int64_t order : {1, 2, 3, 7, 16, 61}) {
    const Tensor a = Samples(order).values(dtype, {order, order});
    expect_eigenpairs(a, eig().of(forced, a));
    forced.expect_taken();
  }
}

Test(decompositions, have_the_same_bits_on_any_number_of_threads) {
  const auto check = [](const Decomposition& each, const tsr_tensor* a) {
    expect_same_results(each.of(context_with({.threads = 3}), a), each.of(nullptr, a), each.name);
  };
  for_each_case(TSR_FLOAT32, {{2100, 40}, {300, 3, 3}, {12, 20, 20}, {40, 90}}, check);
  // From this order, the passes of the reductions are shared too.
  const Tensor a = Samples(6).values(TSR_FLOAT32, {530, 530});
  for (const Decomposition& each : {qr(), svd(), eigh()}) check(each, a);
  check(eig(), Samples(7).values(TSR_FLOAT32, {190, 190}));
}

Test(decompositions, ignore_what_their_memory_held_before) {
  const Context spoilt = context_with(
      {.allocate = [](void*, size_t bytes) { return std::memset(std::malloc(bytes), 0xFF, bytes); },
       .deallocate = [](void*, void* block, size_t) { std::free(block); }});
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_COMPLEX128}) {
    for_each_case(dtype, {{5, 3, 3}, {2, 19, 19}, {153, 153}, {1027, 5}, {7, 35}},
                  [&](const Decomposition& each, const tsr_tensor* a) {
                    tsr_context_trim(spoilt);
                    expect_same_results(each.of(spoilt, a), each.of(nullptr, a), each.name);
                  });
  }
}

Test(decompositions, give_each_result_alone_as_they_do_with_the_others) {
  for_each_case(TSR_COMPLEX64, {{9, 3, 3}, {9, 2, 5}, {20, 20}, {45, 14}, {14, 45}},
                [](const Decomposition& each, const tsr_tensor* a) {
                  const Results all = each.of(nullptr, a);
                  for (size_t i = 0; i < each.count; ++i) {
                    const Tensor alone = make([&](tsr_tensor** out) {
                      Outs outs{};
                      outs[i] = out;
                      return each.call(nullptr, a, outs);
                    });
                    expect_same(alone, all[i], each.name);
                  }
                });
}

Test(decompositions, hold_a_few_copies_of_one_matrix_besides_their_results) {
  const auto expect_copies = [](const Decomposition& each, const tsr_tensor* a, int64_t most) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    int64_t bytes = 0;
    const int64_t peak = allocator.peak_bytes_in([&] {
      for (const Tensor& result : each.of(context, a)) bytes += count(bytes_of(result));
    });
    const int64_t* sides = tsr_shape(a) + tsr_rank(a) - 2;
    constexpr int64_t kForPanels = 512 << 10;
    cr_expect_leq(peak - bytes, most * sides[0] * sides[1] * 4 + kForPanels,
                  "%s of %s took %jd bytes", each.name, describe(a).c_str(), peak - bytes);
  };
  for (const Decomposition& each : for_any_shape()) {
    expect_copies(each, Samples(8).values(TSR_FLOAT32, {40'000, 8}), 4);
    expect_copies(each, Samples(8).values(TSR_FLOAT32, {200, 30, 30}), 0);
  }
  const Tensor square = Samples(9).values(TSR_FLOAT32, {400, 400});
  expect_copies(qr(), square, 4);
  expect_copies(eigh(), square, 5);
  expect_copies(svd(), square, 8);
}

Test(decompositions, name_the_first_matrix_that_does_not_converge) {
  tensor::linalg::FirstFailure failure;
  failure.note(11, tensor::linalg::Outcome::not_finite);
  failure.note(7, tensor::linalg::Outcome::not_converged);
  failure.note(2, tensor::linalg::Outcome::done);
  try {
    failure.raise(Shape{3, 5});
    cr_assert(false, "nothing was thrown");
  } catch (const tensor::Error& error) {
    cr_assert_eq(error.status(), TSR_NOT_CONVERGED);
    cr_assert(std::string(error.what()) ==
              "the iteration for matrix [1, 2] of the batch did not converge");
  }
}

Test(progress, of_decompositions) {
  for_each_case(TSR_FLOAT32, {{110, 110}, {5000, 6}, {600, 3, 3}, {20, 18, 18}},
                [](const Decomposition& each, const tsr_tensor* a) {
                  check((each.name + describe(a)).c_str(),
                        [&](tsr_context* context, tsr_tensor** out) {
                          return each.call(context, a, {out, nullptr, nullptr});
                        });
                });
  const Tensor a = hermitian(TSR_FLOAT64, {200, 100});
  check("generalised", calling(tsr_eigvalsh_generalized, a, a, int64_t{0}, int64_t{-1}, 0U));
  check("expm", calling(tsr_expm, Samples(1).values(TSR_FLOAT64, {60, 60})));
  const Tensor bands = Samples(1).values(TSR_FLOAT64, {3, 300});
  check("bands",
        calling(tsr_eigvalsh_banded, bands, TSR_BANDS_BY_ROW, int64_t{0}, int64_t{-1}, 0U));
}
