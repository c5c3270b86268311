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

void wait_for_change(std::atomic<uint32_t>& word, uint32_t seen, std::atomic<uint32_t>& sleepers) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (word.load() == seen && std::chrono::steady_clock::now() < deadline) relax();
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
  advance(round_, sleepers_, INT_MAX);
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
bool ThreadPool::try_to_acquire(int32_t process) {
  int32_t holder = caller_.load();
  return holder != process && caller_.compare_exchange_strong(holder, process);
}

void ThreadPool::start_workers() {
  workers_.clear();
  sleepers_ = 0;
  open_seats_ = 0;
  while (workers_.size() < capacity_) {
    const std::optional<platform::Thread> worker = platform::start_thread(work_);
    if (!worker) return;  // calls run on those that we have
    workers_.push_back(*worker);
  }
}

void ThreadPool::work() {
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
