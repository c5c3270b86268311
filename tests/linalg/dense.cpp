// Dense factors on every instruction set, with threads, and short of memory.

#include <complex>

#include "linalg/routes.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/samples.h"

using namespace test;

namespace {

using Number = std::complex<double>;
using Factor = Owned<tsr_factor>;

constexpr std::array kInexact{TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128};

Tensor cast(const tsr_tensor* x, tsr_dtype dtype) { return make(tsr_cast, nullptr, x, dtype); }

std::vector<Number> numbers_of(const tsr_tensor* x) {
  const Tensor wide = cast(x, TSR_COMPLEX128);
  const auto* first = static_cast<const Number*>(tsr_data(wide));
  return {first, first + tsr_size(wide)};
}

// Batches that are absent, short of one vector, and past it along an outer axis.
std::vector<Shape> batches() { return {{}, {3}, {17, 2}}; }

Shape with_batch(Shape batch, int64_t rows, int64_t columns) {
  batch.insert(batch.end(), {rows, columns});
  return batch;
}

double rounding_of(const tsr_tensor* a) {
  const bool single = tsr_dtype_of(a) == TSR_FLOAT32 || tsr_dtype_of(a) == TSR_COMPLEX64;
  return (single ? 0x1p-23 : 0x1p-52) * static_cast<double>(tsr_shape(a)[tsr_rank(a) - 1]);
}

// Hermitian and well conditioned.
Tensor definite(Samples& samples, tsr_dtype dtype, const Shape& batch, int64_t order) {
  const Tensor tall = samples.values(dtype, with_batch(batch, 2 * order + 8, order));
  return make(tsr_matmul, nullptr, tall, tall, TSR_ADJOINT);
}

double largest(const std::vector<Number>& values) {
  double most = 0;
  for (const Number& value : values) {
    cr_assert(std::isfinite(std::norm(value)));
    most = std::max(most, std::norm(value));
  }
  return std::sqrt(most);
}

void expect_solves(tsr_context* context, const tsr_factor* factor, const tsr_tensor* a,
                   const tsr_tensor* b, uint32_t flags) {
  const Tensor x = make(tsr_factor_solve, context, factor, b, flags);
  const Tensor applied = make(tsr_matmul, nullptr, cast(a, TSR_COMPLEX128), x, flags);
  const double residual = largest(numbers_of(make(tsr_binary, nullptr, TSR_SUBTRACT, applied, b)));
  cr_assert(residual <= 8 * rounding_of(a) * largest(numbers_of(a)) * largest(numbers_of(x)),
            "%s and %s", describe(a).c_str(), describe(b).c_str());
}

// Undoes the pivots of L U, which must leave `a`.
void expect_multiplies_back(const tsr_factor* factor, const tsr_tensor* a) {
  const auto wide = [&](auto triangle) {
    return cast(make(triangle, nullptr, factor), TSR_COMPLEX128);
  };
  std::vector<Number> error =
      numbers_of(make(tsr_matmul, nullptr, wide(tsr_factor_lower), wide(tsr_factor_upper), 0));
  const std::vector<int64_t> pivots = values_of<int64_t>(make(tsr_factor_pivots, nullptr, factor));
  const int64_t order = tsr_shape(a)[tsr_rank(a) - 1];
  for (int64_t row = count(pivots) - 1; row >= 0; --row) {
    const int64_t other = row / order * order + pivots[row];
    for (int64_t j = 0; j < order; ++j) std::swap(error[row * order + j], error[other * order + j]);
  }
  const std::vector<Number> given = numbers_of(a);
  std::ranges::transform(error, given, error.begin(), std::minus<>());
  cr_assert(largest(error) <= 8 * rounding_of(a) * largest(given), "%s", describe(a).c_str());
}

void check_factoring(const Forced& forced, tsr_dtype dtype) {
  Samples samples(11);
  // One panel and several. The last has padded rows in complex128.
  for (const int64_t order : {1, 2, 5, 16, 17, 35}) {
    for (const Shape& batch : batches()) {
      const Tensor general = samples.values(dtype, with_batch(batch, order, order));
      expect_multiplies_back(make<tsr_factor>(tsr_lu, forced, samples.scattered(general), 0),
                             general);
      forced.expect_taken();
      const Tensor hermitian = definite(samples, dtype, batch, order);
      const auto rcond = [](const Factor& factor) {
        return numbers_of(make(tsr_factor_rcond, nullptr, factor)).back().real();
      };
      const double expected = rcond(make<tsr_factor>(tsr_lu, nullptr, hermitian, 0));
      for (const uint32_t flags : {0U, uint32_t{TSR_UPPER}}) {
        const Tensor half = make(flags == TSR_UPPER ? tsr_triu : tsr_tril, nullptr, hermitian, 0);
        const Factor factor = make<tsr_factor>(tsr_cholesky, forced, half, flags);
        forced.expect_taken();
        expect_multiplies_back(factor, hermitian);
        cr_assert_lt(std::abs(rcond(factor) / expected - 1), 1e-3, "%s", describe(half).c_str());
      }
    }
  }
}

void check_solving(const Forced& forced, tsr_dtype dtype) {
  Samples samples(12);
  for (const auto& [order, columns] : {std::pair{1, 2}, {3, 1}, {8, 18}, {9, 3}, {35, 2}}) {
    for (const Shape& batch : batches()) {
      const Tensor general = samples.values(dtype, with_batch(batch, order, order));
      const Tensor hermitian = definite(samples, dtype, batch, order);
      const Factor lu = make<tsr_factor>(tsr_lu, nullptr, general, 0);
      const Factor cholesky = make<tsr_factor>(tsr_cholesky, nullptr, hermitian, 0);
      // Either side may be the one that is broadcast.
      for (const Shape& sides : {Shape{}, batch.empty() ? Shape{5} : batch}) {
        const Tensor b =
            samples.scattered(samples.values(dtype, with_batch(sides, order, columns)));
        for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
          expect_solves(forced, lu, general, b, flags);
          forced.expect_taken();
          expect_solves(forced, cholesky, hermitian, b, flags);
          forced.expect_taken();
        }
      }
    }
  }
}

}  // namespace

RouteTest(getrf_interleaved, factors_multiply_back) { check_factoring(forced, dtype); }
RouteTest(getrf_blocked, factors_multiply_back) { check_factoring(forced, dtype); }
RouteTest(getrs_interleaved, leaves_a_small_residual) { check_solving(forced, dtype); }
RouteTest(getrs_gemv, leaves_a_small_residual) { check_solving(forced, dtype); }
RouteTest(getrs_trsm, leaves_a_small_residual) { check_solving(forced, dtype); }

Test(dense, every_kernel_solves_at_every_tail_length) {
  Samples samples(4);
  for (const tsr_dtype dtype : kInexact) {
    for (int64_t order = 1; order <= 34; ++order) {
      const int64_t batch = order <= 12 && order % 3 != 1 ? 17 : 1;
      const Tensor general = samples.values(dtype, {batch, order, order});
      const Tensor hermitian = definite(samples, dtype, {batch}, order);
      const Tensor b = samples.values(dtype, {batch, order, order % 4 == 0 ? 5 : 1});
      for (const auto isa : isas()) {
        const Context context = context_for(isa);
        const Factor lu = make<tsr_factor>(tsr_lu, context, general, 0);
        expect_solves(context, lu, general, b, 0);
        expect_solves(context, lu, general, b, TSR_ADJOINT);
        expect_solves(context, make<tsr_factor>(tsr_cholesky, context, hermitian, 0), hermitian, b,
                      0);
      }
    }
  }
}

// From one panel to several blocks.
Test(dense, cholesky_reads_one_triangle_measures_it_and_names_a_bad_row_at_any_order) {
  Samples samples(9);
  for (const auto& [dtype, order] : {std::pair{TSR_FLOAT32, 13},
                                     {TSR_COMPLEX64, 7},
                                     {TSR_COMPLEX64, 95},
                                     {TSR_FLOAT32, 101},
                                     {TSR_FLOAT64, 227},
                                     {TSR_COMPLEX128, 385}}) {
    const Tensor a = definite(samples, dtype, {1}, order);
    const Tensor b = samples.values(dtype, {1, order, 5});
    const auto rcond = [](const Factor& factor) {
      return numbers_of(make(tsr_factor_rcond, nullptr, factor))[0].real();
    };
    const double expected = rcond(make<tsr_factor>(tsr_lu, nullptr, a, 0));
    const uint32_t flags = order % 4 == 1 ? TSR_UPPER : 0;
    const Tensor half = make(tsr_copy, nullptr, a);
    const size_t size = tsr_dtype_size(dtype);
    for (int64_t i = 0; i < order; ++i) {
      const int64_t first = i * order + (flags == TSR_UPPER ? 0 : i + 1);
      auto* unused = static_cast<std::byte*>(tsr_data(half)) + first * size;
      std::memset(unused, 0xFF, (flags == TSR_UPPER ? i : order - 1 - i) * size);
    }
    for (const auto isa : isas()) {
      const Factor factor = make<tsr_factor>(tsr_cholesky, context_for(isa), half, flags);
      expect_solves(nullptr, factor, a, b, 0);
      cr_expect_lt(std::abs(rcond(factor) / expected - 1), 1e-3, "%s", describe(a).c_str());
    }
    std::memset(address_of(half, int64_t{order - 2} * (order + 1)), 0, size);
    refused(attempt<tsr_factor>(tsr_cholesky, nullptr, half, flags), TSR_NOT_POSITIVE_DEFINITE,
            "row " + std::to_string(order - 2) + " ");
  }
}

Test(dense, cholesky_ignores_the_imaginary_parts_of_the_diagonal) {
  Samples samples(10);
  for (const tsr_dtype dtype : {TSR_COMPLEX64, TSR_COMPLEX128}) {
    for (const int64_t order : {4, 50, 385}) {
      const Tensor a = definite(samples, dtype, {1}, order);
      const Factor expected = make<tsr_factor>(tsr_cholesky, nullptr, a, 0);
      for (const double part : {1e5, std::nan("")}) {
        const Tensor wide = cast(a, TSR_COMPLEX128);
        for (int64_t i = 0; i < order; ++i) {
          static_cast<Number*>(tsr_data(wide))[i * (order + 1)].imag(part);
        }
        const Factor factor = make<tsr_factor>(tsr_cholesky, nullptr, cast(wide, dtype), 0);
        for (const auto function : {tsr_factor_rcond, tsr_factor_lower}) {
          expect_same(make(function, nullptr, factor), make(function, nullptr, expected));
        }
      }
    }
  }
}

Test(dense, threads_do_not_change_the_bits) {
  Samples samples(5);
  for (const Shape& sides : {Shape{1, 560}, {9, 60}, {5001, 4}}) {
    const Tensor general = samples.values(TSR_FLOAT32, {sides[0], sides[1], sides[1]});
    const Tensor hermitian = definite(samples, TSR_FLOAT32, {sides[0]}, sides[1]);
    const auto root = [&](tsr_context* context) {
      return make(tsr_factor_lower, nullptr, make<tsr_factor>(tsr_cholesky, context, hermitian, 0));
    };
    const Context threaded = context_with({.threads = 3});
    expect_same(make(tsr_inv, threaded, general), make(tsr_inv, nullptr, general));
    expect_same(root(threaded), root(nullptr));
  }
}

Test(dense, a_broadcast_matrix_is_factored_once) {
  Samples samples(6);
  CountingAllocator allocator;
  const Context context = allocator.context();
  const Shape shape{1000, 30, 30};
  const Tensor many =
      make(tsr_broadcast_to, definite(samples, TSR_FLOAT64, {1}, 30), 3, shape.data());
  for (const auto function : {tsr_lu, tsr_cholesky}) {
    cr_assert(allocator.peak_bytes_in([&] { make<tsr_factor>(function, context, many, 0); }) <
              100'000);
  }
}

Test(dense, a_failed_solve_writes_nothing_and_a_warm_one_allocates_nothing) {
  Samples samples(7);
  for (const Shape& shape : {Shape{1, 300, 1}, {1, 200, 9}, {20, 8, 2}}) {
    const Tensor a = definite(samples, TSR_FLOAT64, {shape[0]}, shape[1]);
    const Tensor b = samples.values(TSR_FLOAT64, shape);
    for (const auto function : {tsr_lu, tsr_cholesky}) {
      const Factor factor = make<tsr_factor>(function, nullptr, a, 0);
      for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
        CountingAllocator allocator;
        const Context context = allocator.context();
        const Tensor x = zeros(TSR_FLOAT64, shape);
        const auto call = [&] { return tsr_factor_solve_into(context, factor, b, flags, x); };
        cr_assert(allocator.fail_each_allocation(
                      call, [&] { expect_same(x, zeros(TSR_FLOAT64, shape)); }) > 0);
        cr_assert(allocator.allocations_in([&] { ok(call()); }) == 0);
      }
    }
  }
}

Test(dense, solving_or_inverting_into_a_result_writes_nothing_if_it_fails_and_is_real_time) {
  Samples samples(13);
  for (const Shape& shape : {Shape{1, 70, 70}, {20, 8, 8}}) {
    const Tensor a = definite(samples, TSR_FLOAT64, {shape[0]}, shape[1]);
    for (const tsr_dtype dtype : {TSR_FLOAT64, TSR_FLOAT32}) {
      for (const bool inverts : {false, true}) {
        CountingAllocator allocator;
        const Context context = allocator.context();
        const Tensor x = zeros(dtype, shape);
        const auto call = [&](const Tensor& matrix) {
          return inverts ? tsr_inv_into(context, matrix, 0, x)
                         : tsr_solve_into(context, matrix, a, 0, x);
        };
        const auto expect_unchanged = [&] { expect_same(x, zeros(dtype, shape)); };
        refused(call(zeros(TSR_FLOAT64, shape)), TSR_SINGULAR, "singular");
        expect_unchanged();
        tsr_context_trim(context);
        cr_assert(allocator.fail_each_allocation([&] { return call(a); }, expect_unchanged) > 0);
        cr_assert(allocator.allocations_in([&] { ok(call(a)); }) == 0);
      }
    }
  }
}

Test(dense, running_out_of_memory_while_factoring_leaks_nothing) {
  Samples samples(8);
  const Tensor a = definite(samples, TSR_FLOAT64, {1}, 70);
  for (const auto function : {tsr_lu, tsr_cholesky}) {
    CountingAllocator allocator;
    const Context context = allocator.context();
    tsr_factor* factor = nullptr;
    cr_assert(allocator.fail_each_allocation([&] { return function(context, a, 0, &factor); },
                                             [&] { cr_assert(factor == nullptr); }) >= 3);
    tsr_factor_release(factor);
  }
}
