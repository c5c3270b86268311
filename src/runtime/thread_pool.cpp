#include "runtime/thread_pool.h"

#include <chrono>
#include <climits>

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

void spin_for_change(const std::atomic<uint32_t>& word, uint32_t seen) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (word.load() == seen && std::chrono::steady_clock::now() < deadline) relax();
}

void sleep_for_change(std::atomic<uint32_t>& word, uint32_t seen, std::atomic<uint32_t>& sleepers) {
  while (word.load() == seen) {
    ++sleepers;
    platform::wait_on(word, seen);
    --sleepers;
  }
}

void advance(std::atomic<uint32_t>& word, const std::atomic<uint32_t>& sleepers, int to_wake) {
  ++word;
  if (sleepers.load() != 0) platform::wake(word, to_wake);
}

}  // namespace

// Workers get the cores of the thread that makes the pool. The caller that happens to start them
// may be pinned to one.
ThreadPool::ThreadPool(Heap& heap, int threads)
    : workers_(HeapAllocator<platform::Thread>(heap)),
      capacity_(threads - 1),
      work_{[](void* pool) { static_cast<ThreadPool*>(pool)->work(); }, this,
            platform::allowed_cores()} {
  workers_.reserve(capacity_);
}

ThreadPool::~ThreadPool() {
  if (parent_ != platform::this_process()) return;
  stopping_ = true;
  advance(round_, idle_workers_, INT_MAX);
  for (const platform::Thread worker : workers_) platform::join_thread(worker);
}

void ThreadPool::run(int count, tsr_task task, void* argument) {
  const int32_t process = platform::this_process();
  if (!try_to_acquire(process)) return task(argument, 0);
  if (parent_ != process) {
    parent_ = process;
    start_workers();
  }

  const int seats = count - 1;
  task_ = task;
  argument_ = argument;
  caller_core_.store(platform::this_core(), std::memory_order_relaxed);
  finished_ = 0;
  open_seats_ = seats;
  advance(round_, idle_workers_, seats);
  task(argument, 0);

  const auto helpers = static_cast<uint32_t>(seats - open_seats_.exchange(0));
  for (uint32_t done = finished_; done != helpers; done = finished_) {
    spin_for_change(finished_, done);
    sleep_for_change(finished_, done, idle_callers_);
  }
  caller_ = 0;
}

// A holder from another process was a thread of our parent, and does not exist here.
bool ThreadPool::try_to_acquire(int32_t process) {
  int32_t holder = caller_.load();
  return holder != process && caller_.compare_exchange_strong(holder, process);
}

void ThreadPool::start_workers() {
  workers_.clear();
  idle_workers_ = 0;
  idle_callers_ = 0;
  open_seats_ = 0;
  while (workers_.size() < capacity_) {
    const std::optional<platform::Thread> worker = platform::start_thread(work_);
    if (!worker) return;  // calls run on those that we have
    workers_.push_back(*worker);
  }
}

void ThreadPool::work() {
  for (uint32_t round = round_; !stopping_; round = round_) {
    const bool is_apart = stand_apart();
    help();
    if (is_apart) spin_for_change(round_, round);
    sleep_for_change(round_, round, idle_workers_);
  }
}

// Unless it sees an idle core, the system tends to wake a worker on the caller's, and to leave it
// there. The two would only take turns, and the worker's spinning would hold the caller up. With
// more threads than cores, some must share, and the system knows best which.
bool ThreadPool::stand_apart() const {
  const int core = platform::this_core();
  return core < 0 || core != caller_core_.load(std::memory_order_relaxed) ||
         platform::leave_core(core, static_cast<int>(capacity_) + 1);
}

void ThreadPool::help() {
  int32_t seat = open_seats_.load();
  while (seat > 0 && !open_seats_.compare_exchange_weak(seat, seat - 1)) relax();
  if (seat <= 0) return;
  task_(argument_, seat);
  advance(finished_, idle_callers_, 1);
}

}  // namespace tensor
