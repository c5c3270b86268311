#pragma once

#include <pthread.h>

namespace tensor {

// While it lives, a pthread_cancel of this thread waits for the host's next cancellation point.
// Acting on it in one of our system calls would unwind into noexcept code and abort the process.
class CancellationHeld {
 public:
  CancellationHeld() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host_state_); }
  ~CancellationHeld() { pthread_setcancelstate(host_state_, nullptr); }
  CancellationHeld(const CancellationHeld&) = delete;
  CancellationHeld& operator=(const CancellationHeld&) = delete;

 private:
  int host_state_ = PTHREAD_CANCEL_ENABLE;
};

}  // namespace tensor
