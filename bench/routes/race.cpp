#include "race.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

namespace bench {
namespace {

constexpr size_t kRoutes = static_cast<size_t>(Route::kCount);

// Turns are short and interleaved, and the quickest counts, so that other load matters little.
constexpr int kTurns = 15;
constexpr double kSecondsPerTurn = 1e-3;
// A rival this much slower than the best, at its first turns, is not worth waiting for.
constexpr double kHopeless = 3;

std::string_view wanted;

std::vector<void (*)()>& lists() {
  static std::vector<void (*)()> all;
  return all;
}

// Unlike the time of day, this stands still while another program has the core.
double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

template <Route>
std::string name_of() {
  const std::string function = __PRETTY_FUNCTION__;
  const size_t begin = function.rfind("Route::") + std::string_view("Route::").size();
  return function.substr(begin, function.find_first_of(";]", begin) - begin);
}

std::string names_of(uint64_t routes) {
  static const auto kNames = []<size_t... Index>(std::index_sequence<Index...>) {
    return std::array<std::string, kRoutes>{name_of<static_cast<Route>(Index)>()...};
  }
  (std::make_index_sequence<kRoutes>());
  std::string names;
  for (size_t route = 0; route < kRoutes; ++route) {
    if ((routes >> route & 1) != 0) names += (names.empty() ? "" : "+") + kNames[route];
  }
  return names;
}

struct Contender {
  // Makes `repeats` calls, and notes the routes that they took.
  void take_turn(tsr_context* context, const Call& call, int64_t repeats = 1) {
    tensor::RouteProbe probe{.forced = forced, .barred = barred};
    reinterpret_cast<tensor::Context*>(context)->set_route_probe(&probe);
    const double start = thread_seconds();
    for (int64_t i = 0; i < repeats; ++i) call(context);
    const double elapsed = thread_seconds() - start;
    reinterpret_cast<tensor::Context*>(context)->set_route_probe(nullptr);
    seconds = std::min(seconds, elapsed / static_cast<double>(repeats));
    taken = probe.taken;
  }

  uint64_t forced = 0;
  uint64_t barred = 0;
  uint64_t taken = 0;
  double seconds = std::numeric_limits<double>::infinity();
};

// Each distinct way to do without `route`: the thresholds' own choice, and every other route that
// can serve, with or without what they chose.
std::vector<Contender> rivals_of(Route route, tsr_context* context, const Call& call) {
  std::vector<Contender> rivals;
  const auto consider = [&](Contender rival) {
    rival.take_turn(context, call);
    if ((rival.taken & bit_of(route)) == 0 &&
        std::ranges::count(rivals, rival.taken, &Contender::taken) == 0) {
      rivals.push_back(rival);
    }
    return rival.taken;
  };
  const uint64_t chosen = consider({.barred = bit_of(route)});
  for (size_t other = 0; other < kRoutes; ++other) {
    const uint64_t bit = uint64_t{1} << other;
    if ((bit & (chosen | bit_of(route))) != 0) continue;
    if ((consider({.forced = bit, .barred = bit_of(route) | chosen}) & bit) == 0) continue;
    consider({.forced = bit, .barred = bit_of(route)});
  }
  return rivals;
}

}  // namespace

Rows::Rows(void (*list)()) noexcept { lists().push_back(list); }

void race(Route route, const std::string& problem, const std::function<Call()>& prepare) {
  const std::string name = names_of(bit_of(route));
  if ((name + " " + problem).find(wanted) == std::string::npos) return;
  const Call call = prepare();
  const tsr_context_options options{sizeof(options), 1, TSR_BACKEND_BUILT_IN};
  const auto context = make<tsr_context>(tsr_context_create, &options);

  Contender own;
  own.take_turn(context.get(), call);
  const bool is_chosen = (own.taken & bit_of(route)) != 0;
  if (!is_chosen) own = {.forced = bit_of(route), .barred = ~bit_of(route)};
  own.take_turn(context.get(), call);
  std::vector<Contender> rivals = rivals_of(route, context.get(), call);
  if ((own.taken & bit_of(route)) == 0 || rivals.empty()) {
    std::printf("%-26s %-44s %s\n", name.c_str(), problem.c_str(),
                rivals.empty() ? "has no rival" : "cannot serve");
    return;
  }

  const auto repeats = static_cast<int64_t>(kSecondsPerTurn / own.seconds) + 1;
  const auto best = [&] { return std::ranges::min(rivals, {}, &Contender::seconds); };
  for (int turn = 0; turn < kTurns; ++turn) {
    own.take_turn(context.get(), call, repeats);
    for (Contender& rival : rivals) {
      if (turn < 2 || rival.seconds < kHopeless * best().seconds)
        rival.take_turn(context.get(), call, repeats);
    }
  }
  std::printf("%-26s %-44s %10.2f us %6.2fx %s%s\n", name.c_str(), problem.c_str(),
              own.seconds * 1e6, best().seconds / own.seconds,
              names_of(best().taken & ~own.taken).c_str(), is_chosen ? "" : " (had to be forced)");
}

}  // namespace bench

int main(int count, char** arguments) {
  if (count > 1) bench::wanted = arguments[1];
  for (const auto list : bench::lists()) list();
}
