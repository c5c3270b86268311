#include "runtime/table.h"

#include "runtime/context.h"
#include "support/counting_allocator.h"

using namespace test;
using tensor::Table;
using tensor::TableCache;

namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

tensor::Heap& heap_of(tsr_context* context) {
  return reinterpret_cast<tensor::Context*>(context)->heap();
}

// Returns whether the table had been kept.
bool use(tsr_context* context, uint64_t key, size_t bytes = 100) {
  Table table(heap_of(context), key);
  const bool kept = !table.empty();
  if (!kept)
    table.fill(bytes, [&](std::byte* data) { data[bytes - 1] = static_cast<std::byte>(key); });
  cr_assert(table.data()[bytes - 1] == static_cast<std::byte>(key));
  return kept;
}

}  // namespace

Test(table, the_least_recently_used_makes_way_when_the_slots_are_full) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  for (uint64_t key = 0; key < TableCache::kSlots; ++key) cr_expect_not(use(context, key));
  cr_expect(use(context, 0));
  cr_expect_not(use(context, TableCache::kSlots));
  for (uint64_t key = 2; key <= TableCache::kSlots; ++key) cr_expect(use(context, key));
  cr_expect(use(context, 0));
  cr_expect_not(use(context, 1));
}

Test(table, what_is_kept_stays_within_the_cache_size) {
  CountingAllocator allocator;
  const Context context = allocator.context({.cache_mebibytes = 10});
  for (uint64_t key = 0; key < 8; ++key) {
    use(context, key, 3 * kMebibyte);
    cr_expect_leq(static_cast<size_t>(allocator.live_bytes), 10 * kMebibyte);
  }
  for (int round = 0; round < 2; ++round) cr_expect_not(use(context, 8, 11 * kMebibyte));
  for (uint64_t key = 5; key < 8; ++key) cr_expect(use(context, key, 3 * kMebibyte));
}

Test(table, one_that_is_trimmed_in_use_is_freed_by_its_last_user) {
  CountingAllocator allocator;
  const Context context = allocator.context();
  const int64_t idle = allocator.live_bytes;
  use(context, 7);
  {
    const Table held(heap_of(context), 7);
    tsr_context_trim(context);
    cr_expect_gt(allocator.live_bytes, idle);
    cr_expect(held.data()[99] == std::byte{7});
    cr_expect(Table(heap_of(context), 7).empty());
  }
  cr_expect_eq(allocator.live_bytes, idle);
}

Test(table, kept_ones_give_way_to_a_memory_limit) {
  const Context context = context_with({.memory_limit = 4 * kMebibyte});
  use(context, 1, 3 * kMebibyte);
  cr_expect(use(context, 1, 3 * kMebibyte));
  zeros(TSR_UINT8, {3 * kMebibyte}, context);
  cr_expect(Table(heap_of(context), 1).empty());
}
