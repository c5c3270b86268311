#include "onednn/loader.h"

#include <array>
#include <atomic>

#include "onednn/environment.h"
#include "onednn/gate.h"

namespace tensor::onednn {
namespace {

constinit Gate gate;
constinit std::atomic<bool> watching_forks = false;
constinit std::atomic<bool> unavailable = false;
constinit std::atomic<bool> multiplies = false;
constinit std::atomic<const Module*> loaded = nullptr;

// Threads that race may each add a set of handlers, which is harmless.
bool watch_forks() {
  if (!watching_forks && platform::on_fork([] { gate.close(); }, [] { gate.reopen(); },
                                           [] { gate.reopen_in_child(); })) {
    watching_forks = true;
  }
  return watching_forks;
}

void close_gate_at_exit() {
  platform::on_exit([](void*) { gate.close(); });
}

// The module is never closed, as neither oneDNN nor OpenMP can safely be unloaded. Threads that
// race each load it and get the same one; a lock here could deadlock with the loader's own.
const Module* load() {
  close_gate_at_exit();
  void* entry =
      environment_is_quiet() ? platform::find_in_module("tensor_onednn", kEntryPoint) : nullptr;
  const Module* module =
      entry != nullptr ? reinterpret_cast<decltype(&tsr_onednn_module_4)>(entry)() : nullptr;
  platform::clear_loader_error();  // ours, or that of oneDNN's search for a profiler
  close_gate_at_exit();            // again, to come before oneDNN's own handlers
  if (module != nullptr) {
    loaded = module;
  } else {
    unavailable = true;
  }
  return module;
}

}  // namespace

Visit::Visit() : entered_(!unavailable && watch_forks() && gate.try_to_enter()) {
  if (!entered_) return;
  module_ = loaded;
  if (module_ == nullptr) module_ = load();
}

// oneDNN's first product registers exit handlers for its kernels, and ours must come after them.
bool Visit::prepare_products() const {
  if (module_ == nullptr) return false;
  if (multiplies) return true;
  std::array<float, 4> operand{};
  std::array<float, 4> result{};
  const Matrix square{operand.data(), 2, false};
  if (!module_->run_product({square, square, {result.data(), 2, false}, 2, 2, 2, false})) {
    return false;
  }
  close_gate_at_exit();
  multiplies = true;
  return true;
}

Visit::~Visit() {
  if (entered_) gate.leave();
}

}  // namespace tensor::onednn
