#include <algorithm>
#include <bit>

#include "host.h"
#include "platform/windows/cores.h"

using namespace test;
namespace platform = tensor::platform;

TestSuite(threads, HOST_SUITE);

namespace {

std::vector<Handle> named_workers() {
  std::vector<Handle> workers;
  for (const DWORD id : thread_ids()) {
    Handle thread(OpenThread(THREAD_QUERY_INFORMATION, FALSE, id));
    wchar_t* name = nullptr;
    if (thread == nullptr || FAILED(GetThreadDescription(thread.get(), &name))) continue;
    if (std::wstring_view(name) == L"libtensor") workers.push_back(std::move(thread));
    LocalFree(name);
  }
  return workers;
}

bool workers_become(size_t count) {
  return comes_true([&] { return named_workers().size() == count; });
}

KAFFINITY cores_of(HANDLE thread) {
  GROUP_AFFINITY cores{};
  cr_assert(GetThreadGroupAffinity(thread, &cores));
  return cores.Mask;
}

}  // namespace

Test(threads, named_workers_start_at_the_first_large_call_and_end_with_their_context) {
  const size_t threads = thread_ids().size();
  tsr_context* context = context_with(api(), {.threads = 4});
  cr_expect_eq(thread_ids().size(), threads);
  wake_workers(api(), context);
  cr_expect(workers_become(3));
  cr_expect_eq(thread_ids().size(), threads + 3);
  api().context_release(context);
  cr_expect(comes_true([&] { return thread_ids().size() == threads; }));
}

Test(threads, workers_change_no_result) {
  expect_same(run_all(api(), context_with(api(), {.threads = 5}), THREADED),
              run_all(api(), nullptr, THREADED));
}

Test(threads, workers_keep_the_cores_of_the_thread_that_made_the_context) {
  const KAFFINITY all = cores_of(GetCurrentThread());
  if (std::popcount(all) < 2) cr_skip_test("there is one core");
  const KAFFINITY one = std::bit_floor(all);
  cr_assert(SetThreadAffinityMask(GetCurrentThread(), one));
  cr_expect_eq(api().context_threads(context_with(api(), {.threads = TSR_ALL_CORES})), 1);
  tsr_context* context = context_with(api(), {.threads = 3});
  cr_assert(SetThreadAffinityMask(GetCurrentThread(), all));
  cr_expect_gt(api().context_threads(context_with(api(), {.threads = TSR_ALL_CORES})), 1);

  wake_workers(api(), context);
  cr_assert(workers_become(2));
  for (const Handle& worker : named_workers()) {
    cr_expect(comes_true([&] { return cores_of(worker.get()) == one; }));
  }
  cr_expect_eq(cores_of(GetCurrentThread()), all);
}

Test(threads, one_that_leaves_a_core_may_still_run_on_all_of_them) {
  const KAFFINITY all = cores_of(GetCurrentThread());
  const int count = platform::available_cores();
  if (count < 2) cr_skip_test("there is one core");
  cr_expect_not(platform::leave_core(platform::this_core(), INT_MAX));
  cr_expect(platform::leave_core(platform::this_core(), count));
  cr_expect_eq(cores_of(GetCurrentThread()), all);
}

Test(threads, workers_are_dealt_to_processor_groups_by_their_cores) {
  const platform::CoreSet cores{UINT64_MAX, 0, 0xF0};
  std::array<int, 3> workers{};
  for (unsigned turn = 1000; turn < 1000 + 68; ++turn) {
    const GROUP_AFFINITY group = platform::group_for_turn(cores, turn);
    cr_assert_eq(group.Mask, cores[group.Group]);
    ++workers.at(group.Group);
  }
  cr_expect(workers == (std::array{64, 0, 4}));
}

Test(threads, only_a_hard_limit_on_a_job_counts_and_it_is_rounded_up) {
  const auto cores = [](DWORD flags, DWORD rate) {
    return platform::cores_within({.ControlFlags = flags, .CpuRate = rate}, 16);
  };
  constexpr DWORD kOn = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE;
  cr_expect_eq(cores(0, 0), 16);
  cr_expect_eq(cores(kOn, 2500), 16);
  cr_expect_eq(cores(kOn | JOB_OBJECT_CPU_RATE_CONTROL_WEIGHT_BASED, 5), 16);
  cr_expect_eq(cores(kOn | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP, 2500), 4);
  cr_expect_eq(cores(kOn | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP, 2501), 5);
  cr_expect_eq(cores(kOn | JOB_OBJECT_CPU_RATE_CONTROL_MIN_MAX_RATE, MAKELONG(100, 5000)), 8);
}
