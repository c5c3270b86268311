// Long factorings and solves report steadily, give the same bits when watched, and can be
// cancelled.

#include "linalg/banded_systems.h"
#include "progress/check.h"
#include "support/samples.h"

using namespace test;

namespace {

using Factor = Owned<tsr_factor>;
using Factoring = std::function<tsr_error*(tsr_context*, tsr_factor**)>;

// Only the factoring is watched. Its determinant stands for the factors.
void check_factoring(const char* name, const Factoring& factoring) {
  check(name, [&](tsr_context* context, tsr_tensor** out) {
    *out = nullptr;
    tsr_factor* made = nullptr;
    if (tsr_error* error = factoring(context, &made)) return error;
    tsr_tensor* sign = nullptr;
    ok(tsr_factor_slogdet(nullptr, Factor(made), &sign, out));
    tsr_release(sign);
    return static_cast<tsr_error*>(nullptr);
  });
}

}  // namespace

Test(progress, of_banded_factors_and_solves) {
  for (const BandSizes sizes :
       {BandSizes{1, 2, 12'000, 1}, {1, 12, 2000, 9}, {1, 50, 1500, 1}, {300, 2, 40, 1}}) {
    for (const bool dominant : {true, false}) {
      const BandedProblem p(TSR_FLOAT64, sizes, dominant);
      const std::string name = describe(p.bands);
      check_factoring(("LU of " + name).c_str(), [&](tsr_context* context, tsr_factor** out) {
        return tsr_banded_lu(context, p.bands, kLayout, sizes.below, 0, out);
      });
      check(("solve with " + name).c_str(), calling(tsr_factor_solve, p.lu(nullptr), p.rhs, 0U));
      if (!dominant) continue;
      check_factoring(("Cholesky of " + name).c_str(), [&](tsr_context* context, tsr_factor** out) {
        return tsr_banded_cholesky(context, p.triangle(0), kLayout, 0, out);
      });
      check(("triangle of " + name).c_str(),
            calling(tsr_banded_triangular_solve, p.triangle(0), kLayout, p.rhs, 0U));
      check(("one call for " + name).c_str(),
            calling(tsr_solve_banded, p.bands, kLayout, sizes.below, p.rhs, 0U));
      check(("rcond of " + name).c_str(), calling(tsr_factor_rcond, p.lu(nullptr)));
    }
  }
}

Test(progress, of_tridiagonal_solves) {
  for (const BandSizes sizes : {BandSizes{1, 1, 150'000, 1}, {500, 1, 20, 1}}) {
    const BandedProblem p(TSR_COMPLEX128, sizes, false);
    check("tridiagonal", calling(tsr_solve_banded, p.bands, kLayout, int64_t{1}, p.rhs, 0U));
  }
}

Test(progress, of_dense_factors_and_solves) {
  Samples samples(1);
  for (const Shape& shape : {Shape{400, 400}, Shape{100, 20, 20}}) {
    const Tensor a = samples.values(TSR_FLOAT32, shape);
    const Tensor rhs = samples.values(TSR_FLOAT32, {shape.back(), 1});
    check("solve", calling(tsr_solve, a, rhs, 0U));
    check("inverse", calling(tsr_inv, a));
    check("determinant", calling(tsr_det, a));
    check("one vector",
          calling(tsr_factor_solve, make<tsr_factor>(tsr_lu, nullptr, a, 0), rhs, 0U));
    const Tensor definite =
        make(tsr_matmul, nullptr, make(tsr_cast, nullptr, a, TSR_FLOAT64), a, TSR_ADJOINT);
    check_factoring("Cholesky", [&](tsr_context* context, tsr_factor** out) {
      return tsr_cholesky(context, definite, 0, out);
    });
  }
}
