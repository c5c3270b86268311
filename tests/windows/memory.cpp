#include <algorithm>
#include <span>

#include "host.h"
#include "platform/platform.h"

using namespace test;

TestSuite(memory, HOST_SUITE);

namespace {

MEMORY_BASIC_INFORMATION region_at(const void* address) {
  MEMORY_BASIC_INFORMATION region{};
  cr_assert(VirtualQuery(address, &region, sizeof(region)));
  return region;
}

}  // namespace

// Windows charges for all that is committed, so a block must not keep others' addresses alive.
Test(memory, each_of_thousands_of_large_blocks_goes_back_whole_when_it_is_freed) {
  constexpr int64_t kBytes = 256 << 10;
  tsr_context* context = context_with(api(), {.cache_mebibytes = TSR_NO_CACHE});
  std::vector<Tensor> tensors(2000);
  for (Tensor& x : tensors) {
    tsr_tensor* made = nullptr;
    must(api().zeros(context, TSR_UINT8, 1, &kBytes, &made));
    x.reset(made);
  }
  for (size_t i = 0; i < tensors.size(); i += 2) {
    const void* data = api().data(tensors[i].get());
    cr_assert_lt(region_at(data).RegionSize, size_t{2} * kBytes);
    tensors[i].reset();
    cr_assert_eq(region_at(data).State, DWORD{MEM_FREE});
  }
}

Test(memory, discarded_pages_read_as_zeros_and_their_neighbours_stay) {
  using namespace tensor::platform;
  std::byte* start = map_pages(3 * kLargestPage, Commitment::when_touched);
  const std::span pages(start, 3 * kLargestPage);
  std::ranges::fill(pages, std::byte{1});
  discard_pages(start + kLargestPage, kLargestPage);
  for (size_t i = 0; i < pages.size(); ++i)
    cr_assert_eq(pages[i] == std::byte{0}, i / kLargestPage == 1);
}

Test(memory, more_than_the_system_can_commit_is_an_error) {
  constexpr int64_t kBytes = int64_t{1} << 46;
  tsr_tensor* x = nullptr;
  cr_expect_eq(api().error_status(api().zeros(nullptr, TSR_UINT8, 1, &kBytes, &x)),
               TSR_OUT_OF_MEMORY);
}
