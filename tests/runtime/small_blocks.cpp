#include "runtime/small_blocks.h"

#include <algorithm>
#include <cstring>
#include <thread>
#include <vector>

#include "support/calls.h"

using tensor::SmallBlockCache;

Test(small_blocks, a_freed_block_serves_nearby_sizes_and_no_larger_one) {
  SmallBlockCache cache;
  for (size_t bytes = 1; bytes <= SmallBlockCache::kLargestBlock; bytes += 1 + bytes / 50) {
    void* block = cache.allocate(bytes);
    cache.deallocate(block, bytes);
    // The sanitizer sees whether a block is as large as its new owner thinks.
    const size_t nearby = std::min(bytes + bytes / 16, SmallBlockCache::kLargestBlock);
    cache.deallocate(std::memset(cache.allocate(nearby), 1, nearby), nearby);

    const size_t larger = std::max<size_t>(65, bytes + bytes / 4);
    if (larger <= SmallBlockCache::kLargestBlock) {
      void* other = cache.allocate(larger);
      cr_assert_neq(other, block);
      cache.deallocate(other, larger);
    }
    cr_assert_eq(cache.allocate(bytes), block);
    cache.deallocate(block, bytes);
    cache.trim();
  }
}

Test(small_blocks, no_two_threads_get_one_block) {
  SmallBlockCache cache;
  std::atomic<int> clashes = 0;
  std::vector<std::thread> threads(4);
  for (size_t owner = 0; owner < threads.size(); ++owner) {
    threads[owner] = std::thread([&, owner] {
      std::array<volatile size_t*, SmallBlockCache::kKeptOfEachSize / 2> held{};
      for (int round = 0; round < 20'000; ++round) {
        for (auto& block : held) *(block = static_cast<size_t*>(cache.allocate(100))) = owner;
        for (volatile size_t* block : held) {
          if (*block != owner) ++clashes;
          cache.deallocate(const_cast<size_t*>(block), 100);
        }
        if (round % 1000 == 0) cache.trim();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  cache.trim();
  cr_assert_eq(clashes.load(), 0);
}
