#include <algorithm>

#include "runtime/context.h"
#include "runtime/scratch.h"
#include "support/calls.h"
#include "support/counting_allocator.h"
#include "support/operations.h"
#include "support/system.h"

using namespace test;

namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20;

// Where a tensor of that size was, before its release.
void* freed_block(tsr_context* context, int64_t bytes) {
  return tsr_data(zeros(TSR_UINT8, {bytes}, context));
}

}  // namespace

Test(heap, elements_start_on_a_cache_line) {
  CountingAllocator allocator;
  for (const Context& context : {Context(), allocator.context()}) {
    for (const int64_t bytes : {1, 100, 130'000, 131'000, 131'072, 3'000'001}) {
      cr_assert_eq(reinterpret_cast<uintptr_t>(freed_block(context, bytes)) % 64, 0);
    }
  }
}

Test(heap, a_large_freed_block_is_kept_until_the_host_trims) {
  void* block = freed_block(nullptr, 4 * kMebibyte);
  cr_assert(is_mapped(block));
  cr_assert_eq(freed_block(nullptr, 4 * kMebibyte - 100), block);
  tsr_context_trim(nullptr);
  cr_assert_not(is_mapped(block));
}

Test(heap, the_cache_stays_within_its_bound) {
  const Context context = context_with({.cache_mebibytes = 8});
  std::vector<Tensor> tensors(6);
  std::vector<void*> blocks;
  blocks.reserve(tensors.size());
  for (Tensor& x : tensors)
    blocks.push_back(tsr_data(x = zeros(TSR_UINT8, {4 * kMebibyte}, context)));
  tensors.clear();
  cr_assert_eq(std::count_if(blocks.begin(), blocks.end(), is_mapped), 2);
  cr_assert_not(is_mapped(freed_block(context, 9 * kMebibyte)));

  const Context uncached = context_with({.cache_mebibytes = TSR_NO_CACHE});
  cr_assert_not(is_mapped(freed_block(uncached, kMebibyte)));
}

Test(heap, zeros_are_zero_in_a_reused_block) {
  const void* used = tsr_data(counting({kMebibyte}));
  const Tensor x = zeros(TSR_FLOAT32, {kMebibyte});
  cr_assert_eq(tsr_data(x), used);
  cr_assert(values_of<float>(x) == std::vector<float>(kMebibyte));
}

Test(heap, a_memory_limit_counts_what_is_in_use) {
  const Context context = context_with({.memory_limit = 3 * kMebibyte});
  const int64_t size = 2 * kMebibyte;
  Tensor first = zeros(TSR_UINT8, {size}, context);
  refused(attempt(tsr_empty, context, TSR_UINT8, 1, &size), TSR_OUT_OF_MEMORY, "memory limit");
  first = Tensor();
  cr_assert_eq(tsr_size(zeros(TSR_UINT8, {size}, context)), size);
}

Test(heap, more_than_the_machine_has_is_an_error) {
  for (const int64_t size : {int64_t{1} << 55, INT64_MAX}) {
    refused(attempt(tsr_empty, nullptr, TSR_UINT8, 1, &size), TSR_OUT_OF_MEMORY,
            "could not allocate");
  }
}

Test(heap, a_small_tensor_is_one_allocation) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  cr_assert_eq(allocator.allocations_in([&] { zeros(TSR_FLOAT64, {10, 10, 10}, context); }), 1);
}

Test(heap, nothing_is_kept_once_the_context_is_released) {
  Context context = context_with({});
  const Tensor survivor = zeros(TSR_UINT8, {1}, context);
  Tensor large = zeros(TSR_UINT8, {4 * kMebibyte}, context);
  void* block = tsr_data(large);
  context = Context();
  large = Tensor();
  cr_assert_not(is_mapped(block));
}

Test(heap, kept_blocks_count_towards_a_memory_limit) {
  const Context context = context_with({.memory_limit = 5 * kMebibyte});
  void* kept = freed_block(context, 4 * kMebibyte);
  cr_assert(is_mapped(kept));
  const Tensor other = zeros(TSR_UINT8, {3 * kMebibyte}, context);
  cr_assert_not(is_mapped(kept));
}

Test(heap, nested_scratch_of_different_sizes_is_warm_after_one_run) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  tensor::Heap& heap =
      reinterpret_cast<tensor::Context*>(static_cast<tsr_context*>(context))->heap();
  const auto borrow_two = [&] {
    const tensor::Scratch outer(heap, 10'000);
    const tensor::Scratch inner(heap, 90'000);
  };
  cr_assert_eq(allocator.allocations_in(borrow_two), 2);
  cr_assert_eq(allocator.allocations_in(borrow_two), 0);
}

Test(heap, kept_scratch_outlasts_a_trim_at_any_size_and_then_goes_back) {
  CountingAllocator allocator;
  const Context owner = allocator.context();
  auto& context = *reinterpret_cast<tensor::Context*>(static_cast<tsr_context*>(owner));
  const auto round = [](tensor::Context& from, size_t bytes) {
    const tensor::Scratch outer(from.heap(), 50'000);
    const tensor::Scratch inner(from.heap(), bytes);
  };
  for (const size_t bytes : {size_t{5} << 20, size_t{100'000}}) {
    tensor::KeptScratch kept(context);
    round(kept.context(), bytes);
    tsr_context_trim(owner);
    cr_assert_eq(allocator.allocations_in([&] { round(kept.context(), bytes); }), 0);
  }
  cr_assert_eq(allocator.allocations_in([&] { round(context, 100'000); }), 0);
}
