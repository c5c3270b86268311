#include <string>

#include "race.h"

namespace {

using namespace bench;
using Operand = std::shared_ptr<tsr_tensor>;

constexpr tsr_align kLayout = TSR_BANDS_BY_ROW;

std::string label(tsr_dtype dtype, const Shape& shape, const char* verb, const Shape& other) {
  const auto text = [](const Shape& lengths) {
    std::string joined;
    for (const int64_t length : lengths)
      joined += (joined.empty() ? " " : "x") + std::to_string(length);
    return joined;
  };
  return tsr_dtype_name(dtype) + text(shape) + verb + text(other);
}

// Uniform values, plus `heavy` where `is_main(row, column)`.
template <class IsMain>
Operand weighted(tsr_dtype dtype, const Shape& shape, double heavy, const IsMain& is_main) {
  const Tensor x = uniform<double>(shape);
  for (int64_t i = 0, size = tsr_size(x.get()); i < size; ++i) {
    if (is_main(i / shape.back() % shape[shape.size() - 2], i % shape.back()))
      elements<double>(x)[i] += heavy;
  }
  return make(tsr_cast, nullptr, x.get(), dtype);
}

void product(Route route, tsr_dtype dtype, const Shape& left, const Shape& right,
             bool turned = false) {
  race(route, label(dtype, left, turned ? " @ transposed" : " @", right), [&] {
    const Operand a = operand(dtype, left);
    Operand b = operand(dtype, right);
    if (turned) b = make(tsr_permute, b.get(), TSR_ALL_AXES, nullptr);
    const Operand c = make(tsr_matmul, nullptr, a.get(), b.get(), 0U);
    return [=](tsr_context* context) {
      check(tsr_matmul_into(context, a.get(), b.get(), 0, c.get()));
    };
  });
}

void own_transpose(tsr_dtype dtype, const Shape& shape) {
  race(Route::syrk, label(dtype, shape, " adjoint @", shape), [&] {
    const Operand x = operand(dtype, shape);
    const Operand c = operand(dtype, {shape[1], shape[1]});
    return [=](tsr_context* context) {
      check(tsr_matmul_into(context, x.get(), x.get(), TSR_ADJOINT, c.get()));
    };
  });
}

// A square is a dense triangle, and any other shape is bands.
void triangular(Route route, tsr_dtype dtype, const Shape& shape, const Shape& sides,
                uint32_t flags = 0) {
  race(route, label(dtype, shape, flags == 0 ? " \\" : " adjoint \\", sides), [&] {
    const int64_t rows = shape[shape.size() - 2];
    const bool dense = rows == shape.back();
    const Operand a =
        weighted(dtype, shape, static_cast<double>(rows),
                 [&](int64_t row, int64_t column) { return row == (dense ? column : 0); });
    const Operand b = operand(dtype, sides);
    const Operand x = operand(dtype, sides);
    return [=](tsr_context* context) {
      check(dense ? tsr_triangular_solve_into(context, a.get(), b.get(), flags, x.get())
                  : tsr_banded_triangular_solve_into(context, a.get(), kLayout, b.get(), flags,
                                                     x.get()));
    };
  });
}

// Both triangles of an LU that interchanges rows.
void pivoted(Route route, tsr_dtype dtype, const Shape& shape, const Shape& sides) {
  race(route, label(dtype, shape, " LU \\", sides), [&] {
    const std::shared_ptr<tsr_factor> factor =
        make<tsr_factor>(tsr_banded_lu, nullptr, operand(dtype, shape).get(), kLayout,
                         shape[shape.size() - 2] / 2, 0U);
    const Operand b = operand(dtype, sides);
    const Operand x = operand(dtype, sides);
    return [=](tsr_context* context) {
      check(tsr_factor_solve_into(context, factor.get(), b.get(), 0, x.get()));
    };
  });
}

const Rows kRows([] {
  for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64}) {
    product(Route::gemm_small, dtype, {4, 4}, {4, 4});
    product(Route::gemm_small, dtype, {32, 32}, {32, 32});
    product(Route::gemm_small, dtype, {16, 16}, {16, 1});
    if (dtype != TSR_COMPLEX64) own_transpose(dtype, {512, 512});
    product(Route::gemm_interleaved, dtype, {10'000, 3, 3}, {10'000, 3, 3});
    product(Route::gemm_interleaved, dtype, {1000, 8, 8}, {1000, 8, 8});
    product(Route::gemm_axpy, dtype, {1, 1000}, {1000, 1000});
    product(Route::gemm_axpy, dtype, {1000, 2}, {2, 1000});
    product(Route::gemm_axpy, dtype, {1000, 1}, {1, 1000});
    product(Route::gemm_dot, dtype, {1000, 1000}, {1000, 1});
    product(Route::gemm_dot, dtype, {1000, 1000}, {1000, 3});
    product(Route::gemm_packed, dtype, {256, 256}, {256, 256});
    product(Route::gemm_transposed, dtype, {16, 1024}, {1024, 1024}, true);
    product(Route::gemm_transposed, dtype, {32, 512}, {2048, 512}, true);
    product(Route::gemm_split_k, dtype, {8, 100'000}, {100'000, 8});
    product(Route::gemm_pairwise, dtype, {1, 200'000}, {200'000, 32});

    triangular(Route::tbsv_scalar, dtype, {8, 8}, {8, 1});
    triangular(Route::tbsv_scalar, dtype, {3, 128}, {128, 1});
    triangular(Route::tbsv_interleaved, dtype, {1000, 4, 4}, {1000, 4, 1});
    triangular(Route::tbsv_interleaved, dtype, {1000, 3, 64}, {1000, 64, 1});
    triangular(Route::tbsv, dtype, {3, 10'000}, {10'000, 1});
    triangular(Route::tbsv, dtype, {32, 10'000}, {10'000, 1});
    triangular(Route::tbsm, dtype, {8, 2048}, {2048, 64});
    triangular(Route::trsm_blocked, dtype, {512, 512}, {512, 512});
    triangular(Route::trsm_blocked, dtype, {2048, 2048}, {2048, 64});
    triangular(Route::trsm_blocked, dtype, {2048, 2048}, {2048, 1}, TSR_ADJOINT);
    pivoted(Route::pivoted_tbsv_interleaved, dtype, {2000, 5, 64}, {2000, 64, 1});
    pivoted(Route::pivoted_tbsv, dtype, {5, 4096}, {4096, 1});
    pivoted(Route::tbsv_unpacked, dtype, {33, 4096}, {4096, 1});
    pivoted(Route::pivoted_tbsv, dtype, {3, 65536}, {65536, 1});
    pivoted(Route::pivoted_tbsm, dtype, {5, 1024}, {1024, 256});
  }
});

}  // namespace
