// Banded factors, solves and products on every instruction set, with threads, and their memory.

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <random>

#include "support/counting_allocator.h"
#include "support/isas.h"

using namespace test;

namespace {

using Complex = std::complex<double>;
using Factor = Owned<tsr_factor>;

constexpr tsr_align kLayout = TSR_BANDS_BY_COLUMN;
constexpr std::array<tsr_dtype, 4> kDTypes{TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128};

struct Sizes {
  int64_t systems;
  int64_t half;
  int64_t order;
  int64_t columns;
};

// Hermitian bands with NaN for padding. Definite ones need no swaps, and the others many.
class Problem {
 public:
  Problem(tsr_dtype dtype, Sizes sizes, bool definite) : sizes_(sizes) {
    const auto [systems, half, order, columns] = sizes;
    std::minstd_rand engine(static_cast<unsigned>(order + half));
    std::uniform_real_distribution<double> draw(-1, 1);
    const auto value = [&] { return Complex(draw(engine), draw(engine)); };
    elements_.assign(systems * (2 * half + 1) * order, std::nan(""));
    for (int64_t system = 0; system < systems; ++system) {
      for (int64_t j = 0; j < order; ++j) {
        elements_[place(system, j, j)] =
            draw(engine) + (definite ? 3.0 * static_cast<double>(half + 1) : 0);
        for (int64_t i = j + 1; i <= std::min(j + half, order - 1); ++i) {
          elements_[place(system, j, i)] = std::conj(elements_[place(system, i, j)] = value());
        }
      }
    }
    std::vector<Complex> values(systems * order * columns);
    std::ranges::generate(values, value);
    bands = as(dtype, tensor_of({systems, 2 * half + 1, order}, elements_));
    rhs = as(dtype, tensor_of({systems, order, columns}, values));
    elements_ = widened(bands);
  }

  Factor lu(tsr_context* context) const {
    return make<tsr_factor>(tsr_banded_lu, context, bands, kLayout, sizes_.half, 0);
  }
  Factor cholesky(tsr_context* context) const {
    const Tensor upper = make(tsr_slice, bands, 1, 0, sizes_.half + 1, 1);
    return make<tsr_factor>(tsr_banded_cholesky, context, upper, kLayout, TSR_UPPER);
  }

  // The largest |A x - y| over |A| |x| epsilon in the maximum norm, which LAPACK's tests hold
  // to 30.
  double residual(const Tensor& x, const Tensor& y) const {
    const auto [systems, half, order, columns] = sizes_;
    const std::vector<Complex> given = widened(x);
    const std::vector<Complex> wanted = widened(y);
    const bool single = tsr_dtype_of(x) == TSR_FLOAT32 || tsr_dtype_of(x) == TSR_COMPLEX64;
    double worst = 0;
    for (int64_t each = 0; each < systems * columns; ++each) {
      const int64_t first = each / columns * order * columns + each % columns;
      double error = 0;
      double norm = 0;
      double size = 0;
      for (int64_t i = 0; i < order; ++i) {
        Complex sum = -wanted[first + i * columns];
        double row = 0;
        for (int64_t j = std::max<int64_t>(i - half, 0); j <= std::min(i + half, order - 1); ++j) {
          const Complex element = elements_[place(each / columns, i, j)];
          sum += element * given[first + j * columns];
          row += std::sqrt(std::norm(element));
        }
        if (!std::isfinite(std::norm(sum))) return HUGE_VAL;
        error = std::max(error, std::norm(sum));
        norm = std::max(norm, row);
        size = std::max(size, std::norm(given[first + i * columns]));
      }
      worst = std::max(worst, std::sqrt(error / size) / norm / (single ? 0x1p-23 : 0x1p-52));
    }
    return worst;
  }

  Tensor bands;
  Tensor rhs;

 private:
  static Tensor as(tsr_dtype dtype, const Tensor& x) {
    const bool real = dtype == TSR_FLOAT32 || dtype == TSR_FLOAT64;
    return make(tsr_cast, nullptr, real ? make(tsr_real, x) : x, dtype);
  }
  static std::vector<Complex> widened(const Tensor& x) {
    return values_of<Complex>(make(tsr_cast, nullptr, x, TSR_COMPLEX128));
  }
  int64_t place(int64_t system, int64_t i, int64_t j) const {
    return (system * (2 * sizes_.half + 1) + sizes_.half + i - j) * sizes_.order + j;
  }

  Sizes sizes_;
  std::vector<Complex> elements_;
};

// Each kernel, with every length of tail in its rows, columns or systems.
std::vector<Sizes> sizes_for_every_kernel() {
  std::vector<Sizes> all{{1, 1, 1100, 1}, {1, 2, 1100, 1}, {1, 3, 300, 70},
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
    for (const Sizes& sizes : sizes_for_every_kernel()) {
      for (const bool definite : {true, false}) {
        const Problem p(dtype, sizes, definite);
        for (const auto isa : isas()) {
          const Context context = context_for(isa);
          const auto expect_small = [&](const char* call, const Tensor& x, const Tensor& y) {
            cr_assert_lt(p.residual(x, y), 30, "%s of %s on instruction set %d", call,
                         describe(p.bands).c_str(), static_cast<int>(isa));
          };
          const Factor lu = p.lu(context);
          expect_small("solve",
                       make(tsr_solve_banded, context, p.bands, kLayout, sizes.half, p.rhs, 0),
                       p.rhs);
          expect_small("adjoint", make(tsr_factor_solve, context, lu, p.rhs, TSR_ADJOINT), p.rhs);
          if (!definite) continue;
          expect_small("cholesky", make(tsr_factor_solve, context, p.cholesky(context), p.rhs, 0),
                       p.rhs);
          expect_small("product", p.rhs,
                       make(tsr_banded_matmul, context, p.bands, kLayout, sizes.half, p.rhs, 0));
        }
      }
    }
  }
}

Test(banded, a_swap_in_a_late_window_leaves_earlier_rows_without_fill_in) {
  for (const Sizes sizes : {Sizes{1, 2, 2000, 1}, Sizes{2, 9, 700, 3}, Sizes{40, 2, 300, 1}}) {
    const Problem swapping(TSR_FLOAT64, sizes, false);
    const Problem p(TSR_FLOAT64, sizes, true);
    // Freed factors leave their fill-in in the memory that the next ones get.
    swapping.lu(nullptr);
    const int64_t last_diagonal = tsr_size(p.bands) - sizes.half * sizes.order;
    static_cast<double*>(tsr_data(p.bands))[last_diagonal - 20] = 0;
    const Factor lu = p.lu(nullptr);
    cr_expect_gt(values_of<int64_t>(make(tsr_factor_pivots, nullptr, lu)).end()[-20],
                 sizes.order - 20);
    const Tensor product = make(tsr_banded_matmul, nullptr, p.bands, kLayout, sizes.half, p.rhs, 0);
    const auto solved = values_of<double>(make(tsr_factor_solve, nullptr, lu, product, 0));
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-10; };
    cr_expect(std::ranges::equal(solved, values_of<double>(p.rhs), close));
  }
}

Test(banded, threads_do_not_change_the_bits) {
  const Context threaded = context_with({.threads = 3});
  for (const Sizes sizes :
       {Sizes{900, 1, 64, 1}, Sizes{300, 2, 50, 1}, Sizes{1, 5, 400, 201}, Sizes{5, 20, 300, 2}}) {
    for (const bool definite : {true, false}) {
      const Problem p(TSR_FLOAT32, sizes, definite);
      for (const auto call : {tsr_solve_banded, tsr_banded_matmul}) {
        expect_same(make(call, threaded, p.bands, kLayout, sizes.half, p.rhs, 0),
                    make(call, nullptr, p.bands, kLayout, sizes.half, p.rhs, 0));
      }
      expect_same(make(tsr_factor_rcond, threaded, p.lu(threaded)),
                  make(tsr_factor_rcond, nullptr, p.lu(nullptr)));
    }
  }
}

Test(banded, into_forms_fail_cleanly_and_then_allocate_nothing) {
  int64_t failures = 0;
  for (const Sizes sizes : {Sizes{1, 1, 3000, 1}, Sizes{40, 1, 64, 1}, Sizes{1, 9, 500, 30}}) {
    for (const tsr_dtype dtype : {TSR_FLOAT64, TSR_COMPLEX64}) {
      const Problem p(TSR_FLOAT64, sizes, false);
      const Factor lu = p.lu(nullptr);
      const Tensor blank = zeros(dtype, shape_of(p.rhs));
      const std::array<std::function<tsr_error*(tsr_context*, tsr_tensor*)>, 3> calls{
          [&](auto* context, auto* x) { return tsr_factor_solve_into(context, lu, p.rhs, 0, x); },
          [&](auto* context, auto* x) {
            return tsr_solve_banded_into(context, p.bands, kLayout, sizes.half, p.rhs, 0, x);
          },
          [&](auto* context, auto* x) {
            return tsr_banded_matmul_into(context, p.bands, kLayout, sizes.half, p.rhs, 0, x);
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
  const Problem p(TSR_COMPLEX64, {3, 6, 200, 1}, false);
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
  const Problem p(TSR_FLOAT64, {1, 2, kOrder, 1}, false);
  const Shape shape{1'000'000, 5, kOrder};
  const Tensor repeated = make(tsr_broadcast_to, p.bands, count(shape), shape.data());
  CountingAllocator allocator;
  const Context context = allocator.context();
  const int64_t peak = allocator.peak_bytes_in(
      [&] { make<tsr_factor>(tsr_banded_lu, context, repeated, kLayout, 2, 0); });
  // Five diagonals, two of fill-in and the swaps.
  cr_expect_lt(peak, 8 * kOrder * 8 + 100'000);
}
