#include <string>

#include "race.h"

namespace {

using namespace bench;

// `call` takes a context and an operand of that shape, and returns one result.
template <class Decompose>
void time_on(Route route, const char* what, const Shape& shape, const Decompose& call) {
  std::string label = what;
  for (const int64_t length : shape) label += " " + std::to_string(length);
  race(route, label, [&] {
    const std::shared_ptr<tsr_tensor> a = operand(TSR_FLOAT64, shape);
    return [=](tsr_context* context) { call(context, a.get()); };
  });
}

const Rows kRows([] {
  const auto qr = [](tsr_context* context, const tsr_tensor* a) {
    return make(tsr_qr, context, a, 0U, nullptr);
  };
  const auto svd = [](tsr_context* context, const tsr_tensor* a) {
    return make(tsr_svd, context, a, 0U, nullptr, nullptr);
  };
  const auto eigh = [](tsr_context* context, const tsr_tensor* a) {
    return make(tsr_eigh, context, a, 0U, nullptr);
  };
  for (const Shape& shape : {Shape{4, 4}, {1000, 3, 3}, {1000, 16, 16}, {1000, 32, 4}}) {
    time_on(Route::decompose_interleaved, "qr", shape, qr);
    time_on(Route::decompose_interleaved, "svd", shape, svd);
    if (shape.back() == shape[shape.size() - 2])
      time_on(Route::decompose_interleaved, "eigh", shape, eigh);
  }
  time_on(Route::decompose_blocked, "eigh", {100, 32, 32}, eigh);
  time_on(Route::larfb, "qr", {1024, 1024}, qr);
  for (const int64_t order : {160, 512}) {
    time_on(Route::hqr_multishift, "eig", {order, order},
            [](tsr_context* context, const tsr_tensor* a) {
              return make(tsr_eig, context, a, 0U, nullptr);
            });
  }
  for (const int64_t count : {4, 64}) {
    const auto lowest = [=](tsr_context* context, const tsr_tensor* a) {
      return make(tsr_eigh_banded, context, a, TSR_BANDS_BY_ROW, int64_t{0}, count, 0U, nullptr);
    };
    time_on(Route::stebz, count == 4 ? "4 of bands" : "64 of bands", {2, 2048}, lowest);
  }
  for (const int64_t diagonals : {3, 33}) {
    time_on(Route::hbtrd, "values of bands", {diagonals, 1024},
            [](tsr_context* context, const tsr_tensor* a) {
              return make(tsr_eigvalsh_banded, context, a, TSR_BANDS_BY_ROW, int64_t{0},
                          int64_t{-1}, 0U);
            });
  }
});

}  // namespace
