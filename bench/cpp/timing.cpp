#include "timing.h"

#include <benchmark/benchmark.h>
#include <regex.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

// A shorter call first gets an untimed turn, because the last cache takes several passes to give up
// another contender's data. A longer one outgrows the cache or hardly notices it.
constexpr double kLongCallSeconds = 0.01;

// Longer than scripts/bench lets idle OpenMP workers spin, so that they take no core from the next.
constexpr useconds_t kSettlingMicroseconds = 1500;

// Google Benchmark's loop and clock, for one turn.
class Stopwatch : benchmark::BenchmarkReporter {
 public:
  double seconds_each(const Call& call, int64_t repeats) {
    const auto loop = [&](benchmark::State& state) {
      for ([[maybe_unused]] auto _ : state) call();
    };
    benchmark::ClearRegisteredBenchmarks();
    benchmark::RegisterBenchmark("turn", loop)->Iterations(repeats)->UseRealTime();
    benchmark::RunSpecifiedBenchmarks(this, "all");
    return seconds_ / static_cast<double>(repeats);
  }

 private:
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    seconds_ = runs[0].real_accumulated_time;
  }

  double seconds_ = 0;
};

}  // namespace

Options::Options(int count, char** arguments) {
  if (count != 4) throw std::invalid_argument("the arguments are THREADS ROUNDS PATTERN");
  threads = std::stoi(arguments[1]);
  rounds = std::stoi(arguments[2]);
  pattern = arguments[3];
}

bool Options::selects(const std::string& name) const {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::invalid_argument(pattern + " is not a regular expression");
  }
  const bool found = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

std::vector<double> best_seconds(const std::vector<Call>& calls, const Options& options,
                                 double turn_seconds) {
  Stopwatch stopwatch;
  std::vector<double> best;
  best.reserve(calls.size());
  for (const Call& call : calls) best.push_back(stopwatch.seconds_each(call, 1));

  // In a fixed order, one call would always follow the one that empties the cache most.
  std::vector<size_t> order(calls.size());
  std::iota(order.begin(), order.end(), 0);
  std::minstd_rand engine;
  for (int round = 0; round < options.rounds; ++round) {
    std::shuffle(order.begin(), order.end(), engine);
    for (const size_t i : order) {
      if (options.threads > 1) usleep(kSettlingMicroseconds);
      const auto repeats = static_cast<int64_t>(std::ceil(turn_seconds / best[i]));
      if (best[i] < kLongCallSeconds) {
        for (int64_t warming = 0; warming <= repeats; ++warming) calls[i]();
      }
      best[i] = std::min(best[i], stopwatch.seconds_each(calls[i], repeats));
    }
  }
  return best;
}

}  // namespace bench
