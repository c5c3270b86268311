// Banded factors, solves and products on every instruction set, with threads, and their memory.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "linalg/banded_systems.h"
#include "support/counting_allocator.h"
#include "support/isas.h"

using namespace test;

namespace {

using Factor = Owned<tsr_factor>;

constexpr std::array<tsr_dtype, 4> kDTypes{TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128};

// Each kernel, with every length of tail in its rows, columns or systems.
std::vector<BandSizes> sizes_for_every_kernel() {
  std::vector<BandSizes> all{{1, 1, 1100, 1}, {1, 2, 1100, 1}, {1, 3, 300, 70},
                             {1, 57, 250, 1}, {9, 1, 150, 1},  {9, 2, 150, 1}};
  for (int64_t tail = 1; tail <= 17; ++tail) {
    all.push_back({1, tail, 20 + tail, tail});
    all.push_back({15 + tail, 1, tail, 1});
    all.push_back({tail, 2, 18 - tail, 1});
  }
  return all;
}

}  // namespace

Test(banded, every_instruction_set_is_backward_stable) {
  for (const tsr_dtype dtype : kDTypes) {
    for (const BandSizes& sizes : sizes_for_every_kernel()) {
      for (const bool definite : {true, false}) {
        const BandedProblem p(dtype, sizes, definite);
        for (const auto isa : isas()) {
          const Context context = context_for(isa);
          const auto expect_small = [&](const char* call, const Tensor& x, const Tensor& y) {
            cr_assert_lt(p.residual(x, y), 30, "%s of %s on instruction set %d", call,
                         describe(p.bands).c_str(), static_cast<int>(isa));
          };
          const Factor lu = p.lu(context);
          expect_small("solve", p.solve(context), p.rhs);
          expect_small("adjoint", make(tsr_factor_solve, context, lu, p.rhs, TSR_ADJOINT), p.rhs);
          if (!definite) continue;
          expect_small("cholesky", make(tsr_factor_solve, context, p.cholesky(context), p.rhs, 0),
                       p.rhs);
          expect_small("product", p.rhs,
                       make(tsr_banded_matmul, context, p.bands, kLayout, sizes.below, p.rhs, 0));
        }
      }
    }
  }
}

Test(banded, a_late_swap_leaves_earlier_rows_without_fill_in) {
  for (const BandSizes sizes : {BandSizes{1, 2, 2000, 1}, BandSizes{2, 9, 700, 3},
                                BandSizes{40, 2, 300, 1}, BandSizes{3, 50, 300, 1}}) {
    const BandedProblem swapping(TSR_FLOAT64, sizes, false);
    const BandedProblem p(TSR_FLOAT64, sizes, true);
    // Freed factors leave their fill-in in the memory that the next ones get.
    swapping.lu(nullptr);
    const int64_t last_diagonal = tsr_size(p.bands) - sizes.below * sizes.order;
    static_cast<double*>(tsr_data(p.bands))[last_diagonal - 20] = 0;
    const Factor lu = p.lu(nullptr);
    cr_expect_gt(values_of<int64_t>(make(tsr_factor_pivots, nullptr, lu)).end()[-20],
                 sizes.order - 20);
    const Tensor product =
        make(tsr_banded_matmul, nullptr, p.bands, kLayout, sizes.below, p.rhs, 0);
    const auto solved = values_of<double>(make(tsr_factor_solve, nullptr, lu, product, 0));
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-10; };
    cr_expect(std::ranges::equal(solved, values_of<double>(p.rhs), close));
  }
}

Test(banded, threads_do_not_change_the_bits) {
  const Context threaded = context_with({.threads = 3});
  for (const BandSizes sizes : {BandSizes{900, 1, 64, 1}, BandSizes{300, 2, 50, 1},
                                BandSizes{1, 5, 400, 201}, BandSizes{5, 20, 300, 2}}) {
    for (const bool definite : {true, false}) {
      const BandedProblem p(TSR_FLOAT32, sizes, definite);
      for (const auto call : {tsr_solve_banded, tsr_banded_matmul}) {
        expect_same(make(call, threaded, p.bands, kLayout, sizes.below, p.rhs, 0),
                    make(call, nullptr, p.bands, kLayout, sizes.below, p.rhs, 0));
      }
      expect_same(make(tsr_factor_rcond, threaded, p.lu(threaded)),
                  make(tsr_factor_rcond, nullptr, p.lu(nullptr)));
    }
  }
}

// Four threads cut such systems into segments, and one does not. That must not decide whether they
// pass the screen: neither with a row that is small but for its first element, nor with sums that
// grow past the moderate range.
Test(banded, threads_do_not_change_the_bits_of_long_tridiagonal_systems) {
  for (const bool has_small_row : {true, false}) {
    const BandedProblem p(TSR_FLOAT64, {32, 1, 3100, 1}, true);
    for (int64_t system = 0; system < 32 && has_small_row; ++system) {
      p.set(system, 99, 100, 2);
      p.set(system, 100, 99, 2);
      for (const int64_t column : {100, 101}) p.set(system, 100, column, 1e-4);
    }
    if (!has_small_row)
      std::fill_n(static_cast<double*>(tsr_data(p.rhs)), tsr_size(p.rhs), 0x1.fp255);
    const Tensor x = p.solve(nullptr);
    cr_expect_lt(p.residual(x, p.rhs), 30);
    expect_same(p.solve(context_with({.threads = 4})), x);
  }
}

Test(banded, into_forms_fail_cleanly_and_then_allocate_nothing) {
  int64_t failures = 0;
  for (const BandSizes sizes : {BandSizes{1, 1, 3000, 1}, BandSizes{40, 1, 64, 1},
                                BandSizes{1, 9, 500, 30}, BandSizes{2, 50, 130, 1}}) {
    for (const tsr_dtype dtype : {TSR_FLOAT64, TSR_COMPLEX64}) {
      const BandedProblem p(TSR_FLOAT64, sizes, false);
      const Factor lu = p.lu(nullptr);
      const Tensor blank = zeros(dtype, shape_of(p.rhs));
      const std::array<std::function<tsr_error*(tsr_context*, tsr_tensor*)>, 3> calls{
          [&](auto* context, auto* x) { return tsr_factor_solve_into(context, lu, p.rhs, 0, x); },
          [&](auto* context, auto* x) {
            return tsr_solve_banded_into(context, p.bands, kLayout, sizes.below, p.rhs, 0, x);
          },
          [&](auto* context, auto* x) {
            return tsr_banded_matmul_into(context, p.bands, kLayout, sizes.below, p.rhs, 0, x);
          }};
      for (const auto& call : calls) {
        CountingAllocator allocator;
        const Context context = allocator.context();
        const Tensor result = zeros(dtype, shape_of(p.rhs));
        const auto check = [&] {
          expect_same(result, blank);
          tsr_context_trim(context);
        };
        failures += allocator.fail_each_allocation([&] { return call(context, result); }, check);
        for (int warming = 0; warming < 2; ++warming) ok(call(context, result));
        cr_expect_eq(allocator.allocations_in([&] { ok(call(context, result)); }), 0);
      }
    }
  }
  cr_expect_gt(failures, 0);
}

Test(banded, factors_leak_nothing_when_memory_runs_out_and_outlive_their_context) {
  const BandedProblem p(TSR_COMPLEX64, {3, 6, 200, 1}, false);
  CountingAllocator allocator;
  tsr_factor* made = nullptr;
  {
    const Context context = allocator.context();
    allocator.fail_each_allocation(
        [&] { return tsr_banded_lu(context, p.bands, kLayout, 6, 0, &made); },
        [&] { cr_expect_null(made); });
    for (const auto read : {tsr_factor_inv, tsr_factor_det, tsr_factor_rcond, tsr_factor_lower,
                            tsr_factor_upper, tsr_factor_pivots}) {
      tsr_tensor* out = nullptr;
      allocator.fail_each_allocation([&] { return read(context, made, &out); },
                                     [&] { cr_expect_null(out); });
      tsr_release(out);
    }
  }
  const Factor lu(made);
  cr_expect_eq(tsr_factor_dtype(lu), TSR_COMPLEX64);
  cr_expect(Shape(tsr_factor_shape(lu), tsr_factor_shape(lu) + tsr_factor_rank(lu)) ==
            Shape({3, 200, 200}));
  cr_expect_lt(p.residual(make(tsr_factor_solve, nullptr, lu, p.rhs, 0), p.rhs), 30);
}

Test(banded, memory_follows_the_bands_and_a_repeated_matrix_is_held_once) {
  constexpr int64_t kOrder = 100'000;
  const BandedProblem p(TSR_FLOAT64, {1, 2, kOrder, 1}, false);
  const Shape shape{1'000'000, 5, kOrder};
  const Tensor repeated = make(tsr_broadcast_to, p.bands, count(shape), shape.data());
  CountingAllocator allocator;
  const Context context = allocator.context();
  const int64_t peak = allocator.peak_bytes_in(
      [&] { make<tsr_factor>(tsr_banded_lu, context, repeated, kLayout, 2, 0); });
  // Five diagonals, two of fill-in and the swaps.
  cr_expect_lt(peak, 8 * kOrder * 8 + 100'000);
}

// Such systems are eliminated in segments, which are shorter the more threads there are.
Test(banded, long_tridiagonal_systems_are_solved_in_place_in_a_few_mebibytes) {
  for (const BandSizes sizes : {BandSizes{1, 1, 2 * 49'152 + 1, 1}, BandSizes{5, 1, 24'579, 1}}) {
    const BandedProblem p(TSR_COMPLEX128, sizes, false);
    const Tensor x = p.solve(nullptr);
    cr_expect_lt(p.residual(x, p.rhs), 30);
    expect_same(p.solve(context_with({.threads = 3})), x);
    CountingAllocator allocator;
    const Context context = allocator.context();
    const auto in_place = [&] {
      ok(tsr_solve_banded_into(context, p.bands, kLayout, 1, p.rhs, 0, p.rhs));
    };
    cr_expect_lt(allocator.peak_bytes_in(in_place), sizes.systems == 1 ? 4 << 20 : 8 << 20);
    expect_same(p.rhs, x);
  }
}

// The longer result is too large for all of it to be saved and put back.
Test(banded, a_singular_system_anywhere_in_a_tridiagonal_batch_changes_nothing) {
  const Context threaded = context_with({.threads = 3});
  for (const auto& [dtype, systems] : {std::pair{TSR_FLOAT64, 8601},
                                       {TSR_FLOAT32, 70},
                                       {TSR_COMPLEX64, 70},
                                       {TSR_COMPLEX128, 70}}) {
    const BandedProblem p(dtype, {systems, 1, 63, 1}, false);
    const Tensor x = make(tsr_copy, nullptr, p.rhs);
    const Tensor solution = p.solve(nullptr);
    const size_t bytes = tsr_size(x) * tsr_dtype_size(dtype);
    ok(tsr_solve_banded_into(threaded, p.bands, kLayout, 1, x, 0, x));
    cr_assert(std::memcmp(tsr_data(x), tsr_data(solution), bytes) == 0);
    for (const int64_t system : {systems - 1, systems / 2}) {
      p.clear_column(system, 40);
      for (tsr_context* context : std::array<tsr_context*, 2>{nullptr, threaded}) {
        refused(tsr_solve_banded_into(context, p.bands, kLayout, 1, x, 0, x), TSR_SINGULAR,
                "[" + std::to_string(system) + "] of the batch is singular: its pivot in row 40");
        cr_assert(std::memcmp(tsr_data(x), tsr_data(solution), bytes) == 0);
      }
    }
  }
}

// Systems past those that can be saved are screened before any of them is written.
Test(banded, a_barely_singular_system_is_not_taken_for_a_dominant_one) {
  constexpr int64_t kSystems = 60'000;
  constexpr int64_t kOrder = 11;
  const Shape shape{kSystems, 3, kOrder};
  const Tensor stencil = tensor_of<double>({3, 1}, {-1, 2, -1});
  const Tensor bands = make(tsr_copy, nullptr, make(tsr_broadcast_to, stencil, 3, shape.data()));
  const Tensor x = make(tsr_copy, nullptr, make(tsr_unsqueeze, make(tsr_select, bands, 1, 1), 2));
  double* last = static_cast<double*>(tsr_data(bands)) + (kSystems - 1) * 3 * kOrder;
  const std::vector<double> original(last, last + 3 * kOrder);
  const auto expect_singular = [&](int64_t row) {
    refused(tsr_solve_banded_into(nullptr, bands, kLayout, 1, x, 0, x), TSR_SINGULAR,
            "row " + std::to_string(row) + " ");
    cr_assert_eq(*static_cast<double*>(tsr_data(x)), 2);
    std::ranges::copy(original, last);
  };
  for (const int64_t row : {0, 1, 5, 9, 10}) {
    // A rod with two free ends, which stops at this row.
    last[kOrder] = 1;
    last[kOrder + row] = row == 0 ? 0 : 1;
    last[2 * kOrder + row] = 0;
    expect_singular(row);
  }
  ok(tsr_solve_banded_into(nullptr, bands, kLayout, 1, x, 0, x));
  cr_expect_lt(std::abs(static_cast<double*>(tsr_data(x))[tsr_size(x) - 1] - kOrder), 1e-12);
}
