// Each route of src/linalg/banded, forced at small sizes and held to LAPACK's backward error.

#include "linalg/banded_systems.h"
#include "linalg/routes.h"
#include "linalg/triangular_systems.h"

using namespace test;

namespace {

using SizeList = std::initializer_list<BandSizes>;

void expect_solved(const BandedProblem& p, const Tensor& x, uint32_t flags = 0) {
  cr_assert_lt(p.residual(x, p.rhs, flags), 30, "%s with flags %u", describe(p.bands).c_str(),
               flags);
}

// With and without pivoting, and with Cholesky where the matrix suits it.
void check_factors(const Forced& forced, tsr_dtype dtype, SizeList all) {
  for (const BandSizes& sizes : all) {
    for (const bool dominant : {true, false}) {
      const BandedProblem p(dtype, sizes, dominant);
      const BandedProblem::Factor lu = p.lu(forced);
      for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
        expect_solved(p, make(tsr_factor_solve, forced, lu, p.rhs, flags), flags);
      }
      forced.expect_taken();
      if (!dominant || sizes.above != sizes.below) continue;
      expect_solved(p, make(tsr_factor_solve, forced, p.cholesky(forced), p.rhs, 0));
      forced.expect_taken();
    }
  }
}

// In place too, where a singular last matrix must leave all the right-hand sides as they were.
void check_solves(const Forced& forced, tsr_dtype dtype, SizeList all) {
  for (const BandSizes& sizes : all) {
    for (const bool dominant : {true, false}) {
      const BandedProblem p(dtype, sizes, dominant);
      const Tensor solution = p.solve(forced);
      expect_solved(p, solution);
      const Tensor x = make(tsr_copy, nullptr, p.rhs);
      ok(tsr_solve_banded_into(forced, p.bands, kLayout, sizes.below, x, 0, x));
      expect_same(x, solution);
      forced.expect_taken();

      p.clear_column(sizes.systems - 1, sizes.order - 1);
      refused(tsr_solve_banded_into(forced, p.bands, kLayout, sizes.below, x, 0, x), TSR_SINGULAR,
              "[" + std::to_string(sizes.systems - 1) + "] of the batch");
      expect_same(x, solution);
      forced.expect_taken();
    }
  }
}

void check_products(const Forced& forced, tsr_dtype dtype, SizeList all) {
  for (const BandSizes& sizes : all) {
    const BandedProblem p(dtype, sizes, true);
    for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
      const Tensor y = make(tsr_banded_matmul, forced, p.bands, kLayout, sizes.below, p.rhs, flags);
      cr_assert_lt(p.residual(p.rhs, y, flags), 30, "%s", describe(p.bands).c_str());
      forced.expect_taken();
    }
  }
}

[[maybe_unused]] const uint64_t kListed = tested_routes |= bit_of(Route::gtsv_fused);

}  // namespace

RouteTest(gbtf2, is_backward_stable_at_any_width) {
  check_factors(forced, dtype,
                {{1, 0, 3, 1}, {3, 1, 2, 2}, {1, 2, 600, 1}, {2, 3, 19, 5, 6}, {1, 33, 70, 1}});
}

RouteTest(gbtf2_panel, is_backward_stable_with_every_tail) {
  check_factors(forced, dtype,
                {{1, 4, 5, 1}, {2, 5, 18, 1}, {1, 7, 23, 2, 3}, {1, 9, 500, 1}, {1, 34, 72, 1}});
}

RouteTest(gbtf2_interleaved, is_backward_stable_in_full_and_partial_groups) {
  check_factors(forced, dtype, {{2, 1, 2, 1}, {33, 2, 9, 1}, {5, 3, 150, 2, 5}, {3, 14, 31, 1}});
}

RouteTest(gbtrf_blocked, is_backward_stable_in_narrow_bands) {
  check_factors(forced, dtype,
                {{1, 1, 2, 1}, {3, 2, 17, 1}, {1, 5, 150, 7}, {2, 9, 40, 2, 4}, {1, 3, 45, 1, 21}});
}

Test(gbtrs, solves_for_any_number_of_columns) {
  for (const tensor::Isa isa : isas()) {
    for (const tsr_dtype dtype : solved_dtypes()) {
      check_factors(Forced({}, isa), dtype, {{1, 2, 30, 1}, {2, 2, 30, 19}, {35, 1, 7, 1}});
    }
  }
}

RouteTest(tbsv_unpacked, solves_with_blocked_factors, Route::gbtrf_blocked) {
  check_factors(forced, dtype, {{1, 1, 2, 1}, {3, 3, 17, 9}, {1, 18, 50, 2, 7}, {1, 6, 70, 1, 35}});
}

// The last has several chunks, between which rows wait to be swapped.
RouteTest(tbsv_unpacked, solves_with_factors_from_panels, Route::gbtf2_panel) {
  check_factors(forced, dtype, {{1, 8, 9, 1, 0}, {3, 9, 40, 3, 2}, {1, 27, 1300, 2, 26}});
}

Test(tbsv_unpacked, casts_a_factor_with_its_swaps) {
  const BandedProblem narrow(TSR_FLOAT32, {1, 9, 900, 1, 5}, false);
  for (const tensor::Isa isa : isas()) {
    const Forced forced({Route::tbsv_unpacked}, isa);
    for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
      const Tensor rhs = make(tsr_cast, nullptr, narrow.rhs, TSR_FLOAT64);
      const Tensor x = make(tsr_factor_solve, forced, narrow.lu(nullptr), rhs, flags);
      forced.expect_taken();
      expect_solved(narrow, make(tsr_cast, nullptr, x, TSR_FLOAT32), flags);
    }
  }
}

RouteTest(gbsv, solves_or_changes_nothing) {
  check_solves(forced, dtype, {{1, 1, 9, 1}, {40, 1, 9, 1}, {3, 2, 20, 3, 4}});
}

RouteTest(gtsv, solves_or_changes_nothing) {
  check_solves(forced, dtype, {{1, 1, 2, 1}, {9, 1, 3, 1}, {2, 1, 1100, 1}});
}

RouteTest(gtsv_interleaved, solves_or_changes_nothing) {
  check_solves(forced, dtype, {{2, 1, 2, 1}, {165, 1, 9, 1}, {5, 1, 150, 1}});
}

RouteTest(gtsv_backup, restores_what_was_solved_before_a_singular_matrix, Route::gtsv_interleaved) {
  check_solves(forced, dtype, {{33, 1, 2, 1}, {165, 1, 9, 1}});
}

// Only vectors of elements of up to eight bytes are transposed in registers, so this route is for
// fewer kernels than a RouteTest would try.
Test(gtsv_fused, solves_or_changes_nothing) {
  const SizeList sizes{{160, 1, 9, 1}, {165, 1, 16, 1}, {33, 1, 35, 1}};
  for (const tensor::Isa isa : isas()) {
#ifdef __x86_64__
    if (isa == tensor::Isa::baseline) continue;
#endif
    for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64}) {
      check_solves(Forced({Route::gtsv_fused}, isa), dtype, sizes);
      check_solves(Forced({Route::gtsv_fused, Route::gtsv_backup}, isa), dtype, sizes);
    }
  }
}

RouteTest(gbmv, multiplies_packed_and_in_place) {
  check_products(forced, dtype, {{1, 0, 1, 1}, {40, 1, 5, 1}, {1, 3, 70, 20, 1}, {1, 7, 1000, 1}});
}

RouteTest(gbmv_columns, multiplies_any_number_of_columns) {
  check_products(forced, dtype, {{1, 0, 1, 1}, {3, 2, 9, 5, 4}, {1, 1, 70, 130}});
}

RouteTest(gbmv_interleaved, multiplies_in_full_and_partial_groups) {
  check_products(forced, dtype, {{2, 0, 1, 1}, {67, 1, 5, 2}, {3, 4, 70, 1, 2}});
}
