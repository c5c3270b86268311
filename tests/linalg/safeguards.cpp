// Singular and badly scaled systems on every instruction set, short of memory, and watched.

#include <cmath>

#include "progress/check.h"
#include "support/isas.h"

using namespace test;

namespace {

constexpr int64_t kOrder = 24;

// Rods in row-major bands. The last may have insulated ends, and rows of unlike scale.
struct Rods {
  Rods(int64_t systems, bool insulated, int bits, int64_t order = kOrder) {
    std::vector<float> elements(systems * 3 * order);
    std::vector<float> sums(systems * order);
    for (int64_t system = 0; system < systems; ++system) {
      const bool is_last = system + 1 == systems;
      for (int64_t row = 0; row < order; ++row) {
        const float scale = std::ldexp(static_cast<float>(3 + 2 * (row % 5)),
                                       is_last ? bits * (row % 2 * 2 - 1) : 0);
        const float left = row > 0 ? 3 + row % 7 : 0;
        const float right = row + 1 < order ? 3 + (row + 1) % 7 : 0;
        const float leak = is_last && insulated ? 0 : 5;
        float* own = &elements[system * 3 * order + row];
        own[0] = -right * scale;
        own[order] = (left + right + leak) * scale;
        own[2 * order] = -left * scale;
        sums[system * order + row] = leak * scale;
      }
    }
    bands = tensor_of({systems, 3, order}, elements);
    rhs = tensor_of({systems, order, 1}, sums);
  }

  Tensor dense() const { return make(tsr_banded_to_dense, nullptr, bands, TSR_BANDS_BY_ROW, 1); }

  Tensor bands;
  Tensor rhs;  // whose solution is all ones
};

void expect_ones(const Tensor& x) {
  for (const float value : values_of<float>(x)) cr_assert_float_eq(value, 1, 1e-5);
}

}  // namespace

Test(safeguards, every_instruction_set_refuses_the_singular_and_solves_the_scaled) {
  for (const tensor::Isa isa : isas()) {
    for (const int32_t threads : {1, 3}) {
      const Context context = context_for(isa, threads);
      for (const int64_t systems : {1, 7, 700}) {
        for (const int bits : {0, 100}) {
          const Rods singular(systems, true, bits);
          refused(attempt(tsr_solve, context, singular.dense(), singular.rhs, 0), TSR_SINGULAR);
          refused(attempt(tsr_solve_banded, context, singular.bands, TSR_BANDS_BY_ROW, 1,
                          singular.rhs, 0),
                  TSR_SINGULAR, "[" + std::to_string(systems - 1) + "]");
          const Rods rods(systems, false, bits);
          expect_ones(make(tsr_solve, context, rods.dense(), rods.rhs, 0));
          expect_ones(
              make(tsr_solve_banded, context, rods.bands, TSR_BANDS_BY_ROW, 1, rods.rhs, 0));
        }
      }
    }
  }
}

Test(safeguards, equilibration_that_runs_out_of_memory_writes_nothing) {
  for (const int64_t systems : {1, 100}) {
    const Rods rods(systems, false, 100, 300);
    const Tensor x = make(tsr_copy, nullptr, rods.rhs);
    CountingAllocator allocator;
    const Context context = allocator.context();
    const int64_t failures = allocator.fail_each_allocation(
        [&] {
          tsr_context_trim(context);
          return tsr_solve_banded_into(context, rods.bands, TSR_BANDS_BY_ROW, 1, x, 0, x);
        },
        [&] { expect_same(x, rods.rhs); });
    cr_expect_gt(failures, 5);
    expect_ones(x);
  }
}

Test(safeguards, rounding_a_refined_solution_takes_its_memory_before_any_is_written) {
  const Rods rods(2, false, 100, 8);
  const auto factor = make<tsr_factor>(tsr_lu, nullptr, rods.dense(), 0);
  const std::array<int64_t, 3> shape{2, 8, 200};
  const Tensor rhs = make(tsr_broadcast_to, rods.rhs, 3, shape.data());
  const Tensor before = tensor_of({2, 200, 8}, std::vector<float>(3200));
  const Tensor stored = make(tsr_copy, nullptr, before);
  const std::array<int32_t, 3> axes{0, 2, 1};
  const Tensor x = make(tsr_permute, stored, 3, axes.data());
  CountingAllocator allocator;
  const Context context = allocator.context();
  const int64_t failures = allocator.fail_each_allocation(
      [&] {
        tsr_context_trim(context);
        return tsr_factor_solve_into(context, factor, rhs, 0, x);
      },
      [&] { expect_same(stored, before); });
  cr_expect_gt(failures, 0);
  expect_ones(stored);
}

Test(safeguards, an_equilibrated_factor_allocates_nothing_once_warm) {
  const Rods rods(3, false, 100, 1000);
  const auto factor = make<tsr_factor>(tsr_banded_lu, nullptr, rods.bands, TSR_BANDS_BY_ROW, 1, 0);
  const Tensor x = make(tsr_copy, nullptr, rods.rhs);
  CountingAllocator allocator;
  const Context context = allocator.context();
  const auto solve = [&] { ok(tsr_factor_solve_into(context, factor, rods.rhs, 0, x)); };
  solve();
  cr_expect_eq(allocator.allocations_in(solve), 0);
  expect_ones(x);
}

Test(safeguards, equilibration_can_be_cancelled_at_any_report) {
  const Rods rods(1, false, 100, 20'000);
  CountingAllocator allocator;
  Watcher watcher(allocator.context());
  const Call solve =
      calling(tsr_solve_banded, rods.bands, TSR_BANDS_BY_ROW, int64_t{1}, rods.rhs, 0U);
  expect_ones(make(std::cref(solve), watcher));
  const int64_t reports = count(watcher.fractions);
  cr_assert_gt(reports, 10);
  for (int64_t report = 0; report < reports; report += reports / 10) {
    watcher.cancel_at(report);
    refused(attempt(std::cref(solve), watcher), TSR_CANCELLED);
  }
}
