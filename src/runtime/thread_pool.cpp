#include "runtime/thread_pool.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <csignal>

#include "base/cancellation.h"

namespace tensor {
namespace {

// Bridges the gap between back-to-back calls, and is about what sleeping and waking would cost.
constexpr std::chrono::microseconds kSpinTime{50};

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

// std::atomic::wait is no use here: its table of waiters is process-wide state that a fork breaks.
void wait_for_change(std::atomic<uint32_t>& word, uint32_t seen, std::atomic<uint32_t>& sleepers) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (word.load() == seen && std::chrono::steady_clock::now() < deadline) relax();
  while (word.load() == seen) {
    ++sleepers;
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, nullptr, nullptr, 0);
    --sleepers;
  }
}

void advance(std::atomic<uint32_t>& word, const std::atomic<uint32_t>& sleepers, int to_wake) {
  ++word;
  if (sleepers.load() != 0) {
    syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, to_wake, nullptr, nullptr, 0);
  }
}

}  // namespace

ThreadPool::ThreadPool(Heap& heap, int threads)
    : workers_(HeapAllocator<pthread_t>(heap)), capacity_(threads - 1) {
  workers_.reserve(capacity_);
  sched_getaffinity(0, sizeof(cores_), cores_.data());
}

ThreadPool::~ThreadPool() {
  if (parent_ != getpid()) return;
  stopping_ = true;
  advance(round_, sleepers_, INT_MAX);
  const CancellationHeld held;
  for (const pthread_t worker : workers_) pthread_join(worker, nullptr);
}

void ThreadPool::run(int count, tsr_task task, void* argument) {
  const pid_t process = getpid();
  if (!try_to_acquire(process)) return task(argument, 0);
  if (parent_ != process) {
    parent_ = process;
    start_workers();
  }

  const int seats = count - 1;
  task_ = task;
  argument_ = argument;
  finished_ = 0;
  open_seats_ = seats;
  advance(round_, sleepers_, seats);
  task(argument, 0);

  const auto helpers = static_cast<uint32_t>(seats - open_seats_.exchange(0));
  for (uint32_t done = finished_; done != helpers; done = finished_) {
    wait_for_change(finished_, done, sleepers_);
  }
  caller_ = 0;
}

// A holder from another process was a thread of our parent, and does not exist here.
bool ThreadPool::try_to_acquire(pid_t process) {
  pid_t holder = caller_.load();
  return holder != process && caller_.compare_exchange_strong(holder, process);
}

void ThreadPool::start_workers() {
  workers_.clear();
  sleepers_ = 0;
  open_seats_ = 0;

  // Workers inherit this mask, so that the host's signals go to the host's threads.
  sigset_t all_signals;
  sigset_t host_mask;
  sigfillset(&all_signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&all_signals, fault);
  pthread_sigmask(SIG_SETMASK, &all_signals, &host_mask);

  const auto enter = [](void* pool) -> void* {
    static_cast<ThreadPool*>(pool)->work();
    return nullptr;
  };
  // If the system refuses a thread, calls run on those that we have.
  for (pthread_t worker{};
       workers_.size() < capacity_ && pthread_create(&worker, nullptr, enter, this) == 0;) {
    workers_.push_back(worker);
  }
  pthread_sigmask(SIG_SETMASK, &host_mask, nullptr);
}

void ThreadPool::work() {
  pthread_setname_np(pthread_self(), "libtensor");
  // The caller that happened to start the workers may be pinned to one core.
  sched_setaffinity(0, sizeof(cores_), cores_.data());
  for (uint32_t round = round_; !stopping_; round = round_) {
    help();
    wait_for_change(round_, round, sleepers_);
  }
}

void ThreadPool::help() {
  int32_t seat = open_seats_.load();
  while (seat > 0 && !open_seats_.compare_exchange_weak(seat, seat - 1)) relax();
  if (seat <= 0) return;
  task_(argument_, seat);
  advance(finished_, sleepers_, 1);
}

}  // namespace tensor
