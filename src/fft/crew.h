#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/context.h"

namespace tensor::fft {

// The workers on one long signal, each with a share of scratch. A crew of one stays on the calling
// thread, so it may itself run in a worker.
struct Crew {
  Context& context;
  int workers;
  std::byte* scratch;
  int64_t share;

  // Calls body(Range items, std::byte* scratch).
  template <class Body>
  void for_each(int64_t count, const Body& body) const {
    context.parallel_for({count, workers},
                         [&](Range items, int worker) { body(items, scratch + worker * share); });
  }
};

}  // namespace tensor::fft
