#include "ceilings.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace bench {
namespace {

// Enough independent sums to fill every multiplier's pipeline, and few enough to stay in registers.
#if defined(__AVX512F__)
constexpr int kVectorBytes = 64, kSums = 24;
#elif defined(__AVX__)
constexpr int kVectorBytes = 32, kSums = 12;
#else
constexpr int kVectorBytes = 16, kSums = 24;
#endif

// Runs `work(share)` for each of `threads` shares at once.
template <class Work>
void share_out(int threads, const Work& work) {
  if (threads == 1) return work(0);
#pragma omp parallel for num_threads(threads)
  for (int share = 0; share < threads; ++share) work(share);
}

template <class T>
void multiply_and_add(int64_t count) {
  using Vector [[gnu::vector_size(kVectorBytes)]] = T;
  T half = 0.5;
  benchmark::DoNotOptimize(half);
  Vector sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = Vector{} + half * static_cast<T>(i);
  for (int64_t steps = count / (kSums * kVectorBytes / sizeof(T)); steps > 0; --steps) {
#pragma GCC unroll 24
    for (Vector& sum : sums) sum = sum * half + half;
  }
  Vector total{};
#pragma GCC unroll 24
  for (const Vector& sum : sums) total += sum;
  benchmark::DoNotOptimize(total);
}

}  // namespace

Call memory_limit(char* room, int64_t read, int64_t written, int threads) {
  // Untouched pages would all be one page of zeros, and memchr must not find its byte.
  std::memset(room, 0, read + written);
  const int64_t in = read / threads;
  const int64_t out = written / threads;
  const int64_t copied = std::min(in, out);
  return [=] {
    share_out(threads, [&](int share) {
      const char* source = room + share * in;
      char* target = room + read + share * out;
      std::memcpy(target, source, copied);
      std::memset(target + copied, 0, out - copied);
      benchmark::DoNotOptimize(std::memchr(source + copied, 1, in - copied));
    });
  };
}

Call arithmetic_limit(tsr_dtype dtype, int64_t multiply_adds, int threads) {
  const auto run = dtype == TSR_FLOAT32 ? multiply_and_add<float> : multiply_and_add<double>;
  return [=] { share_out(threads, [&](int) { run(multiply_adds / threads); }); };
}

Call allocation_limit() {
  return [] {
    constexpr size_t kHandleBytes = 128;
    void* block = std::malloc(kHandleBytes);
    benchmark::DoNotOptimize(block);
    std::free(block);
  };
}

}  // namespace bench
