#pragma once

#include <tensor.h>

#include <atomic>
#include <cstdint>

namespace tensor {

// Tells the host how far one call has got, and stops the call when the host asks. Only the thread
// that made the call reports; its workers just learn that it was cancelled.
class Progress {
 public:
  class Part;

  Progress(tsr_progress report, void* state);

  // Notes that this much of the running part is done, for the next report.
  void note(double fraction);

  // Reports if it is time to. Throws TSR_CANCELLED once the host has asked.
  void poll();

  static int64_t nanoseconds_now();

 private:
  // Of the whole call, which runs from 0 to 1.
  struct Span {
    double begin = 0;
    double width = 1;
  };

  bool on_calling_thread() const;
  Span enter(double from, double to);
  void leave(Span outer);

  tsr_progress report_;
  void* state_;
  uintptr_t caller_;
  int64_t next_report_;
  Span span_;
  double noted_ = 0;
  double reported_ = 0;
  std::atomic<bool> cancelled_ = false;
};

// While it lives, the running part is narrowed to a stretch of itself. `progress` may be null.
class Progress::Part {
 public:
  Part(Progress* progress, double from, double to) : progress_(progress) {
    if (progress_ != nullptr) outer_ = progress_->enter(from, to);
  }
  ~Part() {
    if (progress_ != nullptr) progress_->leave(outer_);
  }
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  void move_to(double from, double to) {
    if (progress_ == nullptr) return;
    progress_->leave(outer_);
    progress_->enter(from, to);
  }

 private:
  Progress* progress_;
  Span outer_;
};

}  // namespace tensor
