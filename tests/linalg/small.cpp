// The short ways for one small matrix give the bits and the errors of the long ways.

#include <cmath>
#include <functional>
#include <limits>
#include <string>

#include "linalg/routes.h"
#include "support/counting_allocator.h"
#include "support/samples.h"

using namespace test;

namespace {

using Factor = Owned<tsr_factor>;
using Call = std::function<tsr_error*(tsr_context*, tsr_tensor**)>;

// The context that a user has, but without the short ways.
class LongWay {
 public:
  explicit LongWay(tsr_context* like)
      : context_(context_for(reinterpret_cast<tensor::Context*>(like)->isa())) {
    probe_.barred =
        bit_of(Route::gemm_small) | bit_of(Route::getrf_small) | bit_of(Route::getrs_small);
    reinterpret_cast<tensor::Context*>(static_cast<tsr_context*>(context_))
        ->set_route_probe(&probe_);
  }

  operator tsr_context*() const { return context_; }

 private:
  tensor::RouteProbe probe_;
  Context context_;
};

std::string message_of(tsr_error* error) {
  if (error == nullptr) return "";
  std::string message = tsr_error_message(error);
  tsr_error_release(error);
  return message;
}

// Returns whether the call succeeded.
bool expect_both_ways_agree(tsr_context* context, const Call& call) {
  tsr_tensor* by_short = nullptr;
  tsr_tensor* by_long = nullptr;
  const std::string refusal = message_of(call(context, &by_short));
  const std::string expected = message_of(call(LongWay(context), &by_long));
  cr_assert(refusal == expected, "'%s' is not '%s'", refusal.c_str(), expected.c_str());
  if (refusal.empty()) expect_same(Tensor(by_short), Tensor(by_long));
  return refusal.empty();
}

template <class Function, class... Arguments>
Call calling(Function function, const Arguments&... arguments) {
  return [&, function](tsr_context* context, tsr_tensor** out) {
    return function(context, arguments..., out);
  };
}

Tensor transposed(const tsr_tensor* x) { return make(tsr_permute, x, TSR_ALL_AXES, nullptr); }

// The same values, by rows, by columns or anyhow.
Tensor laid_out(Samples& samples, const Tensor& x) {
  if (samples.one_in(3)) return samples.scattered(x);
  if (samples.one_in(2)) return make(tsr_copy, nullptr, x);
  return transposed(make(tsr_copy, nullptr, transposed(x)));
}

void scale(const Tensor& x, double factor) {
  ok(tsr_binary_scalar_into(nullptr, TSR_MULTIPLY, x, TSR_FLOAT64, &factor, 0, x));
}

double largest_of(tsr_dtype dtype) {
  return dtype == TSR_FLOAT32 || dtype == TSR_COMPLEX64 ? std::numeric_limits<float>::max()
                                                        : std::numeric_limits<double>::max();
}

void check_product(Samples& samples, tsr_context* context, tsr_dtype dtype, const Shape& left,
                   const Shape& right) {
  const bool awkward = samples.one_in(8);
  const Tensor a = awkward ? samples.awkward_values(dtype, left) : samples.values(dtype, left);
  // Some sums then overflow on the way, and some for good.
  if (samples.one_in(8)) scale(a, largest_of(dtype) / 16);
  const uint32_t flags = samples.one_in(3) ? TSR_ADJOINT : 0;
  const Tensor x = flags != 0 ? laid_out(samples, transposed(a)) : laid_out(samples, a);
  const Tensor y = laid_out(samples, samples.values(dtype, right));
  expect_both_ways_agree(context, calling(tsr_matmul, x, y, flags));
  const Tensor expected = make(tsr_matmul, LongWay(context), x, y, flags);
  const Tensor result = make(tsr_copy, nullptr, expected);
  scale(result, 3);
  ok(tsr_matmul_into(context, x, y, flags, result));
  expect_same(result, expected);
}

// Mostly a regular matrix, but also each kind that the safeguards have to do with.
Tensor troubled(Samples& samples, const Tensor& matrix) {
  const int64_t order = tsr_shape(matrix)[0];
  const auto line = [&](int32_t axis) {
    return make(tsr_select, matrix, axis, samples.integer(0, order - 1));
  };
  const double huge = largest_of(tsr_dtype_of(matrix));
  switch (samples.integer(0, 13)) {
    case 0:
      ok(tsr_copy_into(nullptr, line(0), line(0)));
      break;
    case 1:
      ok(tsr_binary_into(nullptr, TSR_ADD, line(0), line(0), line(0)));
      break;
    case 2:
      scale(line(0), samples.pick<double>({0, 1e-4, 1e-9, 1e5}));
      break;
    case 3:
      scale(line(1), samples.pick<double>({0, 1e-4, 1e-9, 1e5}));
      break;
    case 4:
      scale(matrix, samples.pick<double>({huge / 4, 1 / huge, std::sqrt(huge), 1e-6}));
      break;
    case 5:
      scale(make(tsr_select, line(0), 0, samples.integer(0, order - 1)),
            samples.pick<double>({NAN, INFINITY}));
      break;
    case 6:
      // Pivots tie.
      ok(tsr_unary_into(nullptr, TSR_FLOOR, matrix, matrix));
      break;
    default:
      break;
  }
  return laid_out(samples, matrix);
}

Tensor side_for(Samples& samples, tsr_dtype dtype, int64_t order) {
  const int64_t columns = samples.one_in(2) ? samples.integer(0, 5) : samples.integer(5, 33);
  const Tensor rhs = samples.values(dtype, columns == 0 ? Shape{order} : Shape{order, columns});
  if (samples.one_in(6)) scale(rhs, samples.pick<double>({largest_of(dtype) / 4, NAN, 0}));
  return laid_out(samples, rhs);
}

void check_factor(Samples& samples, tsr_context* context, decltype(tsr_lu) factoring,
                  const Tensor& a, uint32_t flags) {
  const auto expect_agree = [&](const auto& use) {
    return expect_both_ways_agree(context, [&](tsr_context* way, tsr_tensor** out) {
      tsr_factor* made = nullptr;
      tsr_error* error = factoring(way, a, flags, &made);
      return error != nullptr ? error : use(way, Factor(made), out);
    });
  };
  for (const auto part :
       {tsr_factor_lower, tsr_factor_upper, tsr_factor_pivots, tsr_factor_rcond, tsr_factor_inv}) {
    if (!expect_agree(part)) return;
  }
  const Tensor rhs = side_for(samples, tsr_dtype_of(a), tsr_shape(a)[1]);
  const uint32_t adjoint = samples.one_in(2) ? TSR_ADJOINT : 0;
  expect_agree([&](tsr_context* way, const Factor& factor, tsr_tensor** out) {
    return tsr_factor_solve(way, factor, rhs, adjoint, out);
  });
  if (tsr_rank(a) > 2) return;
  expect_agree([&](tsr_context* way, const Factor& factor, tsr_tensor** out) {
    ok(tsr_copy(nullptr, rhs, out));
    return tsr_factor_solve_into(way, factor, *out, adjoint, *out);
  });
}

uint32_t singular_flags(Samples& samples) {
  return samples.pick<uint32_t>({0, 0, TSR_ALLOW_SINGULAR, TSR_NAN_IF_SINGULAR});
}

constexpr std::array kReal{TSR_FLOAT32, TSR_FLOAT64};

}  // namespace

RouteTest(gemm_small, is_taken_whichever_operand_is_transposed) {
  Samples samples(1);
  for (const int64_t order : {2, 4, 7, 16}) {
    const Tensor a = samples.values(dtype, {order, order});
    for (const Tensor& left : {make(tsr_copy, nullptr, a), transposed(a)}) {
      for (const Tensor& right : {transposed(a), samples.values(dtype, {order})}) {
        const Tensor result = make(tsr_matmul, forced, left, right, 0);
        forced.expect_taken();
        ok(tsr_matmul_into(forced, left, right, 0, result));
        forced.expect_taken();
        expect_same(result, make(tsr_matmul, LongWay(forced), left, right, 0));
      }
    }
  }
}

RouteTest(getrs_small, is_taken_for_real_matrices, Route::getrf_small) {
  Samples samples(2);
  const tsr_dtype real = dtype == TSR_FLOAT32 || dtype == TSR_COMPLEX64 ? TSR_FLOAT32 : TSR_FLOAT64;
  for (const int64_t order : {1, 4, 9, 32}) {
    const Tensor a = samples.values(real, {order, order});
    const Tensor b = samples.values(real, {order});
    expect_same(make(tsr_solve, forced, a, b, 0), make(tsr_solve, LongWay(forced), a, b, 0));
    forced.expect_taken();
    expect_same(make(tsr_inv, forced, a), make(tsr_inv, LongWay(forced), a));
    forced.expect_taken();
  }
}

RouteTest(getrf_small, makes_a_factor_of_either_kind) {
  Samples samples(3);
  const tsr_dtype real = dtype == TSR_FLOAT32 || dtype == TSR_COMPLEX64 ? TSR_FLOAT32 : TSR_FLOAT64;
  const Tensor tall = samples.values(real, {50, 19});
  const Tensor a = make(tsr_matmul, nullptr, tall, tall, TSR_ADJOINT);
  for (const auto factoring : {tsr_lu, tsr_cholesky}) {
    const auto upper = [&](tsr_context* context) {
      return make(tsr_factor_upper, nullptr, make<tsr_factor>(factoring, context, a, 0));
    };
    expect_same(upper(forced), upper(LongWay(forced)));
    forced.expect_taken();
  }
}

Test(small, products_have_the_bits_of_the_long_way) {
  Samples samples(4);
  const auto length = [&] { return samples.integer(1, samples.pick<int64_t>({3, 9, 35, 66})); };
  for (const auto isa : isas()) {
    const Context context = context_for(isa);
    for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128}) {
      for (int trial = 0; trial < 300; ++trial) {
        const int64_t depth = length();
        check_product(samples, context, dtype,
                      samples.one_in(8) ? Shape{depth} : Shape{length(), depth},
                      samples.one_in(8) ? Shape{depth} : Shape{depth, length()});
      }
    }
  }
}

Test(small, a_product_may_be_written_over_its_operands) {
  Samples samples(5);
  for (const int64_t start : {0, 1, 4, 5, 9, 10}) {
    const Tensor rows = samples.values(TSR_FLOAT64, {15, 5});
    const auto square = [&](int64_t first) {
      return make(tsr_slice, rows, 0, first, first + 5, 1);
    };
    const Tensor expected = make(tsr_matmul, nullptr, square(0), transposed(square(10)), 0);
    ok(tsr_matmul_into(nullptr, square(0), transposed(square(10)), 0, square(start)));
    expect_same(square(start), expected);
  }
}

Test(small, solves_have_the_bits_and_the_errors_of_the_long_way) {
  Samples samples(6);
  int refusals = 0;
  for (const auto isa : isas()) {
    const Context context = context_for(isa);
    for (int trial = 0; trial < 660; ++trial) {
      const tsr_dtype dtype = kReal[trial % 2];
      const int64_t order = 1 + trial / 2 % 33;
      const Tensor a = troubled(samples, samples.values(dtype, {order, order}));
      const Tensor rhs = side_for(samples, dtype, order);
      const uint32_t flags = singular_flags(samples);
      const uint32_t either = flags | (samples.one_in(2) ? TSR_ADJOINT : 0);
      refusals += expect_both_ways_agree(context, calling(tsr_solve, a, rhs, either)) ? 0 : 1;
      expect_both_ways_agree(context, calling(tsr_inv_with, a, flags));
      expect_both_ways_agree(context, calling(tsr_det, a));
      check_factor(samples, context, tsr_lu, a, flags);
      // A batch borrows the kernels.
      const Tensor batch = make(tsr_unsqueeze, a, 0);
      expect_both_ways_agree(context, calling(tsr_inv_with, batch, flags));
    }
  }
  cr_assert(refusals > 10);
}

Test(small, cholesky_has_the_bits_and_the_errors_of_the_long_way) {
  Samples samples(7);
  for (const auto isa : isas()) {
    const Context context = context_for(isa);
    for (int trial = 0; trial < 396; ++trial) {
      const int64_t order = 1 + trial / 2 % 33;
      const Tensor x = troubled(samples, samples.values(kReal[trial % 2], {order, order}));
      const Tensor a = laid_out(samples, make(tsr_matmul, nullptr, x, x, TSR_ADJOINT));
      const bool upper = samples.one_in(2);
      // The other triangle must not count.
      for (int64_t i = 1; i < order; ++i) {
        scale(make(tsr_slice, make(tsr_select, a, upper ? 0 : 1, i), 0, 0, i, 1), NAN);
      }
      check_factor(samples, context, tsr_cholesky, trial % 5 == 0 ? make(tsr_unsqueeze, a, 0) : a,
                   singular_flags(samples) | (upper ? TSR_UPPER : 0));
    }
  }
}

Test(small, calls_into_a_result_allocate_nothing_from_the_first) {
  Samples samples(8);
  const Tensor a = samples.values(TSR_FLOAT64, {32, 32});
  const Tensor result = zeros(TSR_FLOAT64, {32, 32});
  const Tensor turned = transposed(a);
  CountingAllocator allocator;
  const Context context = allocator.context();
  cr_assert(allocator.allocations_in([&] {
    ok(tsr_matmul_into(context, a, turned, 0, result));
    ok(tsr_solve_into(context, a, turned, 0, result));
    ok(tsr_inv_into(context, a, 0, result));
  }) == 0);
}

Test(small, solves_allocate_nothing_whatever_the_right_hand_side_holds) {
  Samples samples(9);
  for (const int64_t order : {4, 12, 32}) {
    const Tensor a = samples.values(TSR_FLOAT64, {order, order});
    const Factor lu = make<tsr_factor>(tsr_lu, nullptr, a, 0);
    for (const int64_t columns : {1, 3, 32}) {
      for (const double size : {largest_of(TSR_FLOAT64) / 4, double{INFINITY}, double{NAN}}) {
        const Tensor rhs = samples.values(TSR_FLOAT64, {order, columns});
        scale(rhs, size);
        const Tensor result = zeros(TSR_FLOAT64, {order, columns});
        CountingAllocator allocator;
        const Context context = allocator.context();
        const Tensor expected = make(tsr_solve, LongWay(context), a, rhs, 0);
        cr_assert(allocator.allocations_in([&] {
          ok(tsr_solve_into(context, a, rhs, 0, result));
          ok(tsr_factor_solve_into(context, lu, rhs, 0, rhs));
        }) == 0);
        expect_same(result, expected);
        expect_same(rhs, expected);
      }
    }
  }
}
