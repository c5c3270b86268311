// One small float64 matrix at a time, and a matrix times its own transpose.
#include "peers.h"

namespace bench {
namespace {

Ours product(const Array& a, const Array& b, uint32_t flags, const Array& result) {
  return {[=](tsr_context* context) {
    check(tsr_matmul_into(context, a.get(), b.get(), flags, result.get()));
  }};
}

Race matrix_by_vector(int64_t order) {
  const Array a = drawn(TSR_FLOAT64, {order, order}), x = drawn(TSR_FLOAT64, {order}, 1);
  const Array result = empty(TSR_FLOAT64, {order});
  return {result, product(a, x, 0, result), {lapack::matrix_by_vector(a, x, result)}};
}

Race product_of_order_4() {
  const Array a = drawn(TSR_FLOAT64, {4, 4}), b = drawn(TSR_FLOAT64, {4, 4}, 1);
  const Array result = empty(TSR_FLOAT64, {4, 4});
  return {result, product(a, b, 0, result), {eigen::matmul_of_order_4(a, b, result)}};
}

Race solve_of_order_4() {
  const Array a = drawn(TSR_FLOAT64, {4, 4}), rhs = drawn(TSR_FLOAT64, {4}, 1);
  const Array result = empty(TSR_FLOAT64, {4});
  return {result,
          {[=](tsr_context* context) {
            check(tsr_solve_into(context, a.get(), rhs.get(), 0, result.get()));
          }},
          {eigen::solve_of_order_4(a, rhs, result)}};
}

Race gram_matrix(const Shape& shape) {
  const Array x = drawn(TSR_FLOAT64, shape), result = empty(TSR_FLOAT64, {shape[1], shape[1]});
  return {result, product(x, x, TSR_ADJOINT, result), {lapack::gram_matrix(x, result)}};
}

}  // namespace

void add_dense_rows(Rows& rows) {
  rows.push_back({"4 x 4 matrix", "product", product_of_order_4});
  rows.push_back({"4 x 4 matrix", "solve", solve_of_order_4});
  for (const int64_t order : {4, 8, 16, 32}) {
    rows.push_back({"small matrix by vector", "N=" + std::to_string(order),
                    [=] { return matrix_by_vector(order); }});
  }
  for (const Shape& shape : {Shape{1024, 1024}, {20'000, 64}}) {
    rows.push_back({"x.T @ x", text(TSR_FLOAT64, shape), [=] { return gram_matrix(shape); }});
  }
}

}  // namespace bench
