#include <cstdint>
#include <memory>
#include <string>

#include "race.h"

namespace bench {
namespace {

constexpr tsr_align kLayout = TSR_BANDS_BY_COLUMN;

struct Sizes {
  int64_t systems;
  int64_t order;
  int64_t half;  // the diagonals on each side of the main one
  int64_t columns = 1;
  tsr_dtype dtype = TSR_FLOAT64;
};

// With a dominant diagonal.
std::shared_ptr<tsr_tensor> bands_of(const Sizes& sizes, int64_t above) {
  const int64_t count = above + 1 + sizes.half;
  const Tensor bands = uniform<double>({sizes.systems, count, sizes.order});
  for (int64_t i = 0; i < tsr_size(bands.get()); ++i) {
    if (i / sizes.order % count == above)
      elements<double>(bands)[i] += static_cast<double>(2 * count);
  }
  return make(tsr_cast, nullptr, bands.get(), sizes.dtype);
}

std::shared_ptr<tsr_tensor> sides_of(const Sizes& sizes) {
  return operand(sizes.dtype, {sizes.systems, sizes.order, sizes.columns});
}

Call lu(const Sizes& sizes) {
  return [=, bands = bands_of(sizes, sizes.half)](tsr_context* context) {
    make<tsr_factor>(tsr_banded_lu, context, bands.get(), kLayout, sizes.half, 0);
  };
}

Call cholesky(const Sizes& sizes) {
  return [bands = bands_of(sizes, 0)](tsr_context* context) {
    make<tsr_factor>(tsr_banded_cholesky, context, bands.get(), kLayout, 0);
  };
}

Call factor_solve(const Sizes& sizes) {
  const std::shared_ptr factor = make<tsr_factor>(
      tsr_banded_lu, nullptr, bands_of(sizes, sizes.half).get(), kLayout, sizes.half, 0);
  return [=, rhs = sides_of(sizes), x = sides_of(sizes)](tsr_context* context) {
    check(tsr_factor_solve_into(context, factor.get(), rhs.get(), 0, x.get()));
  };
}

template <auto Function>
Call into(const Sizes& sizes) {
  return [=, bands = bands_of(sizes, sizes.half), rhs = sides_of(sizes),
          x = sides_of(sizes)](tsr_context* context) {
    check(Function(context, bands.get(), kLayout, sizes.half, rhs.get(), 0, x.get()));
  };
}

void rows(Route route, const char* name, Call (*prepare)(const Sizes&),
          std::initializer_list<Sizes> all) {
  for (const Sizes& sizes : all) {
    race(route,
         std::string(name) + " " + tsr_dtype_name(sizes.dtype) + " " +
             std::to_string(sizes.systems) + " x N=" + std::to_string(sizes.order) +
             " half=" + std::to_string(sizes.half) + " M=" + std::to_string(sizes.columns),
         [&] { return prepare(sizes); });
  }
}

const Rows kRows([] {
  const auto solve = into<tsr_solve_banded_into>;
  const auto multiply = into<tsr_banded_matmul_into>;
  rows(Route::gbtf2, "LU", lu, {{1, 4096, 2}});
  rows(Route::gbtf2_panel, "LU", lu, {{1, 4096, 8}, {1, 4096, 16}, {1, 4096, 16, 1, TSR_FLOAT32}});
  rows(Route::gbtf2_panel, "Cholesky", cholesky, {{1, 4096, 16}, {1, 4096, 16, 1, TSR_FLOAT32}});
  rows(Route::gbtf2_interleaved, "LU", lu, {{1000, 64, 2}, {200, 1000, 8}});
  rows(Route::gbtrf_blocked, "LU", lu, {{1, 4096, 64}, {1, 4096, 256}});
  rows(Route::gbtrf_blocked, "Cholesky", cholesky, {{1, 4096, 64}, {1, 4096, 256}});
  rows(Route::tbsv_unpacked, "solve", factor_solve,
       {{1, 4096, 16}, {1, 4096, 64}, {1, 4096, 128, 2}});
  rows(Route::gtsv, "solve", solve, {{1, 100, 1}, {1, 10'000, 1}});
  rows(Route::gtsv_interleaved, "solve", solve, {{1000, 64, 1, 1, TSR_COMPLEX128}, {64, 4096, 1}});
  rows(Route::gtsv_fused, "solve", solve, {{256, 64, 1}, {10'000, 64, 1}});
  rows(Route::gtsv_backup, "solve", solve, {{256, 64, 1}, {5000, 64, 1}});
  rows(Route::gbmv, "product", multiply, {{1, 4096, 2}});
  rows(Route::gbmv_columns, "product", multiply, {{1, 4096, 2, 8}, {1, 4096, 2, 64}});
  rows(Route::gbmv_interleaved, "product", multiply, {{5000, 8, 1}, {5000, 32, 1}});
});

}  // namespace
}  // namespace bench
