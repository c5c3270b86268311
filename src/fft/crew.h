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

  // Calls body(), as the part of the running stage from `from` to `to`.
  template <class Body>
  void in_stage(double from, double to, const Body& body) const {
    const Stage stage(context, from, to);
    body();
  }

  // Calls body(Range items, std::byte* scratch).
  template <class Body>
  void for_each(int64_t count, const Body& body) const {
    context.parallel_for({count, workers},
                         [&](Range items, int worker) { body(items, scratch + worker * share); });
  }

  // The same for a light pass, which adds nothing to the progress that is reported.
  template <class Body>
  void pass_over(int64_t count, const Body& body) const {
    in_stage(0, 0, [&] { for_each(count, body); });
  }
};

}  // namespace tensor::fft
