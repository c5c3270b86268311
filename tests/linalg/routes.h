#pragma once

// Tests that send small problems down one route of src/linalg:
//
//   RouteTest(gemm_dot, is_exact_at_every_depth) {
//     const Tensor product = make(tsr_matmul, forced, values(dtype), values(dtype), 0);
//     forced.expect_taken();
//     ...
//   }

#include <cstdint>
#include <initializer_list>

#include "linalg/route.h"
#include "support/isas.h"

namespace test {

using tensor::linalg::Route;

// A context that takes these routes wherever they can serve, whatever their thresholds say. It bars
// all others, so other choices fall to the last resort of their family.
class Forced {
 public:
  Forced(std::initializer_list<Route> routes, tensor::Isa isa, int32_t threads = 1)
      : context_(context_for(isa, threads)) {
    for (const Route route : routes) probe_.forced |= bit_of(route);
    probe_.barred = ~probe_.forced;
    reinterpret_cast<tensor::Context*>(static_cast<tsr_context*>(context_))
        ->set_route_probe(&probe_);
  }

  operator tsr_context*() const { return context_; }

  // Fails unless every one of the routes was taken since this was last called.
  void expect_taken(const char* file = __builtin_FILE(), int line = __builtin_LINE()) const {
    const uint64_t taken = probe_.taken.exchange(0);
    cr_assert((probe_.forced & ~taken) == 0, "%s:%d: forced routes %#jx, but took %#jx", file, line,
              probe_.forced, taken);
    ++checks_;
  }

  int64_t checks() const { return checks_; }

 private:
  mutable tensor::RouteProbe probe_;
  mutable int64_t checks_ = 0;
  Context context_;
};

// The routes that have a RouteTest.
inline uint64_t tested_routes = 0;

inline void force_everywhere(std::initializer_list<Route> routes,
                             void (*body)(const Forced& forced, tsr_dtype dtype)) {
  for (const tensor::Isa isa : isas()) {
    for (const tsr_dtype dtype : {TSR_FLOAT32, TSR_FLOAT64, TSR_COMPLEX64, TSR_COMPLEX128}) {
      const Forced forced(routes, isa);
      body(forced, dtype);
      cr_assert(forced.checks() > 0, "the test never called expect_taken");
    }
  }
}

}  // namespace test

// A test whose body runs for each instruction set and each `dtype` that is computed in, with a
// context `forced`. Any further arguments are Routes to force with it.
#define RouteTest(route, fact, ...)                                                       \
  [[maybe_unused]] static const uint64_t route##_##fact##_listed = test::tested_routes |= \
      bit_of(test::Route::route);                                                         \
  static void route##_##fact##_body(const test::Forced& forced, tsr_dtype dtype);         \
  Test(route, fact) {                                                                     \
    test::force_everywhere({test::Route::route __VA_OPT__(, ) __VA_ARGS__},               \
                           route##_##fact##_body);                                        \
  }                                                                                       \
  static void route##_##fact##_body(const test::Forced& forced, tsr_dtype dtype)
