#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "runtime/context.h"
#include "support/calls.h"

namespace test {

inline tensor::Context& inside(tsr_context* context) {
  return *reinterpret_cast<tensor::Context*>(context);
}

// Whether a parallel loop visits each item once, and names only workers that it was given.
inline bool covers_every_item(tsr_context* context, int64_t items) {
  const tensor::Split split{items, tsr_context_threads(context)};
  std::vector<int> visits(items);
  inside(context).parallel_for(split, [&](tensor::Range range, int worker) {
    for (int64_t i = range.begin; i < range.end; ++i) visits[i] += worker < split.workers ? 1 : 2;
  });
  return std::count(visits.begin(), visits.end(), 1) == items;
}

// Runs `body` on every worker, by making each wait for the others.
template <class Body>
void on_every_worker(tsr_context* context, const Body& body) {
  const int threads = tsr_context_threads(context);
  std::atomic<int> arrived = 0;
  inside(context).parallel_for({threads, threads}, [&](tensor::Range, int) {
    for (++arrived; arrived < threads;) std::this_thread::yield();
    body();
  });
}

}  // namespace test
