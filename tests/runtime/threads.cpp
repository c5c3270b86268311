#include <atomic>
#include <bit>
#include <cfenv>
#include <chrono>
#include <thread>

#include "platform/platform.h"
#include "runtime/context.h"
#include "support/calls.h"
#include "support/operations.h"
#include "support/samples.h"
#include "support/system.h"
#include "support/traps.h"
#include "workers.h"

using namespace test;

TestSuite(threads, .timeout = 120);

Test(threads, every_item_is_visited_once) {
  for (const int32_t threads : {1, 2, 5}) {
    const Context context = context_with({.threads = threads});
    for (int64_t items = 1; items < 500; ++items) cr_assert(covers_every_item(context, items));
  }
}

Test(threads, workers_start_at_the_first_large_call_and_stop_with_their_context) {
  Context context = context_with({.threads = 3});
  make(tsr_unary, context, TSR_SQRT, counting({100}));
  cr_assert_eq(count_worker_threads(), 0);
  on_every_worker(context, [] {});
  cr_assert_eq(count_worker_threads(), 2);
  context = Context();
  // A joined thread leaves the list a moment later; the suite's timeout catches one that stays.
  while (count_worker_threads() != 0) std::this_thread::yield();
}

Test(threads, callers_may_share_a_context) {
  const Context context = context_with({.threads = 3});
  std::atomic<int> failures = 0;
  std::vector<std::thread> callers(4);
  for (std::thread& caller : callers) {
    caller = std::thread([&] {
      for (int round = 0; round < 500; ++round) failures += covers_every_item(context, 100) ? 0 : 1;
    });
  }
  for (std::thread& caller : callers) caller.join();
  cr_assert_eq(failures.load(), 0);
}

Test(threads, a_hosts_parallel_for_replaces_the_workers) {
  int loops = 0;
  const auto backwards = [](void* state, int32_t tasks, tsr_task task, void* argument) {
    ++*static_cast<int*>(state);
    while (tasks-- > 0) task(argument, tasks);
  };
  const Context context =
      context_with({.threads = 4, .parallel_for = backwards, .parallel_state = &loops});
  const Tensor x = counting({1 << 20});
  expect_same(make(tsr_unary, context, TSR_SQRT, x), make(tsr_unary, nullptr, TSR_SQRT, x));
  cr_assert_eq(loops, 1);
  cr_assert_eq(count_worker_threads(), 0);
}

Test(threads, a_watched_loop_goes_to_a_slow_scheduler_only_a_few_times) {
  int loops = 0;
  const auto slowly = [](void* state, int32_t tasks, tsr_task task, void* argument) {
    cr_assert_lt(++*static_cast<int*>(state), 100);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    while (tasks-- > 0) task(argument, tasks);
  };
  const Context context =
      context_with({.threads = 2, .parallel_for = slowly, .parallel_state = &loops});
  tensor::Progress progress([](void*, double) { return 0; }, nullptr);
  tensor::Context watched(inside(context), progress);
  cr_assert(covers_every_item(reinterpret_cast<tsr_context*>(&watched), 1 << 16));
  cr_assert_gt(loops, 1);
}

Test(threads, the_hosts_rounding_and_traps_are_set_aside_and_restored) {
  const Tensor a = Samples(1).awkward_values(TSR_FLOAT64, {1 << 18});
  const Tensor b = Samples(2).awkward_values(TSR_FLOAT64, {1 << 18});
  const Tensor expected = make(tsr_binary, nullptr, TSR_DIVIDE, a, b);

  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  enable_traps();
  const uint32_t enabled = traps();
  const Tensor alone = make(tsr_binary, nullptr, TSR_DIVIDE, a, b);
  const Tensor helped = make(tsr_binary, context_with({.threads = 3}), TSR_DIVIDE, a, b);
  const bool restored = std::fegetround() == FE_UPWARD && traps() == enabled;
  std::fesetenv(FE_DFL_ENV);

  cr_assert(restored);
  expect_same(alone, expected);
  expect_same(helped, expected);
}

Test(threads, workers_keep_the_cores_of_the_thread_that_made_the_context) {
  const int all = count_allowed_cores();
  const Context context = context_with({.threads = 2});
  stay_on_this_core();

  std::atomic<int> seen = 0;
  inside(context).parallel_for({2, 2}, [&](tensor::Range /*items*/, int worker) {
    if (worker != 0) seen = count_allowed_cores();
    while (seen == 0) std::this_thread::yield();
  });
  cr_assert_eq(seen.load(), all);
}

Test(threads, a_thread_that_leaves_a_core_may_still_run_on_all_of_them) {
  namespace platform = tensor::platform;
  const platform::CoreSet cores = platform::allowed_cores();
  int count = 0;
  for (const uint64_t word : cores) count += std::popcount(word);
  cr_assert_not(platform::leave_core(platform::this_core(), count + 1));
  // The system is free to move it back, but not every time.
  int moves = 0;
  for (int round = 0; round < 20; ++round) {
    const int core = platform::this_core();
    cr_assert_eq(platform::leave_core(core, count), count > 1);
    moves += platform::this_core() != core ? 1 : 0;
    cr_assert(platform::allowed_cores() == cores);
  }
  cr_assert(count > 1 ? moves >= 10 : moves == 0);
}

Test(threads, workers_that_have_only_the_callers_core_still_help) {
  stay_on_this_core();
  const Context context = context_with({.threads = 3});
  const int core = current_core();
  std::atomic<int> visits = 0;
  for (int round = 0; round < 5; ++round)
    on_every_worker(context, [&] { visits += current_core() == core ? 1 : 0; });
  cr_assert_eq(visits.load(), 15);
}
