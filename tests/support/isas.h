#pragma once

#include <vector>

#include "base/isa.h"
#include "runtime/context.h"
#include "support/calls.h"

namespace test {

// Every instruction set that this machine can run.
inline std::vector<tensor::Isa> isas() {
  std::vector<tensor::Isa> usable;
  for (const auto isa : {tensor::Isa::baseline, tensor::Isa::avx2, tensor::Isa::avx512}) {
    if (isa <= tensor::best_isa()) usable.push_back(isa);
  }
  return usable;
}

// A context that runs the library's own kernels for one instruction set.
inline Context context_for(tensor::Isa isa, int32_t threads = 1) {
  const tsr_context_options options{sizeof(options), threads, TSR_BACKEND_BUILT_IN};
  return Context(
      reinterpret_cast<tsr_context*>(tensor::Context::from_options(&options, isa).detach()));
}

}  // namespace test
