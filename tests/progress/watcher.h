#pragma once

#include <cstdint>
#include <thread>
#include <vector>

#include "support/calls.h"

namespace test {

// A watching context that records its reports. In this program the clock gains the time between
// reports whenever it is read, so every checkpoint reports, however fast the machine is.
class Watcher {
 public:
  explicit Watcher(tsr_context* origin = nullptr)
      : context_(make<tsr_context>(tsr_context_watch, origin, &report, static_cast<void*>(this))) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  operator tsr_context*() const { return context_; }

  // Forgets earlier reports. The next call is cancelled at this report, counted from 0.
  void cancel_at(int64_t report) {
    fractions.clear();
    cancel_at_ = report;
  }
  void never_cancel() { cancel_at(-1); }

  std::vector<double> fractions;

 private:
  static int32_t report(void* state, double fraction) {
    auto& self = *static_cast<Watcher*>(state);
    cr_assert(std::this_thread::get_id() == self.owner_, "a report came on another thread");
    self.fractions.push_back(fraction);
    return count(self.fractions) - 1 == self.cancel_at_ ? 1 : 0;
  }

  std::thread::id owner_ = std::this_thread::get_id();
  int64_t cancel_at_ = -1;
  Context context_;
};

}  // namespace test
