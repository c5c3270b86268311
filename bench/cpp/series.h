// What the sweep measures: series of points that should cost about the same for each element.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "arrays.h"

namespace bench {

struct Point {
  std::string name;
  int64_t elements;
  // For the memory limit, which tells a cliff of ours from the edge of a cache.
  int64_t bytes_read;
  int64_t bytes_written;
  std::function<void(tsr_context*)> call;
};

struct Series {
  std::string name;
  std::function<std::vector<Point>()> prepare;
  // Whether each point is judged by the first, and not by its neighbours.
  bool judged_by_first = false;
};

std::vector<Series> all_series();

}  // namespace bench
