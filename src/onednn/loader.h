#pragma once

#include "onednn/interface.h"
#include "platform/platform.h"

namespace tensor::onednn {

// The use of libtensor_onednn.so, which is loaded at first need. A fork or exit waits for it to
// end, so it must be brief and never wait for another thread.
class Visit {
 public:
  Visit();
  ~Visit();
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  // False if there is no usable module, or while the process forks or exits.
  explicit operator bool() const { return module_ != nullptr; }
  const Module* operator->() const { return module_; }

  // Whether the module can multiply. Only those who ask pay for compiling its kernels.
  bool prepare_products() const;

 private:
  platform::CancellationHeld held_;  // oneDNN may read files or log
  bool entered_ = false;
  const Module* module_ = nullptr;
};

}  // namespace tensor::onednn
