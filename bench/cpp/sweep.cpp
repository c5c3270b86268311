// sweep THREADS ROUNDS PATTERN
// Prints the time for each element over sizes, row lengths, offsets and strides, and flags cliffs.
#include <algorithm>
#include <cstdio>

#include "ceilings.h"
#include "series.h"
#include "timing.h"

namespace bench {
namespace {

// There are hundreds of points, and all those of a series take turns.
constexpr double kTurnSeconds = 0.0003;

// Smaller steps come from loop tails and from noise.
constexpr double kCliff = 1.5;
constexpr double kLossFromThreads = 1.15;

struct Times {
  double ours;
  double limit;
  double one_thread;
};

class Sweep {
 public:
  Sweep(const Series& series, const Options& options)
      : series_(series), options_(options), points_(series.prepare()) {
    int64_t bytes = 0;
    for (const Point& point : points_) {
      bytes = std::max(bytes, point.bytes_read + point.bytes_written);
    }
    room_ = empty(TSR_UINT8, {bytes + 1});
  }

  // Returns the cliffs. One counts only if it is still there when measured again.
  std::vector<std::string> run() const {
    const std::vector<Times> times = measure(0, points_.size() - 1);
    std::vector<std::string> cliffs;
    std::printf("\n%-32s %12s %12s %9s\n", series_.name.c_str(), "ns a call", "ns each",
                "of limit");
    for (size_t i = 0; i < points_.size(); ++i) {
      std::string fault = fault_at(i, times);
      if (!fault.empty()) fault = fault_at(i, measured_again(i, times));
      const Point& point = points_[i];
      const double nanoseconds = times[i].ours * 1e9;
      const std::string share =
          point.bytes_written == 0 ? "" : percent(times[i].limit / times[i].ours);
      std::printf("  %-30s %12.0f %12.4f %9s  %s\n", point.name.c_str(), nanoseconds,
                  nanoseconds / static_cast<double>(point.elements), share.c_str(), fault.c_str());
      if (!fault.empty()) cliffs.push_back(series_.name + " " + point.name + ": " + fault);
    }
    std::fflush(stdout);
    return cliffs;
  }

 private:
  static std::string percent(double share) {
    return std::to_string(static_cast<int64_t>(100 * share)) + "%";
  }

  std::vector<Times> measure(size_t first, size_t last) const {
    const bool threaded = options_.threads > 1;
    std::vector<Call> calls;
    for (size_t i = first; i <= last; ++i) {
      const Point& point = points_[i];
      calls.emplace_back([&] { point.call(context_.get()); });
      calls.push_back(
          memory_limit(elements<char>(room_), point.bytes_read, point.bytes_written, 1));
      if (threaded) calls.emplace_back([&] { point.call(nullptr); });
    }
    const std::vector<double> best = best_seconds(calls, options_, kTurnSeconds);
    std::vector<Times> times;
    for (size_t i = 0; i < best.size(); i += threaded ? 3 : 2) {
      times.push_back({best[i], best[i + 1], best[threaded ? i + 2 : i]});
    }
    return times;
  }

  std::vector<Times> measured_again(size_t i, std::vector<Times> times) const {
    const size_t first = i == 0 ? 0 : judge_of(i);
    const std::vector<Times> again = measure(first, std::min(i + 1, points_.size() - 1));
    std::ranges::copy(again, times.begin() + static_cast<int64_t>(first));
    return times;
  }

  size_t judge_of(size_t i) const { return series_.judged_by_first ? 0 : i - 1; }

  std::string fault_at(size_t i, const std::vector<Times>& times) const {
    if (const double loss = times[i].ours / times[i].one_thread; loss > kLossFromThreads) {
      return "CLIFF: " + percent(loss) + " of the time on one thread";
    }
    if (i > 0) {
      const size_t judge = judge_of(i);
      const double growth =
          static_cast<double>(points_[i].elements) / static_cast<double>(points_[judge].elements);
      const double step = times[i].ours / times[judge].ours;
      // Leaving a cache slows the limit too, and only as much as we wait for memory.
      const double from_memory = (times[i].limit - times[judge].limit * growth) / times[judge].ours;
      if (step > kCliff * (growth + std::max(from_memory, 0.0))) {
        return "CLIFF: " + percent(step / growth) + " of the cost at " + points_[judge].name;
      }
    }
    // A faster method that starts too late, or a length that a kernel has no good way to do.
    if (!series_.judged_by_first && i + 1 < points_.size()) {
      if (const double step = times[i].ours / times[i + 1].ours; step > kCliff) {
        return "CLIFF: " + percent(step) + " of the time at " + points_[i + 1].name;
      }
    }
    return {};
  }

  const Series& series_;
  const Options& options_;
  Owned<tsr_context> context_ = context_with(options_.threads);
  std::vector<Point> points_;
  Array room_;
};

void sweep(const Options& options) {
  std::vector<Series> chosen = all_series();
  std::erase_if(chosen, [&](const Series& series) { return !options.selects(series.name); });
  if (chosen.empty()) throw std::invalid_argument("no series matches " + options.pattern);

  std::vector<std::string> cliffs;
  for (const Series& series : chosen) {
    for (std::string& cliff : Sweep(series, options).run()) cliffs.push_back(std::move(cliff));
  }
  std::printf("\nCliffs: %zu\n", cliffs.size());
  for (const std::string& cliff : cliffs) std::printf("  %s\n", cliff.c_str());
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) try {
  bench::sweep(bench::Options(count, arguments));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
