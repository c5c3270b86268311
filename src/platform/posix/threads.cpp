#include <pthread.h>
#include <unistd.h>

#include <bit>
#include <csignal>

#include "platform/posix/system.h"

namespace tensor::platform {
namespace {

void* enter_thread(void* erased) {
  const auto& task = *static_cast<const ThreadTask*>(erased);
  settle_thread("libtensor", task.cores);
  task.run(task.argument);
  return nullptr;
}

}  // namespace

int32_t this_process() { return getpid(); }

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

void sleep_microseconds(int count) {
  const CancellationHeld held;
  usleep(count);
}

CancellationHeld::CancellationHeld() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host_state_);
}
CancellationHeld::~CancellationHeld() { pthread_setcancelstate(host_state_, nullptr); }

}  // namespace tensor::platform
