#pragma once

// What every long call owes a host that watches it.

#include <algorithm>
#include <functional>

#include "progress/watcher.h"
#include "support/counting_allocator.h"

namespace test {

using Call = std::function<tsr_error*(tsr_context*, tsr_tensor**)>;

// The estimate never falls, and follows the call's dominant loop: it neither stays near its start
// nor is at its end from the first.
inline void expect_steady(const std::vector<double>& fractions, const char* name) {
  cr_assert_geq(fractions.size(), 4, "%s made %zu reports", name, fractions.size());
  double before = 0;
  for (const double fraction : fractions) {
    cr_assert(fraction >= before && fraction <= 1, "%s went from %g to %g", name, before, fraction);
    before = fraction;
  }
  cr_expect_geq(before, 0.5, "%s ended at %g", name, before);
  cr_expect_lt(fractions[(fractions.size() - 1) / 4], 1, "%s was soon at its end", name);
}

inline void check(const char* name, const Call& call) {
  const Tensor expected = make(std::cref(call), nullptr);
  for (const int threads : {1, 3}) {
    CountingAllocator allocator;
    Watcher watcher(allocator.context({.threads = threads, .cache_mebibytes = TSR_NO_CACHE}));
    expect_same(make(std::cref(call), watcher), expected, name);
    // A first call may build what later ones reuse, and so report more often.
    watcher.never_cancel();
    expect_same(make(std::cref(call), watcher), expected, name);
    if (threads == 1) expect_steady(watcher.fractions, name);
    // Only the calling thread reports, so with workers the number of reports varies.
    const int64_t last = threads == 1 ? count(watcher.fractions) - 1 : 0;
    for (const int64_t report : {last / 2, last}) {
      watcher.cancel_at(report);
      refused(attempt(std::cref(call), watcher), TSR_CANCELLED, "cancelled");
      cr_expect_eq(count(watcher.fractions), report + 1, "%s reported after it was cancelled",
                   name);
    }
  }
}

// A C function whose first parameter is the context and whose last is `out`.
template <class Function, class... Arguments>
Call calling(Function function, const Arguments&... arguments) {
  return
      [=](tsr_context* context, tsr_tensor** out) { return function(context, arguments..., out); };
}

}  // namespace test
