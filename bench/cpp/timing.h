#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

using Call = std::function<void()>;

// What scripts/bench passes to each of its programs.
struct Options {
  // Takes THREADS ROUNDS PATTERN.
  Options(int count, char** arguments);

  bool selects(const std::string& name) const;

  int threads;
  int rounds;
  std::string pattern;
};

// The calls take turns, each for about `turn_seconds` a round, so that a busy spell hits all alike.
// Noise only ever adds time, so the result is each one's best time for one call.
std::vector<double> best_seconds(const std::vector<Call>& calls, const Options& options,
                                 double turn_seconds);

}  // namespace bench
