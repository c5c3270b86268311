#pragma once

#include <tensor.h>

#include <atomic>
#include <cstdint>

#include "platform/platform.h"
#include "runtime/owned.h"

namespace tensor {

// Workers that help one calling thread at a time. It is built on atomics and futexes alone, so a
// forked child can start over without finding a lock held.
class ThreadPool : public HeapObject<ThreadPool> {
 public:
  ThreadPool(Heap& heap, int threads);
  ~ThreadPool();

  // Runs task(argument, 0) here, and task(argument, i) for 0 < i < count on each worker that wakes
  // before that returns. Any one task must therefore be able to do all the work.
  void run(int count, tsr_task task, void* argument);

 private:
  bool try_to_acquire(int32_t process);
  void start_workers();
  void work();
  bool stand_apart() const;
  void help();

  HeapVector<platform::Thread> workers_;
  size_t capacity_;
  platform::ThreadTask work_;
  int32_t parent_ = 0;               // the process that the workers live in
  std::atomic<int32_t> caller_ = 0;  // the process of the thread being helped
  std::atomic<int> caller_core_ = -1;
  std::atomic<bool> stopping_ = false;

  tsr_task task_ = nullptr;
  void* argument_ = nullptr;
  std::atomic<int32_t> open_seats_ = 0;
  std::atomic<uint32_t> round_ = 0;     // workers sleep on this
  std::atomic<uint32_t> finished_ = 0;  // the caller sleeps on this
  std::atomic<uint32_t> idle_workers_ = 0;
  std::atomic<uint32_t> idle_callers_ = 0;
};

}  // namespace tensor
