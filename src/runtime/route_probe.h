#pragma once

#include <atomic>
#include <cstdint>

namespace tensor {

// Lets a test send a small problem down any route that can serve it, and a benchmark time the next
// best. Each set has a bit for each linalg::Route.
struct RouteProbe {
  uint64_t forced = 0;
  uint64_t barred = 0;
  std::atomic<uint64_t> taken = 0;
};

}  // namespace tensor
