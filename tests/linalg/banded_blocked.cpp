// Bands that are wide enough for gbtrf_blocked and tbsv_unpacked.

#include <cmath>

#include "linalg/banded_systems.h"
#include "linalg/triangular_systems.h"
#include "support/isas.h"

using namespace test;

namespace {

using Factor = Owned<tsr_factor>;

// Its fresh memory holds huge numbers or NaN, so that a margin that was not cleared shows.
Context littered_context(tensor::Isa isa, bool with_nan) {
  static std::array<uint8_t, 2> litter{0x7F, 0xFF};
  const tsr_context_options options{
      .struct_size = sizeof(options),
      .allocate =
          [](void* byte, size_t bytes) {
            return std::memset(std::malloc(bytes), *static_cast<uint8_t*>(byte), bytes);
          },
      .deallocate = [](void*, void* block, size_t) { std::free(block); },
      .allocator_state = &litter[with_nan ? 1 : 0]};
  return Context(
      reinterpret_cast<tsr_context*>(tensor::Context::from_options(&options, isa).detach()));
}

// Every tail of a vector and of a panel, bands that fill their matrix, lopsided ones, each width of
// panel, and enough rows and columns for each way of solving.
std::vector<BandSizes> sizes_for(tsr_dtype dtype) {
  const int64_t narrowest = dtype >= TSR_COMPLEX64 ? 16 : 32;
  std::vector<BandSizes> all{{1, narrowest, 700, 1}, {1, narrowest, 400, 7}, {3, 50, 51, 1},
                             {1, 60, 130, 2, 0},     {2, 49, 140, 1, 3},     {1, 48, 170, 2, 90},
                             {1, 99, 230, 3},        {1, 20, 90, 1}};
  for (int64_t tail = 1; tail <= 16; ++tail)
    all.push_back({1, narrowest + tail, 2 * narrowest + 6 * tail, 1});
  if (dtype == TSR_FLOAT32) all.push_back({1, 225, 300, 1});
  return all;
}

Tensor dense_of(const tsr_tensor* bands, int64_t below) {
  return make(tsr_banded_to_dense, nullptr, bands, kLayout, below);
}

void expect_close(const Tensor& got, const Tensor& expected) {
  const std::vector<Number> ours = numbers_of(got);
  const std::vector<Number> theirs = numbers_of(expected);
  const auto close = [](Number a, Number b) {
    return std::norm(a - b) <= 1e-16 * (std::norm(b) + 1e-6);
  };
  cr_expect(std::ranges::equal(ours, theirs, close), "%s", describe(got).c_str());
}

}  // namespace

Test(banded_blocked, every_instruction_set_is_backward_stable) {
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (const BandSizes& sizes : sizes_for(dtype)) {
      for (const bool dominant : {true, false}) {
        // A random triangle's solutions overflow.
        if (!dominant && sizes.above < 16 && dtype != TSR_FLOAT64 && dtype != TSR_COMPLEX128)
          continue;
        const BandedProblem p(dtype, sizes, dominant);
        for (const auto isa : isas()) {
          const Context context = littered_context(isa, sizes.below % 2 == 0);
          const auto expect_solves = [&](const Factor& factor, uint32_t flags) {
            cr_assert_lt(
                p.residual(make(tsr_factor_solve, context, factor, p.rhs, flags), p.rhs, flags), 30,
                "%s with flags %u on instruction set %d", describe(p.bands).c_str(), flags,
                static_cast<int>(isa));
          };
          // A random triangle is singular to working precision.
          const uint32_t allowed = !dominant && sizes.above < 16 ? TSR_ALLOW_SINGULAR : 0;
          const Factor lu =
              make<tsr_factor>(tsr_banded_lu, context, p.bands, kLayout, sizes.below, allowed);
          expect_solves(lu, 0);
          expect_solves(lu, TSR_ADJOINT);
          if (!dominant || sizes.above != sizes.below) continue;
          expect_solves(p.cholesky(context, sizes.order % 4 == 0 ? TSR_UPPER : 0), 0);
        }
      }
    }
  }
}

Test(banded_blocked, factors_pivots_and_estimates_are_those_of_the_dense_matrix_in_either_layout) {
  for (const tsr_dtype dtype : {TSR_FLOAT64, TSR_COMPLEX128}) {
    for (const bool dominant : {true, false}) {
      const BandSizes sizes{2, 51, 150, 1, dominant ? 51 : 20};
      const BandedProblem p(dtype, sizes, dominant);
      const Context context = littered_context(tensor::best_isa(), dominant);
      const Tensor matrix = dense_of(p.bands, sizes.below);
      const Factor dense = make<tsr_factor>(tsr_lu, nullptr, matrix, 0);
      const Factor lu = p.lu(context);
      expect_same(make(tsr_factor_pivots, nullptr, lu), make(tsr_factor_pivots, nullptr, dense));
      expect_close(dense_of(make(tsr_factor_upper, nullptr, lu), 0),
                   make(tsr_factor_upper, nullptr, dense));
      expect_close(make(tsr_factor_rcond, nullptr, lu), make(tsr_factor_rcond, nullptr, dense));

      const Tensor by_row =
          make(tsr_banded_from_dense, nullptr, matrix, TSR_BANDS_BY_ROW, sizes.below, sizes.above);
      expect_same(make(tsr_solve_banded, context, by_row, TSR_BANDS_BY_ROW, sizes.below, p.rhs, 0),
                  p.solve(nullptr));
      const Tensor scattered = Samples(1).scattered(p.bands);
      cr_expect_lt(p.residual(make(tsr_solve_banded, context, scattered, kLayout, sizes.below,
                                   p.rhs, TSR_ADJOINT),
                              p.rhs, TSR_ADJOINT),
                   30);
      if (!dominant) continue;
      const Factor root = p.cholesky(context);
      expect_close(
          dense_of(make(tsr_factor_lower, nullptr, root), sizes.below),
          make(tsr_factor_lower, nullptr, make<tsr_factor>(tsr_cholesky, nullptr, matrix, 0)));
      expect_close(make(tsr_factor_rcond, nullptr, root), make(tsr_factor_rcond, nullptr, dense));
    }
  }
}

// The first matrix's largest elements just fit, and its columns' sums do not. Narrow bands are
// measured by other code.
Test(banded_blocked, a_norm_past_single_precision_still_gives_an_estimate) {
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_COMPLEX64}) {
    for (const int64_t below : {7, 40}) {
      BandedProblem p(dtype, {2, below, 100, 1}, true);
      const auto estimates = [&](const Factor& factor) {
        return numbers_of(make(tsr_factor_rcond, nullptr, factor));
      };
      const std::array expected{estimates(p.lu(nullptr)), estimates(p.cholesky(nullptr))};
      const double scale = 3.3e38 / static_cast<double>(3 * below + 4);
      p.bands = make(tsr_binary, nullptr, TSR_MULTIPLY, p.bands,
                     from_numbers(dtype, {2, 1, 1}, {scale, 1}));
      const std::array got{estimates(p.lu(nullptr)), estimates(p.cholesky(nullptr))};
      for (size_t method = 0; method < got.size(); ++method) {
        cr_expect_lt(std::abs(got[method][0] / expected[method][0] - 1.0), 1e-3, "%s",
                     describe(p.bands).c_str());
        cr_expect(got[method][1] == expected[method][1]);
      }
    }
  }
}

Test(banded_blocked, real_factors_solve_for_wider_and_complex_sides) {
  const BandedProblem p(TSR_FLOAT32, {1, 50, 300, 1}, false);
  const Tensor rhs = Samples(2).values(TSR_COMPLEX128, {1, 300, 1});
  for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
    cr_expect_lt(p.residual(make(tsr_factor_solve, nullptr, p.lu(nullptr), rhs, flags), rhs, flags),
                 30);
  }
}

Test(banded_blocked, errors_name_the_first_bad_matrix_and_row) {
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (const int64_t row : {0, 7, 8, 61, 119}) {
      const BandedProblem p(dtype, {3, 50, 120, 1}, true);
      p.clear_column(2, 0);
      p.clear_column(1, row);
      const std::string words = ": its pivot in row " + std::to_string(row) + " is";
      const Tensor x = make(tsr_copy, nullptr, p.rhs);
      refused(tsr_solve_banded_into(nullptr, p.bands, kLayout, 50, x, 0, x), TSR_SINGULAR,
              "[1] of the batch is singular" + words);
      expect_same(x, p.rhs);
      refused(attempt<tsr_factor>(tsr_banded_cholesky, nullptr, p.triangle(0), kLayout, 0),
              TSR_NOT_POSITIVE_DEFINITE, "[1] of the batch is not positive definite" + words);
    }
  }
}

Test(banded_blocked, nan_and_infinity_are_not_singular_and_stay_in_their_own_matrix) {
  for (const double value : {std::nan(""), HUGE_VAL}) {
    const BandedProblem p(TSR_FLOAT64, {2, 50, 200, 1}, false);
    const Tensor expected = make(tsr_select, p.solve(nullptr), 0, 1);
    p.set(0, 70, 90, value);
    const Tensor x = p.solve(nullptr);
    cr_expect(std::isnan(values_of<double>(x)[70]));
    expect_same(make(tsr_select, x, 0, 1), expected);
  }
}

// Threads share the matrices of the first batch, and the columns of the second's one matrix.
Test(banded_blocked, threads_do_not_change_the_bits) {
  for (const BandSizes sizes : {BandSizes{5, 50, 200, 2}, BandSizes{1, 400, 620, 3}}) {
    for (const bool dominant : {true, false}) {
      const BandedProblem p(TSR_FLOAT64, sizes, dominant);
      const auto solve = [&](tsr_context* context) {
        return make(tsr_factor_solve, context, dominant ? p.cholesky(context) : p.lu(context),
                    p.rhs, 0);
      };
      const Tensor alone = solve(nullptr);
      for (const int32_t threads : {2, 5})
        expect_same(solve(context_with({.threads = threads})), alone);
    }
  }
}
