// sweep TABLE THREADS ROUNDS PATTERN
// Times many sizes, row lengths, offsets and strides, and finds cliffs. It prints what
// bench/report/results.py reads, and writes the time for each element to the file TABLE.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iomanip>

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

  // A cliff counts only if it is still there when measured again.
  void run(std::ostream& table) const {
    const std::vector<Times> times = measure(0, points_.size() - 1);
    const char* series = series_.name.c_str();
    table << '\n' << series << '\n';
    write_line(table, "", "ns a call", "ns each", "of limit", "");
    for (size_t i = 0; i < points_.size(); ++i) {
      std::string fault = fault_at(i, times);
      if (!fault.empty()) fault = fault_at(i, measured_again(i, times));
      const Point& point = points_[i];
      const double nanoseconds = times[i].ours * 1e9;
      write_line(table, point.name, std::llround(nanoseconds),
                 nanoseconds / static_cast<double>(point.elements),
                 point.bytes_written == 0 ? "" : percent(times[i].limit / times[i].ours), fault);
      std::printf("time\t%s\t%s\tlibtensor\t%.4g\n", series, point.name.c_str(), times[i].ours);
      if (fault.empty()) continue;
      std::printf("cliff\t%s\t%s\t%s\n", series, point.name.c_str(), fault.c_str());
    }
  }

 private:
  static void write_line(std::ostream& table, const auto& name, const auto& whole, const auto& each,
                         const auto& share, const auto& fault) {
    table << std::setw(20) << name << std::setw(12) << whole << std::setw(12) << each
          << std::setw(10) << share << "  " << fault << '\n';
  }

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
      return percent(loss) + " of the time on one thread";
    }
    if (i > 0) {
      const size_t judge = judge_of(i);
      const double growth =
          static_cast<double>(points_[i].elements) / static_cast<double>(points_[judge].elements);
      const double step = times[i].ours / times[judge].ours;
      // Leaving a cache slows the limit too, and only as much as we wait for memory.
      const double from_memory = (times[i].limit - times[judge].limit * growth) / times[judge].ours;
      if (step > kCliff * (growth + std::max(from_memory, 0.0))) {
        return percent(step / growth) + " of the time for each element at " + points_[judge].name;
      }
    }
    // A faster method that starts too late, or a length that a kernel has no good way to do.
    if (!series_.judged_by_first && i + 1 < points_.size()) {
      if (const double step = times[i].ours / times[i + 1].ours; step > kCliff) {
        return percent(step) + " of the time at " + points_[i + 1].name;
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

void sweep(const std::string& path, const Options& options) {
  std::ofstream table(path);
  table << std::fixed << std::setprecision(4);
  for (const Series& series : all_series()) {
    if (options.selects(series.name)) Sweep(series, options).run(table);
  }
  if (!table.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) try {
  const bench::Options options(count - 1, arguments + 1);
  bench::sweep(arguments[1], options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
