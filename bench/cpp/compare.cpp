// compare peers|threads THREADS ROUNDS PATTERN
// Times libtensor beside its peers, or on THREADS threads beside one. Every answer is checked
// first. The output is what bench/report/results.py reads.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "ceilings.h"
#include "peers.h"

namespace bench {
namespace {

// Long enough to dwarf the clock's cost, and short enough to fit between interruptions.
constexpr double kTurnSeconds = 0.002;

using Values = std::vector<double>;

// Spoils the result first, so that a contender cannot pass on the last one's answer.
Values answer_of(const Peer& peer, const Array& result) {
  constexpr int kBitsOfNan = 0xff;
  std::memset(elements<void>(result), kBitsOfNan, bytes_of(result));
  (peer.deliver ? peer.deliver : peer.call)();
  const tsr_dtype dtype = dtype_of(result);
  const int64_t parts = dtype == TSR_COMPLEX64 || dtype == TSR_COMPLEX128 ? 2 : 1;
  if (dtype == TSR_FLOAT64 || dtype == TSR_COMPLEX128) {
    return {elements<double>(result), elements<double>(result) + parts * size_of(result)};
  }
  return {elements<float>(result), elements<float>(result) + parts * size_of(result)};
}

bool agree(const Values& ours, const Values& theirs, tsr_dtype dtype) {
  // Relative to the largest value. Plain running sums of 10^5 terms need this much.
  const double tolerance = dtype == TSR_FLOAT64 || dtype == TSR_COMPLEX128 ? 1e-11 : 1e-4;
  double largest = 0;
  for (const double value : ours) largest = std::max(largest, std::abs(value));
  return std::isfinite(largest) && std::ranges::equal(ours, theirs, [&](double a, double b) {
           return std::abs(a - b) <= tolerance * largest;
         });
}

bool look_normal(const Values& values) {
  constexpr double kStandardErrors = 5;
  const auto count = static_cast<double>(values.size());
  const auto has_moment = [&](int power, double expected, double variance) {
    double total = 0;
    for (const double x : values) total += power == 1 ? x : power == 2 ? x * x : x * x * x * x;
    return std::abs(total / count - expected) <= kStandardErrors * std::sqrt(variance / count);
  };
  return has_moment(1, 0, 1) && has_moment(2, 1, 2) && has_moment(4, 3, 96);
}

void require_agreement(const Race& race, const std::vector<Peer>& field) {
  const Values first = answer_of(field[0], race.result);
  for (const Peer& peer : field) {
    const Values answer = answer_of(peer, race.result);
    if (race.draws_normals && !look_normal(answer)) {
      throw std::runtime_error(peer.name + "'s values are not standard normal");
    }
    if (!race.draws_normals && !agree(first, answer, dtype_of(race.result))) {
      throw std::runtime_error(peer.name + "'s answer is not finite, or is not libtensor's");
    }
  }
}

Peer on_context(std::string name, const Ours& ours, tsr_context* context) {
  return {std::move(name), [&ours, context] { ours.call(context); },
          [&ours, context] { (ours.deliver ? ours.deliver : ours.call)(context); }};
}

void add_limit(std::vector<Peer>& field, const Race& race, int threads) {
  const Limit& limit = race.limit;
  if (limit.one_allocation) {
    field.push_back({"limit: malloc", allocation_limit()});
  } else if (limit.multiply_adds > 0) {
    field.push_back(
        {"limit: FMA", arithmetic_limit(dtype_of(race.result), limit.multiply_adds, threads)});
  } else if (limit.bytes_read > 0) {
    const Array room = empty(TSR_UINT8, {limit.bytes_read + limit.bytes_written});
    const Call move =
        memory_limit(elements<char>(room), limit.bytes_read, limit.bytes_written, threads);
    field.push_back({"limit: memory", [room, move] { move(); }});
  }
}

void time_and_print(const Row& row, const std::vector<Peer>& field, const Options& options) {
  std::vector<Call> calls;
  for (const Peer& peer : field) {
    if (peer.restore) calls.push_back(peer.restore);
    calls.push_back(!peer.restore ? peer.call : [&peer] {
      peer.restore();
      peer.call();
    });
  }
  const std::vector<double> times = best_seconds(calls, options, kTurnSeconds);
  auto next = times.begin();
  for (const Peer& peer : field) {
    const double restoring = peer.restore ? *next++ : 0;
    const double whole = *next++;
    // Copying an operand never costs more than working on it, whatever a noisy round says.
    const double seconds = whole - std::min(restoring, whole / 2);
    std::printf("time\t%s\t%s\t%s\t%.4g\n", row.work.c_str(), row.name.c_str(), peer.name.c_str(),
                seconds);
  }
}

void print_versions() {
  for (const auto& [name, version] : {std::pair{"libtorch", libtorch::version()},
                                      {"Eigen", eigen::version()},
                                      {"OpenBLAS", lapack::version()},
                                      {"oneDNN", onednn::version()},
                                      {"FFTW", fftw::version()},
                                      {"Boost", generators::boost_version()}}) {
    std::printf("version\t%s\t%s\n", name, version.c_str());
  }
}

void compare(bool with_peers, const Options& options) {
  libtorch::start(options.threads);
  lapack::start(options.threads);
  fftw::start(options.threads);
  const auto context = context_with(options.threads), alone = context_with(1);
  std::printf("version\tlibtensor\t%s (%s)\n", tsr_version(), tsr_instruction_set());
  if (with_peers) print_versions();

  Rows rows;
  add_array_rows(rows);
  add_call_rows(rows);
  add_fft_rows(rows);
  add_program_rows(rows);
  add_dense_rows(rows);
  add_solver_rows(rows);
  for (const Row& row : rows) {
    const std::string title = row.work + ": " + row.name;
    if (!options.selects(title)) continue;
    try {
      const Race race = row.prepare();
      std::vector field{on_context("libtensor", race.ours, context.get())};
      if (with_peers) {
        field.insert(field.end(), race.peers.begin(), race.peers.end());
      } else {
        field.push_back(on_context("one thread", race.ours, alone.get()));
      }
      require_agreement(race, field);
      if (with_peers) add_limit(field, race, options.threads);
      time_and_print(row, field, options);
    } catch (const std::exception& error) {
      throw std::runtime_error(title + ": " + error.what());
    }
  }
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) try {
  const bench::Options options(count - 1, arguments + 1);
  bench::compare(std::string_view(arguments[1]) == "peers", options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
