#pragma once

// The routes among which each family's choose_route picks. README.md says what each is for.

#include <cstdint>

#include "runtime/context.h"

namespace tensor::linalg {

enum class Route : uint8_t {
  // blas/
  gemm_small,
  gemm_interleaved,
  gemm_axpy,
  gemm_dot,
  gemm_packed,
  gemm_transposed,
  gemm_split_k,
  gemm_pairwise,
  syrk,
  tbsv_scalar,
  tbsv_interleaved,
  tbsv_unpacked,
  tbsv,
  tbsm,
  trsm_blocked,
  pivoted_tbsv_interleaved,
  pivoted_tbsv,
  pivoted_tbsm,

  // dense/, for LU and Cholesky alike
  getrf_small,
  getrf_interleaved,
  getrf_blocked,
  getrs_small,
  getrs_interleaved,
  getrs_gemv,
  getrs_trsm,

  // banded/
  gbtf2,
  gbtf2_panel,
  gbtf2_interleaved,
  gbtrf_blocked,
  gbsv,
  gtsv,
  gtsv_interleaved,
  gtsv_fused,
  gtsv_backup,
  gbmv,
  gbmv_columns,
  gbmv_interleaved,

  // qr/, svd/, eigh/ and eig/
  decompose_interleaved,
  decompose_blocked,
  larfb,
  stebz,
  hbtrd,
  hqr_multishift,

  kCount
};

static_assert(static_cast<int>(Route::kCount) <= 64, "a RouteProbe has a bit for each");

constexpr uint64_t bit_of(Route route) noexcept { return uint64_t{1} << static_cast<int>(route); }

// Returns `route`, which a choose_route has settled on.
inline Route take(const Context& context, Route route) {
  if (RouteProbe* probe = context.route_probe()) [[unlikely]] {
    probe->taken.fetch_or(bit_of(route), std::memory_order_relaxed);
  }
  return route;
}

// Whether to go by a route that can serve the problem, given whether its thresholds say that it
// pays. A probe overrules the thresholds.
inline bool prefers(const Context& context, Route route, bool pays) {
  const RouteProbe* probe = context.route_probe();
  if (probe == nullptr) [[likely]] {
    return pays;
  }
  return (probe->barred & bit_of(route)) == 0 && (pays || (probe->forced & bit_of(route)) != 0);
}

}  // namespace tensor::linalg
