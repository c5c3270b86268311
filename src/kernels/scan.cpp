#include "kernels/scan.h"

#include <array>
#include <complex>

// Each total waits for the one before, so vectors would not help. Several runs at once do.

namespace tensor::kernels {
namespace {

template <tsr_binary_op kOp, class T>
T combine(T a, T b) {
  if constexpr (kOp == TSR_ADD) {
    return a + b;
  } else if constexpr (kIsComplex<T>) {
    // As the elementwise kernel has it; the operator would call a function to rescue infinities.
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

template <tsr_binary_op kOp, class T, int kRuns>
void scan_together(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step,
                   int64_t length, bool fresh, T* carries) {
  const auto input = [&](int run) { return reinterpret_cast<const T*>(from + run * from_step); };
  const auto output = [&](int run) { return reinterpret_cast<T*>(to + run * to_step); };
  std::array<T, kRuns> totals;
  for (int run = 0; run < kRuns; ++run)
    *output(run) = totals[run] = fresh ? *input(run) : combine<kOp>(carries[run], *input(run));
  for (int64_t i = 1; i < length; ++i) {
    for (int run = 0; run < kRuns; ++run) totals[run] = combine<kOp>(totals[run], input(run)[i]);
    for (int run = 0; run < kRuns; ++run) output(run)[i] = totals[run];
  }
  for (int run = 0; run < kRuns; ++run) carries[run] = totals[run];
}

template <tsr_binary_op kOp, class T>
void scan(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step, int64_t count,
          int64_t length, bool fresh, std::byte* carries) {
  int64_t run = 0;
  const auto take = [&]<int kRuns>(std::integral_constant<int, kRuns>) {
    for (; run + kRuns <= count; run += kRuns) {
      scan_together<kOp, T, kRuns>(from + run * from_step, from_step, to + run * to_step, to_step,
                                   length, fresh, reinterpret_cast<T*>(carries) + run);
    }
  };
  if constexpr (std::is_floating_point_v<T>) take(std::integral_constant<int, 4>());
  if constexpr (!std::is_integral_v<T>) take(std::integral_constant<int, 2>());
  take(std::integral_constant<int, 1>());
}

template <tsr_binary_op kOp>
ScanKernel scan_for(DType dtype) {
  switch (dtype) {
    case DType::float32:
      return scan<kOp, float>;
    case DType::float64:
      return scan<kOp, double>;
    case DType::complex64:
      return scan<kOp, std::complex<float>>;
    case DType::complex128:
      return scan<kOp, std::complex<double>>;
    default:
      return scan<kOp, uint64_t>;
  }
}

}  // namespace

ScanKernel scan_kernel(tsr_binary_op op, DType dtype) {
  return op == TSR_ADD ? scan_for<TSR_ADD>(dtype) : scan_for<TSR_MULTIPLY>(dtype);
}

}  // namespace tensor::kernels
