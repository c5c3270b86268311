#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <csignal>

#include "platform/platform.h"

namespace tensor::platform {
namespace {

bool confine_to(const CoreSet& cores) {
  return sched_setaffinity(0, sizeof(cores), reinterpret_cast<const cpu_set_t*>(cores.data())) == 0;
}

void* enter_thread(void* erased) {
  const auto& task = *static_cast<const ThreadTask*>(erased);
  pthread_setname_np(pthread_self(), "libtensor");
  confine_to(task.cores);
  task.run(task.argument);
  return nullptr;
}

}  // namespace

uintptr_t this_thread() { return reinterpret_cast<uintptr_t>(__builtin_thread_pointer()); }

int32_t this_process() { return getpid(); }

CoreSet allowed_cores() {
  CoreSet cores{};
  sched_getaffinity(0, sizeof(cores), reinterpret_cast<cpu_set_t*>(cores.data()));
  return cores;
}

int this_core() { return sched_getcpu(); }

bool leave_core(int core, int fewest) {
  const CoreSet cores = allowed_cores();
  CoreSet others = cores;
  auto* set = reinterpret_cast<cpu_set_t*>(others.data());
  if (CPU_COUNT_S(sizeof(others), set) < fewest) return false;
  CPU_CLR_S(static_cast<size_t>(core), sizeof(others), set);
  return confine_to(others) && confine_to(cores);
}

// The thread inherits the mask that it is started under.
std::optional<Thread> start_thread(const ThreadTask& task) {
  sigset_t all_signals;
  sigset_t host_mask;
  sigfillset(&all_signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&all_signals, fault);
  pthread_sigmask(SIG_SETMASK, &all_signals, &host_mask);
  pthread_t thread{};
  const int error = pthread_create(&thread, nullptr, enter_thread, const_cast<ThreadTask*>(&task));
  pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
  return error == 0 ? std::optional(std::bit_cast<Thread>(thread)) : std::nullopt;
}

void join_thread(Thread thread) {
  const CancellationHeld held;
  pthread_join(std::bit_cast<pthread_t>(thread), nullptr);
}

void wait_on(std::atomic<uint32_t>& word, uint32_t seen) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, nullptr, nullptr, 0);
}

void wake(std::atomic<uint32_t>& word, int most_threads) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, most_threads, nullptr, nullptr, 0);
}

void sleep_microseconds(int count) {
  const CancellationHeld held;
  usleep(count);
}

CancellationHeld::CancellationHeld() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host_state_);
}
CancellationHeld::~CancellationHeld() { pthread_setcancelstate(host_state_, nullptr); }

}  // namespace tensor::platform
