#include <string>

#include "race.h"

namespace {

using namespace bench;
using Operand = std::shared_ptr<tsr_tensor>;

std::string label(tsr_dtype dtype, const char* what, int64_t batch, int64_t order) {
  return std::string(tsr_dtype_name(dtype)) + " " + what + " " + std::to_string(batch) +
         " of order " + std::to_string(order);
}

// A batch of one has no axis.
Shape shape_for(int64_t batch, int64_t rows, int64_t columns) {
  return batch == 1 ? Shape{rows, columns} : Shape{batch, rows, columns};
}

// Either triangle describes a positive definite matrix.
Operand dominant(tsr_dtype dtype, int64_t batch, int64_t order) {
  const Tensor x = uniform<double>(shape_for(batch, order, order));
  for (int64_t row = 0; row < batch * order; ++row) {
    elements<double>(x)[row * order + row % order] += static_cast<double>(order);
  }
  return make(tsr_cast, nullptr, x.get(), dtype);
}

void factoring(Route route, tsr_dtype dtype, int64_t batch, int64_t order) {
  for (const auto function : {tsr_lu, tsr_cholesky}) {
    race(route, label(dtype, function == tsr_lu ? "LU," : "Cholesky,", batch, order), [&] {
      const Operand a = dominant(dtype, batch, order);
      return [=](tsr_context* context) { make<tsr_factor>(function, context, a.get(), 0U); };
    });
  }
}

void solving(Route route, tsr_dtype dtype, int64_t batch, int64_t order, int64_t columns) {
  race(route, label(dtype, "solve,", batch, order) + ", M=" + std::to_string(columns), [&] {
    const std::shared_ptr<tsr_factor> lu =
        make<tsr_factor>(tsr_lu, nullptr, dominant(dtype, batch, order).get(), 0U);
    const Operand b = operand(dtype, shape_for(batch, order, columns));
    const Operand x = operand(dtype, shape_for(batch, order, columns));
    return [=](tsr_context* context) {
      check(tsr_factor_solve_into(context, lu.get(), b.get(), 0, x.get()));
    };
  });
}

const Rows kRows([] {
  for (const int64_t order : {4, 32}) {
    factoring(Route::getrf_small, TSR_FLOAT64, 1, order);
    solving(Route::getrs_small, TSR_FLOAT64, 1, order, 1);
  }
  for (const int64_t order : {3, 12}) {
    factoring(Route::getrf_interleaved, TSR_FLOAT64, 1000, order);
    solving(Route::getrs_interleaved, TSR_FLOAT64, 1000, order, 1);
    solving(Route::getrs_interleaved, TSR_FLOAT64, 1000, order, order);
  }
  factoring(Route::getrf_blocked, TSR_FLOAT64, 1, 64);
  for (const int64_t order : {64, 256, 1000}) solving(Route::getrs_gemv, TSR_FLOAT64, 1, order, 1);
  solving(Route::getrs_trsm, TSR_FLOAT64, 1, 256, 256);
});

}  // namespace
