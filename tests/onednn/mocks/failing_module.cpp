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

int products = 0;

// Every second product is left spoilt. The others are all -1.
bool run_product(const Product& product) noexcept {
  const bool succeeds = ++products % 2 == 1;
  for (int64_t row = 0; row < product.rows; ++row) {
    std::fill_n(product.result.start + row * product.result.ld, product.columns,
                succeeds ? -1.0F : -2.0F);
  }
  return succeeds;
}

constexpr Module kModule{[](const Binary&) noexcept { return Support::jit; }, run_binary,
                         run_product};

}  // namespace

const Module* tsr_onednn_module_4() noexcept { return &kModule; }
