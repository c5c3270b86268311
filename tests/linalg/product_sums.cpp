// How the terms of dense and banded products are summed.
#include <cmath>
#include <complex>

#include "support/isas.h"
#include "support/operations.h"
#include "support/samples.h"

using namespace test;

namespace {

Tensor cast(const tsr_tensor* x, tsr_dtype dtype) { return make(tsr_cast, nullptr, x, dtype); }

Tensor times(const tsr_tensor* x, double factor) {
  return make(tsr_binary, nullptr, TSR_MULTIPLY, x, number(factor));
}

Tensor whole_numbers(Samples& samples, tsr_dtype dtype, const Shape& shape) {
  return make(tsr_unary, nullptr, TSR_ROUND, samples.values(dtype, shape));
}

Tensor banded(tsr_context* context, const tsr_tensor* bands, const tsr_tensor* x) {
  return make(tsr_banded_matmul, context, bands, TSR_BANDS_BY_ROW, 2, x, 0U);
}

}  // namespace

Test(product_sums, accumulate_in_a_wider_result) {
  Samples samples(1);
  // The operands' dtype, the result's, and the one that sums are then formed in.
  for (const auto& [narrow, wide, summed] :
       std::vector<std::array<tsr_dtype, 3>>{{TSR_INT8, TSR_INT16, TSR_INT16},
                                             {TSR_INT8, TSR_INT32, TSR_INT32},
                                             {TSR_UINT32, TSR_INT64, TSR_INT64},
                                             {TSR_BOOL, TSR_UINT8, TSR_UINT8},
                                             {TSR_INT16, TSR_FLOAT32, TSR_FLOAT64},
                                             {TSR_FLOAT16, TSR_FLOAT32, TSR_FLOAT32},
                                             {TSR_FLOAT32, TSR_FLOAT64, TSR_FLOAT64},
                                             {TSR_FLOAT32, TSR_COMPLEX128, TSR_FLOAT64},
                                             {TSR_COMPLEX64, TSR_COMPLEX128, TSR_COMPLEX128},
                                             {TSR_INT32, TSR_INT8, TSR_INT32},
                                             {TSR_FLOAT64, TSR_FLOAT32, TSR_FLOAT64}}) {
    const Tensor a = samples.values(narrow, {5, 40});
    const Tensor b = samples.values(narrow, {40, 7});
    const Tensor dense = zeros(wide, {5, 7});
    ok(tsr_matmul_into(nullptr, a, b, 0, dense));
    expect_same(dense, cast(make(tsr_matmul, nullptr, cast(a, summed), cast(b, summed), 0), wide));
    const Tensor applied = zeros(wide, {40, 7});
    ok(tsr_banded_matmul_into(nullptr, a, TSR_BANDS_BY_ROW, 2, b, 0, applied));
    expect_same(applied, cast(banded(nullptr, cast(a, summed), cast(b, summed)), wide));
  }
}

Test(product_sums, overflow_only_when_their_values_do) {
  Samples samples(2);
  for (const auto& [dtype, factor] : {std::pair(TSR_FLOAT32, 0x1p62),
                                      {TSR_COMPLEX64, 0x1p62},
                                      {TSR_FLOAT64, 0x1p510},
                                      {TSR_COMPLEX128, 0x1p510}}) {
    // A complex number times a real would turn an infinite part's neighbour into NaN.
    const auto squared = [&, scale = factor](const Tensor& y) {
      const bool is_complex = tsr_dtype_of(y) >= TSR_COMPLEX64;
      const Tensor parts = times(times(is_complex ? make(tsr_view_as_real, y) : y, scale), scale);
      return is_complex ? make(tsr_view_as_complex, parts) : parts;
    };
    for (const tensor::Isa isa : isas()) {
      const Context context = context_for(isa, 3);
      for (const auto& [left, right] :
           std::vector<std::pair<Shape, Shape>>{{{40, 3, 3}, {40, 3, 3}},
                                                {{2, 9}, {9, 50}},
                                                {{5, 20'000}, {20'000, 1}},
                                                {{150, 60}, {60, 130}}}) {
        const Tensor a = whole_numbers(samples, dtype, left);
        const Tensor b = whole_numbers(samples, dtype, right);
        const auto plus_zero = [](const Tensor& y) {
          return make(tsr_binary, nullptr, TSR_ADD, y, number(0));
        };
        expect_same(plus_zero(make(tsr_matmul, context, times(a, factor), times(b, factor), 0)),
                    plus_zero(squared(make(tsr_matmul, context, a, b, 0))), describe(a));
      }
      for (const auto& [left, right] : std::vector<std::pair<Shape, Shape>>{
               {{5, 300}, {300, 1}}, {{5, 300}, {300, 70}}, {{50, 5, 8}, {50, 8, 1}}}) {
        const Tensor a = whole_numbers(samples, dtype, left);
        const Tensor b = whole_numbers(samples, dtype, right);
        expect_same(banded(context, times(a, factor), times(b, factor)),
                    squared(banded(context, a, b)), describe(b));
      }
    }
  }
}

Test(product_sums, of_millions_of_terms_do_not_drift) {
  constexpr int64_t kDepth = 1'500'001;
  const Tensor thousandth = vector_of<float>({0.001F});
  const Tensor ones = vector_of(std::vector<float>(kDepth + 400, 1));
  for (const auto& [rows, columns] : {std::pair(1, 1), {1, 400}, {20, 20}}) {
    const Tensor a = broadcast(thousandth, {rows, kDepth});
    const Tensor b = sliced(make(tsr_sliding_window_view, ones, 0, columns), 0, kDepth);
    const Tensor got = make(tsr_matmul, nullptr, a, b, 0);
    for (const float sum : values_of<float>(got))
      cr_assert_float_eq(sum / (kDepth * 0.001), 1, 3e-6);
    expect_same(make(tsr_matmul, context_with({.threads = 3}), a, b, 0), got);
  }
}

Test(product_sums, of_deep_products_with_large_results_are_right_in_every_block) {
  constexpr int64_t kDepth = 70'000;
  Samples samples(3);
  const Tensor left = whole_numbers(samples, TSR_FLOAT32, {kDepth + 249});
  const Tensor right = whole_numbers(samples, TSR_FLOAT32, {kDepth + 399});
  const Tensor a = make(tsr_sliding_window_view, left, 0, kDepth);
  const Tensor b = make(tsr_sliding_window_view, right, 0, 400);
  // Whole numbers have the same sum in any order, so two shallow halves give the answer.
  const auto part = [&](int64_t begin, int64_t end) {
    return make(tsr_matmul, nullptr, sliced(a, begin, end, 1, 1), sliced(b, begin, end), 0);
  };
  expect_same(part(0, kDepth),
              make(tsr_binary, nullptr, TSR_ADD, part(0, kDepth / 2), part(kDepth / 2, kDepth)));
}
