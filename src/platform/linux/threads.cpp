#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform/linux/kernel.h"
#include "platform/posix/system.h"

namespace tensor::platform {
namespace {

bool confine_to(const CoreSet& cores) {
  return sched_setaffinity(0, sizeof(cores), reinterpret_cast<const cpu_set_t*>(cores.data())) == 0;
}

}  // namespace

uintptr_t this_thread() { return reinterpret_cast<uintptr_t>(__builtin_thread_pointer()); }

void settle_thread(const char* name, const CoreSet& cores) {
  pthread_setname_np(pthread_self(), name);
  confine_to(cores);
}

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

void wait_on(std::atomic<uint32_t>& word, uint32_t seen) {
  syscall(SYS_futex, &word, kFutexWait, seen, nullptr, nullptr, 0);
}

void wake(std::atomic<uint32_t>& word, int most_threads) {
  syscall(SYS_futex, &word, kFutexWake, most_threads, nullptr, nullptr, 0);
}

}  // namespace tensor::platform
