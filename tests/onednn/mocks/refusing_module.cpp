// A module that promises every tile and runs none.

#include "onednn/interface.h"

using namespace tensor::onednn;

const Module* tsr_onednn_module_4() noexcept {
  static constexpr Module kModule{
      [](const Binary&) noexcept { return Support::jit; },
      [](const Binary&, const void*, const void*, void*) noexcept { return false; },
      [](const Product&) noexcept { return false; }};
  return &kModule;
}
