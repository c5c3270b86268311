// A thread cannot start or end while another holds the loader's lock, as a plugin's static
// destructors do. Waiting there for a thread to end would deadlock, and not waiting would unmap
// code that it has yet to run. So each of ours is a system thread pool of one, whose first and last
// instructions are the system's, and only its task is waited for.

#include <bit>
#include <climits>
#include <memory>
#include <new>

#include "platform/platform.h"
#include "platform/windows/cores.h"
#include "platform/windows/win32.h"

// WaitOnAddress and its kin forward to these. Compilers name their import library differently, and
// users of the static library would have to know how.
extern "C" {
LONG NTAPI RtlWaitOnAddress(const void* word, const void* seen, SIZE_T bytes,
                            const LARGE_INTEGER* timeout);
void NTAPI RtlWakeAddressSingle(const void* word);
void NTAPI RtlWakeAddressAll(const void* word);

BOOLEAN NTAPI RtlDllShutdownInProgress();
}

namespace tensor::platform {
namespace {

// The default is the program's own, which may be huge. Other libraries count on this much, since
// they are told of each thread on its stack.
constexpr size_t kStackBytes = size_t{1} << 20;

// All that the kernels use, so that a lack of memory cannot show as a fault on the stack.
constexpr size_t kCommittedStackBytes = size_t{64} << 10;

constinit std::atomic<unsigned> threads_started = 0;

struct Worker {
  ~Worker() {
    if (work != nullptr) CloseThreadpoolWork(work);
    if (pool != nullptr) CloseThreadpool(pool);
  }

  const ThreadTask& task;
  decltype(&SetThreadDescription) set_name;
  PTP_POOL pool = nullptr;
  PTP_WORK work = nullptr;
};

// Early versions of Windows 10 lack it. A worker must not ask the loader for it, or for anything.
decltype(&SetThreadDescription) find_set_name() {
  FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
  return reinterpret_cast<decltype(&SetThreadDescription)>(reinterpret_cast<void (*)()>(found));
}

void CALLBACK enter_thread(PTP_CALLBACK_INSTANCE /*instance*/, void* erased, PTP_WORK /*work*/) {
  const auto& worker = *static_cast<const Worker*>(erased);
  if (worker.set_name != nullptr) worker.set_name(GetCurrentThread(), L"libtensor");
  const GROUP_AFFINITY cores = group_for_turn(worker.task.cores, threads_started++);
  SetThreadGroupAffinity(GetCurrentThread(), &cores, nullptr);
  worker.task.run(worker.task.argument);
}

}  // namespace

uintptr_t this_thread() { return reinterpret_cast<uintptr_t>(NtCurrentTeb()); }

int32_t this_process() { return RtlDllShutdownInProgress() != 0 ? 2 : 1; }

std::optional<Thread> start_thread(const ThreadTask& task) {
  if (RtlDllShutdownInProgress() != 0) return std::nullopt;
  std::unique_ptr<Worker> worker(new (std::nothrow) Worker{task, find_set_name()});
  if (worker == nullptr) return std::nullopt;
  worker->pool = CreateThreadpool(nullptr);
  if (worker->pool == nullptr) return std::nullopt;

  TP_POOL_STACK_INFORMATION stack{.StackReserve = kStackBytes, .StackCommit = kCommittedStackBytes};
  SetThreadpoolStackInformation(worker->pool, &stack);
  SetThreadpoolThreadMaximum(worker->pool, 1);
  if (SetThreadpoolThreadMinimum(worker->pool, 1) == 0) return std::nullopt;

  TP_CALLBACK_ENVIRON environment;
  InitializeThreadpoolEnvironment(&environment);
  SetThreadpoolCallbackPool(&environment, worker->pool);
  worker->work = CreateThreadpoolWork(enter_thread, worker.get(), &environment);
  DestroyThreadpoolEnvironment(&environment);
  if (worker->work == nullptr) return std::nullopt;
  SubmitThreadpoolWork(worker->work);
  return std::bit_cast<Thread>(worker.release());
}

void join_thread(Thread thread) {
  const std::unique_ptr<Worker> worker(std::bit_cast<Worker*>(thread));
  WaitForThreadpoolWorkCallbacks(worker->work, /*fCancelPendingCallbacks=*/TRUE);
}

void wait_on(std::atomic<uint32_t>& word, uint32_t seen) {
  RtlWaitOnAddress(&word, &seen, sizeof(seen), nullptr);
}

void wake(std::atomic<uint32_t>& word, int most_threads) {
  if (most_threads == INT_MAX) return RtlWakeAddressAll(&word);
  for (int woken = 0; woken < most_threads; ++woken) RtlWakeAddressSingle(&word);
}

void sleep_microseconds(int count) { Sleep((count + 999) / 1000); }

// Threads are not cancelled here.
CancellationHeld::CancellationHeld() = default;
CancellationHeld::~CancellationHeld() { static_cast<void>(host_state_); }

}  // namespace tensor::platform
