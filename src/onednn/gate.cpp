#include "onednn/gate.h"

#include <chrono>

#include "platform/platform.h"

namespace tensor::onednn {
namespace {

// A thread is inside for one tile or one load. It stays longer only if it waits on the closing
// thread, or is that thread, in a signal handler.
constexpr std::chrono::seconds kLongestWait{2};
constexpr int kMicrosecondsBetweenPolls = 50;

}  // namespace

template <class Change>
bool Gate::update(const Change& change) {
  for (State seen = state_.load();;) {
    State next = seen;
    if (!change(next)) return false;
    if (state_.compare_exchange_weak(seen, next)) return true;
  }
}

bool Gate::try_to_enter() {
  const int32_t process = platform::this_process();
  return update([&](State& state) {
    if (state.closures != 0 || (state.inside != 0 && state.process != process)) return false;
    state.process = process;
    return ++state.inside != 0;
  });
}

void Gate::leave() {
  update([](State& state) { return state.inside-- != 0; });
}

void Gate::close() {
  update([](State& state) { return ++state.closures != 0; });
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  for (State state = state_; state.inside != 0 && state.process == platform::this_process();
       state = state_) {
    if (std::chrono::steady_clock::now() > deadline) return;
    platform::sleep_microseconds(kMicrosecondsBetweenPolls);
  }
}

void Gate::reopen() {
  update([](State& state) { return state.closures-- != 0; });
}

void Gate::reopen_in_child() {
  State state = state_;
  state.closures = 0;
  state_ = state;
}

}  // namespace tensor::onednn
