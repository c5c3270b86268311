// Hosts that unload the library, load it twice, use it under the loader's lock, or exit.

#include <filesystem>
#include <latch>
#include <thread>

#include "guests/plugin.h"
#include "host.h"

using namespace test;

TestSuite(loading, HOST_SUITE);

namespace {

bool is_loaded() { return GetModuleHandleW(kLibraryFile) != nullptr; }

bool threads_become(size_t count) {
  return comes_true([&] { return thread_ids().size() == count; });
}

// The C library's malloc takes from this heap.
int64_t heap_blocks() {
  int64_t blocks = 0;
  HeapLock(GetProcessHeap());
  for (PROCESS_HEAP_ENTRY entry{}; HeapWalk(GetProcessHeap(), &entry) != 0;) {
    blocks += (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) != 0 ? 1 : 0;
  }
  HeapUnlock(GetProcessHeap());
  return blocks;
}

int64_t allocations() {
  int64_t count = 0;
  MEMORY_BASIC_INFORMATION region{};
  for (const char* at = nullptr; VirtualQuery(at, &region, sizeof(region)) != 0;
       at = static_cast<const char*>(region.BaseAddress) + region.RegionSize) {
    count += region.State != MEM_FREE && region.AllocationBase == region.BaseAddress ? 1 : 0;
  }
  return count;
}

// Of storage for threads, and for fibres. The second kind may have a callback into the library.
std::array<DWORD, 2> first_free_slots() {
  const std::array slots{TlsAlloc(), FlsAlloc(nullptr)};
  TlsFree(slots[0]);
  FlsFree(slots[1]);
  return slots;
}

// Workers run, and so does one family, on operands that fill the default context's caches.
void load_work_and_unload(int round, const Results& usual) {
  const auto [module, tsr] = load_library();
  tsr_context* context = context_with(*tsr, {.threads = 3});
  wake_workers(*tsr, context);
  Operands operands;
  operands_create(&operands, tsr, nullptr, SMALL);
  const int family = round % FAMILY_COUNT;
  const Outcome outcome =
      run_family(&FAMILIES[family], &operands, round % 2 == 0 ? context : nullptr, nullptr);
  operands_release(&operands);
  tsr->context_release(context);
  FreeLibrary(module);
  cr_assert(is_same(&outcome, &usual[family]), "%s: %s", FAMILIES[family].name, outcome.message);
  cr_assert_not(is_loaded());
}

DWORD status_of_exit(const std::wstring& arguments) {
  std::wstring command = L"windows_exit.exe " + arguments;
  STARTUPINFOW startup{.cb = sizeof(startup)};
  PROCESS_INFORMATION child{};
  cr_assert(CreateProcessW(nullptr, command.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr,
                           &startup, &child));
  const Handle process(child.hProcess);
  const Handle thread(child.hThread);
  constexpr DWORD kHangMilliseconds = 60'000;
  if (WaitForSingleObject(child.hProcess, kHangMilliseconds) != WAIT_OBJECT_0) {
    TerminateProcess(child.hProcess, 1);
    cr_assert_fail("it hangs");
  }
  DWORD status = 0;
  GetExitCodeProcess(child.hProcess, &status);
  return status;
}

}  // namespace

Test(loading, rounds_of_threaded_work_leave_nothing) {
  constexpr int kRounds = 10 * FAMILY_COUNT;
  const size_t threads = thread_ids().size();
  const Library first = load_library();
  cr_expect_eq(thread_ids().size(), threads);
  const Results usual = run_all(*first.tsr, nullptr, SMALL);
  FreeLibrary(first.module);
  for (int round = 0; round < FAMILY_COUNT; ++round) load_work_and_unload(round, usual);
  cr_assert(threads_become(threads));

  const size_t handles = open_handles().size();
  const auto slots = first_free_slots();
  const int64_t blocks = heap_blocks();
  const int64_t regions = allocations();
  for (int round = 0; round < kRounds; ++round) load_work_and_unload(round, usual);
  cr_expect(threads_become(threads));
  cr_expect_eq(open_handles().size(), handles);
  cr_expect(first_free_slots() == slots);
  // The system has caches of its own. The smallest leak each round would be twice these.
  cr_expect_lt(heap_blocks() - blocks, kRounds / 2, "%lld more", heap_blocks() - blocks);
  cr_expect_lt(allocations() - regions, kRounds / 2, "%lld more", allocations() - regions);
}

Test(loading, a_thread_that_met_an_error_may_outlive_the_library) {
  std::latch has_failed(1);
  std::latch is_unloaded(1);
  const Library library = load_library();
  std::thread thread([&] {
    tsr_tensor* x = nullptr;
    tsr_error* error = library.tsr->load_npy(nullptr, "missing", &x);
    cr_expect_eq(library.tsr->error_status(error), TSR_IO_FAILED);
    library.tsr->error_release(error);
    has_failed.count_down();
    is_unloaded.wait();
  });
  has_failed.wait();
  FreeLibrary(library.module);
  cr_expect_not(is_loaded());
  is_unloaded.count_down();
  thread.join();
}

Test(loading, a_thread_older_than_the_library_may_meet_an_error) {
  std::latch has_started(1);
  std::latch is_ready(1);
  std::thread thread([&] {
    has_started.count_down();
    is_ready.wait();
    EXPECT_FAILURE(try_loading("missing"), "No such file");
  });
  has_started.wait();
  api();
  is_ready.count_down();
  thread.join();
}

Test(loading, two_copies_work_at_once_and_either_may_go_first) {
  const Library original = load_library();
  std::array<wchar_t, MAX_PATH> file{};
  GetModuleFileNameW(original.module, file.data(), file.size());
  cr_assert(CopyFileW(file.data(), kLibraryFile, TRUE));
  const Library copy = load_library(std::filesystem::absolute(kLibraryFile).c_str());
  cr_assert_neq(copy.tsr, original.tsr);

  const auto work = [](const Library& library) {
    tsr_context* context = context_with(*library.tsr, {.threads = 3});
    const Results results = run_all(*library.tsr, context, THREADED);
    library.tsr->context_release(context);
    return results;
  };
  Results of_copy;
  std::thread thread([&] { of_copy = work(copy); });
  const Results of_original = work(original);
  FreeLibrary(original.module);
  thread.join();
  expect_same(of_copy, of_original);
  expect_same(work(copy), of_original);
  FreeLibrary(copy.module);
  cr_expect_not(is_loaded());
}

// The library goes with the plugin, before the workers of either context can have ended.
Test(loading, a_plugin_may_start_and_stop_workers_under_the_loaders_lock) {
  const size_t threads = thread_ids().size();
  for (int round = 0; round < 20; ++round) {
    HMODULE plugin = LoadLibraryW(PLUGIN_FILE);
    cr_assert_not_null(plugin);
    cr_assert(function_in<UsePlugin>(plugin, "use")("witness"));
    cr_assert_geq(thread_ids().size(), threads + 3);
    FreeLibrary(plugin);
    cr_assert_not(is_loaded());
    cr_assert(DeleteFileW(L"witness"));
  }
  cr_expect(threads_become(threads));
}

Test(loading, a_plugin_may_use_and_release_a_context_after_exit_has_ended_its_workers) {
  for (const wchar_t* state : {L"idle", L"busy", L"busy", L"busy"}) {
    cr_expect_eq(status_of_exit(std::wstring(L"witness ") + state), 42U);
    cr_expect(DeleteFileW(L"witness"));
  }
}
