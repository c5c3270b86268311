#pragma once

#include <tensor.h>

#include <pthread.h>

#include <atomic>
#include <cstdint>

namespace tensor {

// Tells the host how far one call has got, and stops the call when the host asks. Only the thread
// that made the call reports; its workers just learn that it was cancelled.
class Progress {
 public:
  // The part of the whole call, which runs from 0 to 1, that the running stage stands for.
  struct Span {
    double begin = 0;
    double width = 1;
  };

  Progress(tsr_progress report, void* state);

  // Notes that this much of the running stage is done. Throws TSR_CANCELLED once the host has
  // asked.
  void reach(double fraction);

  // Makes part of the running stage the running stage, and returns what `leave` needs to undo that.
  Span enter(double from, double to);
  void leave(Span outer);

  static int64_t nanoseconds_now();

 private:
  bool on_calling_thread() const { return pthread_equal(pthread_self(), caller_) != 0; }

  tsr_progress report_;
  void* state_;
  pthread_t caller_ = pthread_self();
  int64_t next_report_;
  Span span_;
  double reported_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace tensor
