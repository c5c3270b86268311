#pragma once

#include <atomic>
#include <cstdint>

namespace tensor::onednn {

// Keeps threads out of oneDNN and the dynamic loader while the process forks or exits: a child
// would find their locks held, and exit destroys their statics. Nobody waits to enter, because the
// caller may hold a lock that another of the host's fork handlers wants.
class Gate {
 public:
  bool try_to_enter();
  void leave();

  // Turns newcomers away until each close is matched by a reopen, and waits for those inside.
  void close();
  void reopen();

  // The other threads that had closed it do not exist in a forked child.
  void reopen_in_child();

 private:
  struct alignas(uint64_t) State {
    int32_t process;  // of those inside; if it is our parent, they will never leave
    uint16_t inside;
    uint16_t closures;
  };

  // Applies `change` atomically, unless it returns false.
  template <class Change>
  bool update(const Change& change);

  std::atomic<State> state_;
};

}  // namespace tensor::onednn
