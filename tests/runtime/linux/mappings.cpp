// Hosts that hold more large tensors than Linux allows a process mappings, or have none to spare.

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <random>
#include <thread>

#include "runtime/slabs.h"
#include "support/calls.h"

using namespace test;

namespace {

constexpr int64_t kKibibyte = 1024;
constexpr int64_t kMebibyte = kKibibyte << 10;

// The sanitizer writes an eighth of every block's size as it is freed, and maps memory of its own.
// QEMU keeps a record of every page, and ignores limits on addresses.
#if defined(UNDER_ADDRESS_SANITIZER) || defined(UNDER_QEMU)
constexpr bool kMappingsAreShared = true;
#else
constexpr bool kMappingsAreShared = false;
#endif

// Those that have a mapping each, and some to spare.
constexpr int kOwnMappings = 1200;

int64_t mapping_count() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
}

int64_t first_number_in(const char* path) {
  int64_t number = 0;
  std::ifstream(path) >> number;
  return number;
}

int64_t address_space() { return first_number_in("/proc/self/statm") * getpagesize(); }

// -1 if they are not mapped.
int64_t resident_pages(void* block, int64_t bytes) {
  std::array<unsigned char, 4096> pages{};
  if (mincore(block, bytes, pages.data()) != 0) return -1;
  return std::ranges::count_if(pages, [](unsigned char page) { return (page & 1) != 0; });
}

Tensor empty(int64_t bytes, tsr_context* context = nullptr) {
  tsr_tensor* x = nullptr;
  if (tsr_error* error = tsr_empty(context, TSR_UINT8, 1, &bytes, &x)) ok(error);
  return Tensor(x);
}

std::vector<Tensor> many(int count, int64_t bytes, tsr_context* context = nullptr) {
  std::vector<Tensor> tensors(count);
  for (Tensor& x : tensors) x = empty(bytes, context);
  return tensors;
}

Context uncached() { return context_with({.cache_mebibytes = TSR_NO_CACHE}); }

void expect_few_mappings(int count, const Shape& sizes) {
  const int64_t mappings = mapping_count();
  const uint64_t held = tsr_bytes_held();
  std::vector<Tensor> tensors(count);
  for (int i = 0; i < count; ++i) tensors[i] = empty(sizes[i % sizes.size()]);
  cr_assert_lt(mapping_count(), mappings + kOwnMappings);
  for (int i = 0; i < count; i += 2) tensors[i] = Tensor();
  cr_assert_lt(mapping_count(), mappings + kOwnMappings);
  std::shuffle(tensors.begin(), tensors.end(), std::mt19937(count));
  tensors.resize(count / 2);
  cr_assert_lt(mapping_count(), mappings + kOwnMappings);
  tensors.clear();
  tsr_context_trim(nullptr);
  cr_assert_lt(mapping_count(), mappings + 10);
  cr_assert_eq(tsr_bytes_held(), held);
}

}  // namespace

Test(mappings, any_number_of_tensors_freed_in_any_order_take_few, .disabled = kMappingsAreShared) {
  expect_few_mappings(6000, {131'000});  // which malloc would map
  expect_few_mappings(160'000, {128 * kKibibyte});
  expect_few_mappings(20'000, {2 * kMebibyte + 1});
  expect_few_mappings(20'000, {200'000, 3 * kMebibyte, kMebibyte, 100 * kMebibyte, 700'000});
}

Test(mappings, many_contexts_take_few, .disabled = kMappingsAreShared) {
  const int64_t mappings = mapping_count();
  std::vector<Tensor> tensors(10'000);
  for (Tensor& x : tensors) x = empty(128 * kKibibyte, uncached());
  for (size_t i = 0; i < tensors.size(); i += 2) tensors[i] = Tensor();
  cr_assert_lt(mapping_count(), mappings + kOwnMappings);
}

Test(mappings, a_block_that_shares_one_goes_back_to_the_system_and_comes_again_as_zeros) {
  const Context context = uncached();
  const std::vector<Tensor> crowd = many(kOwnMappings, 128 * kKibibyte, context);
  for (const int64_t bytes : {192 * kKibibyte, 4 * kMebibyte}) {
    std::vector<Tensor> three = many(3, bytes, context);
    for (const Tensor& x : three) std::memset(tsr_data(x), 7, bytes);
    void* middle = tsr_data(three[1]);
    three[1] = Tensor();
    cr_assert_eq(resident_pages(middle, bytes), 0);
    three[1] = zeros(TSR_UINT8, {bytes}, context);
    cr_assert_eq(tsr_data(three[1]), middle);
    for (int i = 0; i < 3; ++i) {
      const auto* first = static_cast<const char*>(tsr_data(three[i]));
      cr_assert_eq(std::count(first, first + bytes, i == 1 ? 0 : 7), bytes);
    }
    three.clear();
    cr_assert_eq(resident_pages(middle, bytes), -1);
  }
}

Test(mappings, a_locked_block_comes_again_as_zeros) {
  constexpr size_t kBytes = 128 * kKibibyte;
  tensor::SlabPool pool;
  std::byte* keeper = pool.allocate(kBytes);
  std::byte* block = pool.allocate(kBytes);
  if (mlock(block, kBytes) != 0) cr_skip_test("memory may not be locked here");
  std::memset(block, 7, kBytes);
  cr_assert(pool.deallocate(block, kBytes) && pool.allocate(kBytes) == block);
  cr_assert_eq(std::count(block, block + kBytes, std::byte{0}), kBytes);
  cr_assert(pool.deallocate(block, kBytes) && pool.deallocate(keeper, kBytes));
}

Test(mappings, threads_that_open_and_close_slabs_never_share_a_block) {
  constexpr size_t kBytes = 128 * kKibibyte;
  tensor::SlabPool pool;
  std::atomic<int> faults = 0;
  const auto work = [&](int thread) {
    const auto mark = static_cast<std::byte>(thread);
    for (int round = 0; round < 200; ++round) {
      std::vector<std::byte*> blocks(round * thread % 70 + 1);
      for (std::byte*& block : blocks) {
        block = pool.allocate(kBytes);
        faults += std::exchange(*block, mark) != std::byte{0} ? 1 : 0;
      }
      for (std::byte* block : blocks) {
        faults += *block != mark || !pool.deallocate(block, kBytes) ? 1 : 0;
      }
    }
  };
  std::vector<std::jthread> threads;
  for (const int thread : {1, 3, 5, 7}) threads.emplace_back(work, thread);
  threads.clear();
  cr_assert_eq(faults, 0);
}

Test(mappings, a_crowd_changes_no_refusal_and_can_fill_the_address_space,
     .disabled = kMappingsAreShared) {
  constexpr int64_t kBytes = 8 * kMebibyte;
  const Context context = uncached();
  std::vector<Tensor> crowd = many(kOwnMappings, 128 * kKibibyte, context);
  const int64_t too_much = int64_t{1} << 55;
  refused(attempt(tsr_empty, context, TSR_UINT8, 1, &too_much), TSR_OUT_OF_MEMORY);

  crowd.reserve(2 * kOwnMappings);
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = address_space() + 500 * kBytes;
  cr_assert_eq(setrlimit(RLIMIT_AS, &limit), 0);
  tsr_tensor* x = nullptr;
  tsr_error* error = nullptr;
  while ((error = tsr_empty(context, TSR_UINT8, 1, &kBytes, &x)) == nullptr) crowd.emplace_back(x);
  refused(error, TSR_OUT_OF_MEMORY);
  cr_assert_geq(count(crowd), kOwnMappings + 498);
}

Test(mappings, what_the_system_refuses_to_unmap_is_emptied_and_unmapped_later,
     .disabled = kMappingsAreShared) {
  constexpr int64_t kBytes = kMebibyte;
  const int64_t most = first_number_in("/proc/sys/vm/max_map_count");
  if (most > 1'100'000) cr_skip_test("a process may have too many mappings here to use them up");
  const Context context = uncached();
  const uint64_t held = tsr_bytes_held();
  // Neighbours merge into one mapping, which freeing one of them would split.
  std::vector<Tensor> tensors = many(20, kBytes, context);
  const auto start = [&](size_t i) { return reinterpret_cast<intptr_t>(tsr_data(tensors[i])); };
  size_t middle = 1;
  while (middle < 18 && std::abs(start(middle - 1) - start(middle + 1)) != 2 * kBytes) ++middle;
  void* block = tsr_data(tensors[middle]);
  std::memset(block, 7, kBytes);

  const int64_t page = getpagesize();
  const int64_t filler_bytes = 2 * most * page;
  auto* filler = static_cast<char*>(
      mmap(nullptr, filler_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  for (char* at = filler + page; mprotect(at, page, PROT_READ) == 0;) at += 2 * page;
  tensors[middle] = Tensor();
  const int64_t resident = resident_pages(block, kBytes);
  munmap(filler, filler_bytes);

  cr_assert_eq(resident, 1);
  cr_assert_eq(tsr_bytes_held(), held + 19 * kBytes);
  tsr_context_trim(nullptr);
  cr_assert_eq(resident_pages(block, kBytes), -1);
}
