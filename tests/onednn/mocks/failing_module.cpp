// A module that fails every second tile. It takes tiles of one row, and marks its sums with 0.5.

#include <algorithm>

#include "onednn/interface.h"

using namespace tensor::onednn;

namespace {

int tiles = 0;

bool run_binary(const Binary& binary, const void* a, const void* b, void* result) noexcept {
  if (++tiles % 2 == 0) return false;
  const auto* first = static_cast<const float*>(a);
  std::transform(first, first + binary.columns, static_cast<float*>(result),
                 [&](float value) { return value + *static_cast<const float*>(b) + 0.5F; });
  return true;
}

constexpr Module kModule{[](const Binary&) noexcept { return Support::jit; }, run_binary};

}  // namespace

const Module* tsr_onednn_module_1() noexcept { return &kModule; }
