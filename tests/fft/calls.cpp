#include <atomic>
#include <thread>

#include "fft/support.h"
#include "support/counting_allocator.h"
#include "support/isas.h"
#include "support/system.h"

using namespace test;

namespace {

// Strips and single signals, each by passes and by convolution, and of even and odd length.
constexpr std::array<std::pair<int64_t, int64_t>, 8> kLengthsAndCounts{
    {{12, 1}, {1 << 17, 1}, {45, 19}, {202, 8}, {3375, 1}, {4096, 3}, {8191, 1}, {8191, 32}}};

}  // namespace

Test(fft, bad_arguments_are_refused_with_their_cause) {
  const Tensor x = zeros(TSR_COMPLEX64, {3, 1});
  const auto call = [&](tsr_fft_kind kind, int64_t n, int32_t axis, uint32_t flags) {
    return attempt(tsr_fft, nullptr, kind, x, n, axis, flags);
  };
  refused(call(5, -1, 0, 0), TSR_INVALID_ARGUMENT, "unknown kind of transform 5");
  refused(call(TSR_RFFT, -1, 0, 0), TSR_UNSUPPORTED_DTYPE, "x is complex64");
  refused(call(TSR_FFT, 0, 0, 0), TSR_INVALID_ARGUMENT, "n is 0");
  refused(call(TSR_FFT, -2, 0, 0), TSR_INVALID_ARGUMENT, "n is -2");
  refused(call(TSR_FFT, INT64_MAX, 0, 0), TSR_LIMIT_EXCEEDED, "past the limit of 1099511627776");
  refused(call(TSR_IRFFT, -1, 1, 0), TSR_INVALID_ARGUMENT, "axis 1 of shape [3, 1] is too short");
  refused(call(TSR_FFT, -1, 2, 0), TSR_OUT_OF_RANGE, "axis 2");
  refused(call(TSR_FFT, -1, 0, 3), TSR_INVALID_ARGUMENT, "exclude each other");
  refused(call(TSR_FFT, -1, 0, 4), TSR_INVALID_ARGUMENT, "unknown flag bits 4");
  refused(attempt(tsr_fft, nullptr, TSR_FFT, nullptr, -1, 0, 0U), TSR_INVALID_ARGUMENT,
          "x is NULL");

  const auto into = [&](const Tensor& result) {
    return tsr_fft_into(nullptr, TSR_FFT, x, -1, 0, 0, result);
  };
  refused(into(zeros(TSR_FLOAT64, {3, 1})), TSR_UNSUPPORTED_DTYPE, "cannot write complex64");
  refused(into(zeros(TSR_COMPLEX64, {4, 1})), TSR_SHAPE_MISMATCH, "[3, 1]");
  refused(into(make(tsr_broadcast_to, zeros(TSR_COMPLEX64, {1}), 2, Shape{3, 1}.data())),
          TSR_NOT_WRITABLE);
}

Test(fft, an_empty_batch_needs_no_plan_however_long_its_signals) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const int64_t n = (int64_t{1} << 40) - 87;
  const Tensor x = zeros(TSR_FLOAT32, {0, 5});
  const Tensor result = zeros(TSR_COMPLEX64, {0, n});
  cr_expect_eq(
      allocator.allocations_in([&] { ok(tsr_fft_into(context, TSR_FFT, x, n, 1, 0, result)); }), 0);
}

Test(fft, bfloat16_is_computed_in_float32) {
  const Tensor x = Samples(1).values(TSR_BFLOAT16, {5, 33});
  const Tensor wide = make(tsr_cast, nullptr, x, TSR_FLOAT32);
  expect_same(fft(nullptr, TSR_RFFT, x), fft(nullptr, TSR_RFFT, wide));
  expect_same(fft(nullptr, TSR_IRFFT, x),
              make(tsr_cast, nullptr, fft(nullptr, TSR_IRFFT, wide), TSR_BFLOAT16));
}

Test(fft, the_thread_count_changes_no_bit) {
  Samples samples(2);
  const auto isa = tensor::best_isa();
  const std::vector<Context> contexts{context_for(isa), context_for(isa, 2), context_for(isa, 5)};
  for (const auto& [n, signals] : {std::pair{6, 9001},
                                   {1000, 70},
                                   {512, 301},
                                   {20000, 3},
                                   {40000, 1},
                                   {20011, 1},
                                   {59049, 1}}) {
    for (const tsr_fft_kind kind : kKinds) {
      const int32_t axis = samples.one_in(2);
      const Tensor x = input_for(samples, kind, TSR_FLOAT64, n, signals, axis);
      const Tensor alone = fft(contexts[0], kind, x, n, axis);
      for (const Context& context : contexts) {
        const Tensor shared = fft(context, kind, x, n, axis);
        cr_assert(std::memcmp(tsr_data(shared), tsr_data(alone),
                              tsr_size(alone) * tsr_dtype_size(tsr_dtype_of(alone))) == 0,
                  "kind %d of %s", kind, describe(x).c_str());
      }
    }
  }
}

// A signal that the kernels can take where it lies skips the planning of loops and copies.
Test(fft, a_lone_signal_has_the_same_bits_wherever_it_lies) {
  Samples samples(5);
  for (const tensor::Isa isa : isas()) {
    const Context context = context_for(isa);
    for (const int64_t n : {1, 2, 8, 30, 64, 101, 225, 1000, 1024}) {
      for (const tsr_fft_kind kind : kKinds) {
        const Tensor spaced =
            make(tsr_select, input_for(samples, kind, TSR_FLOAT32, n, 2, 0), 1, 1);
        const Tensor plain = make(tsr_copy, nullptr, spaced);
        const Tensor expected = fft(context, kind, plain, n);
        expect_same(fft(context, kind, spaced, n), expected);
        if (kind != TSR_FFT && kind != TSR_IFFT) continue;
        ok(tsr_fft_into(context, kind, plain, n, 0, 0, plain));
        expect_same(plain, expected);
      }
    }
  }
}

Test(fft, running_out_of_memory_leaves_the_result_alone_and_a_second_call_allocates_nothing) {
  Samples samples(3);
  for (const auto& [length, signals] : kLengthsAndCounts) {
    for (const tsr_fft_kind kind : kKinds) {
      CountingAllocator allocator;
      const Context context = allocator.context({.cache_mebibytes = TSR_NO_CACHE});
      const int64_t n = length;
      const Tensor x = input_for(samples, kind, TSR_FLOAT32, n, signals);
      const Tensor expected = fft(nullptr, kind, x, n);
      const Tensor result = zeros(tsr_dtype_of(expected), shape_of(expected));
      const size_t bytes = tsr_size(result) * tsr_dtype_size(tsr_dtype_of(result));
      const auto call = [&] { return tsr_fft_into(context, kind, x, n, 1, 0, result); };
      const auto check_unchanged = [&] {
        cr_assert(std::memcmp(tsr_data(result), std::vector<char>(bytes).data(), bytes) == 0);
        tsr_context_trim(context);
      };
      cr_expect_gt(allocator.fail_each_allocation(call, check_unchanged), 0);
      cr_expect(std::memcmp(tsr_data(result), tsr_data(expected), bytes) == 0);
      cr_expect_eq(allocator.allocations_in([&] { ok(call()); }), 0, "kind %d of %jd", kind, n);
    }
  }
}

Test(fft, trimming_or_releasing_a_context_frees_its_plans) {
  CountingAllocator allocator;
  Context context = allocator.context();
  const int64_t idle = allocator.live_bytes;
  const Tensor survivor = zeros(TSR_COMPLEX64, {1009}, context);
  const int64_t before = allocator.live_bytes;
  fft(context, TSR_FFT, survivor);
  cr_expect_gt(allocator.live_bytes, before);
  tsr_context_trim(context);
  cr_expect_eq(allocator.live_bytes, before);
  fft(context, TSR_FFT, survivor);
  context = {};
  cr_expect(idle < allocator.live_bytes && allocator.live_bytes < before);
}

Test(fft, threads_share_a_context_while_plans_are_evicted_and_trimmed_and_the_process_forks) {
  CountingAllocator allocator;
  const Tensor x = Samples(4).values(TSR_COMPLEX64, {2, 100});
  // More lengths than the cache has slots.
  std::vector<Tensor> expected;
  for (int64_t n = 40; n < 100; ++n) expected.push_back(fft(nullptr, TSR_FFT, x, n));
  const auto agrees = [&](tsr_context* context, size_t index) {
    tsr_tensor* result = nullptr;
    tsr_error_release(tsr_fft(context, TSR_FFT, x, 40 + index, 1, 0, &result));
    const Tensor owned(result);
    return result != nullptr &&
           std::memcmp(tsr_data(result), tsr_data(expected[index]), 8 * tsr_size(result)) == 0;
  };

  const Context counted = allocator.context();
  std::atomic<int> mistakes = 0;
  std::vector<std::thread> threads;
  for (size_t stride = 1; stride <= 4; ++stride) {
    threads.emplace_back([&, stride] {
      for (size_t round = 0; round < 1000; ++round) {
        for (tsr_context* context :
             {static_cast<tsr_context*>(counted), static_cast<tsr_context*>(nullptr)}) {
          mistakes += !agrees(context, round * stride % expected.size());
          if (round % 97 == stride) tsr_context_trim(context);
        }
      }
    });
  }
  // AddressSanitizer's own malloc may be caught locked by a fork.
#ifndef UNDER_ADDRESS_SANITIZER
  for (size_t index = 0; index < 5; ++index) {
    cr_expect(holds_after_fork([&] {
      const bool before = agrees(nullptr, index);
      tsr_context_trim(nullptr);
      return before && agrees(nullptr, index);
    }));
  }
#endif
  for (std::thread& thread : threads) thread.join();
  cr_expect_eq(mistakes.load(), 0);
}
