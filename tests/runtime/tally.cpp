// Each test is a fresh process, in which the library holds nothing yet.

#include <thread>

#include "support/calls.h"
#include "support/counting_allocator.h"

using namespace test;

namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20;

int64_t held() { return static_cast<int64_t>(tsr_bytes_held()); }

}  // namespace

Test(tally, a_tensor_counts_from_one_kibibyte_on_with_at_most_its_rounding) {
  const Tensor small = zeros(TSR_UINT8, {500});
  cr_assert_eq(held(), 0);
  for (const int64_t bytes : {1024, 100'000, 131'000, 131'072, 1'000'000, 100'000'000}) {
    Tensor x = zeros(TSR_UINT8, {bytes});
    cr_assert(held() >= bytes && held() <= bytes + bytes / 8 + 256, "%jd for %jd", held(), bytes);
    x = Tensor();
    tsr_context_trim(nullptr);
    cr_assert_eq(held(), 0);
  }
}

Test(tally, a_view_adds_nothing_and_keeps_its_source_counted) {
  Tensor x = zeros(TSR_UINT8, {100 * kMebibyte});
  const int64_t whole = held();
  Tensor view = make(tsr_slice, x, 0, 0, 10, 1);
  x = Tensor();
  cr_assert_eq(held(), whole);
  view = Tensor();
  cr_assert_eq(held(), 0);
}

Test(tally, memory_that_the_host_lends_is_left_out) {
  std::vector<char> memory(kMebibyte);
  const Tensor x = make(tsr_wrap, nullptr, TSR_UINT8, 1, &kMebibyte, nullptr, memory.data(),
                        memory.size(), 0, 0, nullptr, nullptr);
  cr_assert_eq(held(), 0);
}

Test(tally, cached_blocks_and_plans_count_until_a_trim_or_the_contexts_release) {
  Context context = context_with({});
  const int64_t when_new = held();
  zeros(TSR_UINT8, {4 * kMebibyte}, context);
  cr_assert_eq(held(), when_new + 4 * kMebibyte);
  zeros(TSR_UINT8, {4 * kMebibyte}, context);
  cr_assert_eq(held(), when_new + 4 * kMebibyte);
  tsr_context_trim(context);
  cr_assert_eq(held(), when_new);

  make(tsr_fft, context, TSR_FFT, zeros(TSR_COMPLEX128, {4096}), 4096, 0, 0);
  cr_assert_gt(held(), when_new + 4096);
  context = Context();
  cr_assert_eq(held(), 0);
}

Test(tally, what_a_sparse_matrix_keeps_from_its_first_product_counts) {
  constexpr int64_t kOrder = 5000;
  const Shape shape{kOrder, kOrder};
  std::vector<int64_t> indices;
  for (int64_t i = kOrder; i-- > 0;) indices.insert(indices.end(), {i, i});
  auto matrix = make<tsr_sparse>(tsr_sparse_from_coo, nullptr, tensor_of({kOrder, 2}, indices),
                                 zeros(TSR_FLOAT64, {kOrder}), 2, shape.data());
  const auto held_after_a_product = [&] {
    make(tsr_sparse_matmul, nullptr, matrix, zeros(TSR_FLOAT64, {kOrder, 1}), 0);
    tsr_context_trim(nullptr);
    return held();
  };
  tsr_context_trim(nullptr);
  const int64_t before = held();
  const int64_t after = held_after_a_product();
  cr_assert(before >= 24 * kOrder && after >= before + 8 * kOrder);
  cr_assert_eq(held_after_a_product(), after);
  matrix = {};
  tsr_context_trim(nullptr);
  cr_assert_eq(held(), 0);
}

Test(tally, a_hosts_allocator_counts_and_a_refusal_changes_nothing) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const int64_t before = held();
  tsr_tensor* x = nullptr;
  const auto call = [&] { return tsr_empty(context, TSR_UINT8, 1, &kMebibyte, &x); };
  cr_assert_eq(allocator.fail_each_allocation(call, [&] { cr_assert_eq(held(), before); }), 2);
  cr_assert_eq(held(), before + kMebibyte + 64);
  tsr_release(x);
  cr_assert_eq(held(), before);
}

Test(tally, what_the_system_or_a_limit_refuses_is_not_counted) {
  const Context limited = context_with({.memory_limit = kMebibyte});
  const int64_t before = held();
  const int64_t bytes = int64_t{1} << 55;
  for (const Context& context : {limited, Context()}) {
    refused(attempt(tsr_empty, context, TSR_UINT8, 1, &bytes), TSR_OUT_OF_MEMORY);
  }
  cr_assert_eq(held(), before);
}

Test(tally, it_returns_to_nothing_when_threads_free_what_others_made) {
  std::vector<Tensor> tensors(4000);
  const auto on_four_threads = [&](int shift, const auto& change) {
    std::array<std::jthread, 4> threads;
    for (size_t thread = 0; thread < threads.size(); ++thread) {
      threads[thread] = std::jthread([&, thread] {
        for (size_t i = (thread + shift) % 4; i < tensors.size(); i += 4) change(tensors[i], i);
      });
    }
  };
  on_four_threads(0, [](Tensor& x, int64_t i) {
    const int64_t bytes = i % 8 == 0 ? 2000 : 128 << 10;
    tsr_tensor* made = nullptr;
    tsr_error_release(tsr_empty(nullptr, TSR_UINT8, 1, &bytes, &made));
    x = Tensor(made);
  });
  cr_assert_geq(held(), 3500 * (128 << 10) + 500 * 2000);
  on_four_threads(1, [](Tensor& x, int64_t) { x = Tensor(); });
  tsr_context_trim(nullptr);
  cr_assert_eq(held(), 0);
}
