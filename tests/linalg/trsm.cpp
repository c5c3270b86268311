// Every route of a triangular solve, on every instruction set, against plain substitution.

#include <cmath>
#include <limits>

#include "linalg/banded_systems.h"
#include "linalg/routes.h"
#include "linalg/triangular_systems.h"
#include "support/operations.h"

using namespace test;

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr uint32_t kAllFlags = TSR_UPPER | TSR_ADJOINT | TSR_UNIT_DIAGONAL;

void check_on_every_isa(const System& system) {
  for (const auto isa : isas()) system.expect_solved_by(system.solve(context_for(isa)));
}

// Each size in each dtype, with flags and alignments taken at random.
void check_sizes(const std::vector<Sizes>& all_sizes, bool dense = false) {
  Samples samples(all_sizes.size());
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (const Sizes& sizes : all_sizes) {
      const tsr_align align = dense ? kDense : samples.integer(1, 4);
      check_on_every_isa(
          System::random(samples, dtype, sizes, align, samples.integer(0, kAllFlags)));
    }
  }
}

// With every flag. No bands stand for a dense triangle.
void check_route(const Forced& forced, tsr_dtype dtype, const std::vector<Sizes>& all_sizes) {
  Samples samples(dtype);
  for (const Sizes& sizes : all_sizes) {
    for (uint32_t flags = 0; flags <= kAllFlags; ++flags) {
      const tsr_align align = sizes.bands == 0 ? kDense : samples.integer(1, 4);
      const System system = System::random(samples, dtype, sizes, align, flags);
      system.expect_solved_by(system.solve(forced));
      forced.expect_taken();
    }
  }
}

// The L of a banded LU that interchanges many rows, and its adjoint.
void check_pivoted(const Forced& forced, tsr_dtype dtype) {
  for (const BandSizes sizes :
       {BandSizes{2, 1, 9, 1}, {3, 4, 300, 2}, {19, 2, 21, 1}, {2, 3, 12, 70}}) {
    const BandedProblem problem(dtype, sizes, false);
    const auto factor = problem.lu(nullptr);
    for (const uint32_t flags : {0U, uint32_t{TSR_ADJOINT}}) {
      const Tensor x = make(tsr_factor_solve, forced, factor, problem.rhs, flags);
      forced.expect_taken();
      cr_assert_lt(problem.residual(x, problem.rhs, flags), 30, "%s", describe(x).c_str());
    }
  }
}

// The same bands in column-major order, as LAPACK keeps them.
Tensor column_major(const tsr_tensor* bands) {
  const Tensor turned = zeros(tsr_dtype_of(bands), shape_of(transposed(bands)));
  ok(tsr_copy_into(nullptr, transposed(bands), turned));
  return transposed(turned);
}

bool is_single(tsr_dtype dtype) { return dtype == TSR_FLOAT32 || dtype == TSR_COMPLEX64; }

Tensor scaled(const tsr_tensor* x, int exponent) {
  std::vector<Number> numbers = numbers_of(x);
  for (Number& number : numbers) {
    number = {std::ldexp(number.real(), exponent), std::ldexp(number.imag(), exponent)};
  }
  return from_numbers(tsr_dtype_of(x), shape_of(x), numbers);
}

}  // namespace

RouteTest(tbsv_scalar, is_right_for_every_count_of_diagonals) {
  Samples samples(8);
  for (int64_t bands = 1; bands <= 9; ++bands) {
    // It cannot conjugate.
    const uint32_t flags =
        samples.integer(0, kAllFlags) & (dtype < TSR_COMPLEX64 ? kAllFlags : ~TSR_ADJOINT);
    const System system =
        System::random(samples, dtype, {bands, 3 * bands, 1}, samples.integer(kDense, 4), flags);
    system.expect_solved_by(system.solve(forced));
    forced.expect_taken();
  }
}

RouteTest(tbsv, honours_every_flag) {
  check_route(forced, dtype, {{1, 1, 1}, {3, 17, 6}, {9, 300, 1}, {0, 37, 2, {2}, {2}}});
}

// The last is long enough for its inner chunks to be read where they lie.
RouteTest(tbsv_unpacked, honours_every_flag_in_both_layouts) {
  Samples samples(dtype);
  for (const Sizes& sizes : std::vector<Sizes>{{3, 17, 3}, {12, 9, 1}, {21, 70, 2}, {70, 850, 1}}) {
    for (uint32_t flags = 0; flags <= kAllFlags; ++flags) {
      const tsr_align align = samples.one_in(2) ? TSR_BANDS_BY_ROW : TSR_BANDS_BY_COLUMN;
      System system = System::random(samples, dtype, sizes, align, flags);
      system.matrix = column_major(system.matrix);
      const Tensor solution = system.solve(forced);
      system.expect_solved_by(solution);
      forced.expect_taken();
      ok(system.solve_into(forced, system.rhs));
      expect_same(system.rhs, solution);
    }
  }
}

// With positive pivots and negative coefficients, only a term from outside the band makes a NaN or
// a negative value.
Test(tbsv_unpacked, takes_no_term_from_outside_the_band) {
  constexpr int64_t kOrder = 61;
  std::vector<float> rhs(kOrder, 1);
  rhs[5] = kInfinity;
  for (const auto isa : isas()) {
    const Forced forced({Route::tbsv_unpacked}, isa);
    for (int64_t bands = 2; bands <= 40; ++bands) {
      std::vector<float> elements(bands * kOrder, -0.01F);
      std::fill_n(elements.begin(), kOrder, 1);
      for (const tsr_align align : {TSR_BANDS_BY_ROW, TSR_BANDS_BY_COLUMN}) {
        const System system{column_major(tensor_of({bands, kOrder}, elements)),
                            tensor_of({kOrder}, rhs), align, TSR_LOWER};
        const auto x = values_of<float>(system.solve(forced));
        forced.expect_taken();
        for (int64_t i = 0; i < kOrder; ++i) {
          cr_assert(i >= 5 ? x[i] == kInfinity : x[i] >= 1 && x[i] < 2,
                    "%jd bands: element %jd is %g", bands, i, x[i]);
        }
      }
    }
  }
}

Test(tbsv_unpacked, casts_bands_and_skips_the_gaps_between_their_columns) {
  Samples samples(9);
  for (uint32_t flags = 0; flags <= kAllFlags; ++flags) {
    for (const tsr_align align : {TSR_BANDS_BY_ROW, TSR_BANDS_BY_COLUMN}) {
      System system = System::random(samples, TSR_COMPLEX64, {30, 700, 1}, align, flags);
      const Tensor spaced = sliced(column_major(zeros(TSR_COMPLEX64, {33, 700})), 1, 31);
      ok(tsr_copy_into(nullptr, system.matrix, spaced));
      system.matrix = spaced;
      const Forced forced({Route::tbsv_unpacked}, samples.pick(isas()));
      system.expect_solved_by(system.solve(forced));
      system.rhs = make(tsr_cast, nullptr, system.rhs, TSR_COMPLEX128);
      system.expect_solved_by(system.solve(forced));
      forced.expect_taken();
    }
  }
}

RouteTest(tbsm, honours_every_flag) {
  check_route(forced, dtype, {{1, 1, 1}, {3, 17, 27}, {9, 300, 1}, {0, 37, 2, {2}, {2}}});
}

RouteTest(tbsv_interleaved, honours_every_flag) {
  check_route(forced, dtype, {{1, 1, 1, {2}}, {3, 70, 1, {19}, {19}}, {0, 14, 3, {3, 2}, {2}}});
}

RouteTest(trsm_blocked, honours_every_flag) {
  check_route(forced, dtype, {{0, 1, 1}, {0, 9, 27, {2}}, {0, 195, 1}});
}

RouteTest(pivoted_tbsv, has_a_small_residual) { check_pivoted(forced, dtype); }
RouteTest(pivoted_tbsm, has_a_small_residual) { check_pivoted(forced, dtype); }
RouteTest(pivoted_tbsv_interleaved, has_a_small_residual) { check_pivoted(forced, dtype); }

Test(trsm, one_column_is_right_for_every_band_count_and_tail) {
  std::vector<Sizes> sizes;
  for (int64_t bands = 1; bands <= 52; ++bands) sizes.push_back({bands, 512 + bands, 1});
  for (int64_t order = 1; order <= 50; ++order) {
    sizes.push_back({3, order, 1});
    sizes.push_back({40, order, 1});
  }
  sizes.push_back({300, 401, 1});
  check_sizes(sizes);
}

// Between its first and last chunks, a column reads some or all of its bands where they lie.
Test(trsm, a_long_column_is_right_whatever_the_distance_between_its_bands) {
  Samples samples(6);
  for (const int64_t bands : {1, 2, 3, 7, 8, 9, 16, 31, 35}) {
    for (const int64_t order : {2054, 2055, 3072}) {
      for (const tsr_dtype dtype : solved_dtypes()) {
        const uint32_t flags = samples.one_in(2) ? 0 : samples.integer(0, kAllFlags);
        System system =
            System::random(samples, dtype, {bands, order, 1}, samples.integer(1, 4), flags);
        if (samples.one_in(3)) system.matrix = samples.scattered(system.matrix);
        check_on_every_isa(system);
      }
    }
  }
}

// The first order's diagonals are read where they lie, and the second's share cache sets.
Test(trsm, a_long_column_is_right_with_many_bands) {
  Samples samples(7);
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (const int64_t order : {700, 1024}) {
      for (const uint32_t flags : {TSR_LOWER, TSR_UPPER}) {
        check_on_every_isa(
            System::random(samples, dtype, {140, order, 1}, TSR_BANDS_BY_ROW, flags));
      }
    }
  }
}

Test(trsm, strips_are_right_for_every_width_band_count_and_tail) {
  std::vector<Sizes> sizes;
  for (int64_t columns = 2; columns <= 100; ++columns) sizes.push_back({5, 11, columns});
  for (int64_t bands = 1; bands <= 10; ++bands) {
    for (int64_t order = 1; order <= 13; ++order) sizes.push_back({bands, order, 50});
  }
  for (const int64_t bands : {2, 16, 17, 18, 70}) {
    for (const int64_t columns : {2, 3, 4, 25}) sizes.push_back({bands, 270, columns});
  }
  check_sizes(sizes);
}

Test(trsm, wide_bands_are_right_across_panels) { check_sizes({{131, 140, 205}}); }

Test(trsm, batches_are_right_for_every_count_of_systems) {
  std::vector<Sizes> sizes;
  for (int64_t systems = 1; systems <= 35; ++systems) {
    sizes.push_back({1 + systems % 5, 1 + systems % 19, 1 + systems % 2, {systems}, {systems}});
  }
  sizes.push_back({2, 300, 1, {17}, {17}});
  sizes.push_back({9, 70, 1, {17, 2}, {2}});
  sizes.push_back({30, 27, 1, {17}, {}});
  sizes.push_back({4, 40, 1, {3, 1}, {3, 29}});
  check_sizes(sizes);
}

Test(trsm, dense_triangles_are_right_around_every_block_edge) {
  std::vector<Sizes> sizes{{0, 1, 1}, {0, 9, 1, {20}}, {0, 200, 1}, {0, 200, 2}, {0, 390, 7}};
  for (const int64_t order : {191, 192, 193, 194, 195, 196})
    sizes.push_back({0, order, order - 183});
  sizes.push_back({0, 245, 16});
  sizes.push_back({0, 197, 49});
  check_sizes(sizes, true);
}

Test(trsm, every_path_honours_every_flag) {
  Samples samples(1);
  for (uint32_t flags = 0; flags <= kAllFlags; ++flags) {
    for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_COMPLEX128}) {
      for (const System& system : system_for_each_path(samples, dtype, flags)) {
        system.expect_solved_by(system.solve());
      }
    }
  }
}

Test(trsm, infinity_and_nan_spread_no_further_than_in_plain_substitution) {
  Samples samples(2);
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (const double special : {kInfinity, std::nan("")}) {
      for (System& system : system_for_each_path(samples, dtype, samples.integer(0, kAllFlags))) {
        std::vector<Number> rhs = numbers_of(system.rhs);
        rhs[samples.integer(0, count(rhs) - 1)] = special;
        system.rhs = from_numbers(dtype, shape_of(system.rhs), rhs);
        check_on_every_isa(system);
      }
    }
  }
}

// With positive pivots and negative coefficients, only a product with padding could make a NaN.
Test(trsm, an_infinity_never_meets_a_zero_of_the_padding) {
  for (const auto isa : isas()) {
    for (int64_t bands = 1; bands <= 40; ++bands) {
      for (const Shape& shape : {Shape{1, 61, 1}, Shape{1, 61, 27}, Shape{17, 31, 1}}) {
        const int64_t order = shape[1];
        std::vector<float> elements(shape[0] * bands * order, -0.01F);
        for (int64_t i = 0; i < shape[0]; ++i) std::fill_n(&elements[i * bands * order], order, 1);
        std::vector<float> rhs(order * shape[2], 1);
        rhs[5 * shape[2]] = kInfinity;
        const System system{tensor_of({shape[0], bands, order}, elements),
                            tensor_of({order, shape[2]}, rhs), TSR_BANDS_BY_ROW, TSR_LOWER};
        const auto x = values_of<float>(system.solve(context_for(isa)));
        for (int64_t i = 0; i < count(x); ++i) {
          const int64_t row = i / shape[2] % order;
          const bool reached = i % shape[2] == 0 && (bands == 1 ? row == 5 : row >= 5);
          if (reached ? x[i] == kInfinity : std::isfinite(x[i])) continue;
          cr_assert_fail("%jd bands: element %jd is %g", bands, i, x[i]);
        }
      }
    }
  }
}

Test(trsm, scaling_a_system_near_the_ends_of_the_range_keeps_its_solution) {
  Samples samples(3);
  for (const tsr_dtype dtype : solved_dtypes()) {
    const int most = is_single(dtype) ? 124 : 1020;
    for (const int exponent : {most, most * 3 / 4, -most * 3 / 4, -most + 12}) {
      for (System& system : system_for_each_path(samples, dtype, samples.integer(0, 3))) {
        system.matrix = scaled(system.matrix, exponent);
        system.rhs = scaled(system.rhs, exponent);
        system.expect_solved_by(system.solve(context_for(samples.pick(isas()))));
      }
    }
  }
}

Test(trsm, pivots_without_a_usable_reciprocal_are_divided_by) {
  for (const tsr_dtype dtype : solved_dtypes()) {
    const double tiny = is_single(dtype) ? 0x1p-149 : 0x1p-1074;
    const double huge = is_single(dtype) ? 0x1p125 : 0x1p1021;
    for (const Number pivot : {Number{3, 1} * tiny, Number{1, -2} * tiny, Number{7, 7} * huge}) {
      for (const Shape& shape : {Shape{1, 9, 1}, Shape{1, 9, 30}, Shape{20, 9, 1}}) {
        const auto filled = [&](const Shape& sizes) {
          return from_numbers(dtype, sizes, std::vector(sizes[0] * sizes[1] * sizes[2], pivot));
        };
        const System system{filled({shape[0], 1, 9}), filled(shape), TSR_BANDS_BY_ROW, TSR_LOWER};
        for (const auto isa : isas()) {
          for (const Number x : numbers_of(system.solve(context_for(isa)))) {
            cr_assert(x == 1.0, "%s: %g%+gi", tsr_dtype_name(dtype), x.real(), x.imag());
          }
        }
      }
    }
  }
}

Test(trsm, a_nan_or_infinite_pivot_is_no_error) {
  Samples samples(4);
  for (const tsr_dtype dtype : solved_dtypes()) {
    for (const double pivot : {kInfinity, std::nan("")}) {
      for (const System& system : system_for_each_path(samples, dtype, TSR_LOWER)) {
        system.set(0, 41, 41, pivot);
        system.expect_solved_by(system.solve());
      }
    }
  }
}

Test(trsm, results_have_the_same_bits_for_any_thread_count) {
  Samples samples(5);
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_COMPLEX128}) {
    for (const System& system :
         {System::random(samples, dtype, {25, 200, 203}, TSR_BANDS_BY_ROW, TSR_UPPER),
          System::random(samples, dtype, {3, 20, 4203}, TSR_BANDS_BY_ROW, TSR_LOWER),
          System::random(samples, dtype, {3, 100, 1, {333}, {333}}, TSR_BANDS_BY_ROW, TSR_LOWER),
          System::random(samples, dtype, {20, 900, 1, {7}, {7}}, TSR_BANDS_BY_COLUMN, TSR_ADJOINT),
          System::random(samples, dtype, {0, 230, 99, {3}}, kDense, TSR_LOWER)}) {
      for (const auto isa : isas()) {
        const Tensor alone = system.solve(context_for(isa));
        for (const int threads : {2, 5}) {
          expect_same(system.solve(context_for(isa, threads)), alone);
        }
      }
    }
  }
}
