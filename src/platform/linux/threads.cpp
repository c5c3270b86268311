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

void* enter_thread(void* erased) {
  const auto& task = *static_cast<const ThreadTask*>(erased);
  pthread_setname_np(pthread_self(), "libtensor");
  sched_setaffinity(0, sizeof(CoreSet), reinterpret_cast<const cpu_set_t*>(task.cores.data()));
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
