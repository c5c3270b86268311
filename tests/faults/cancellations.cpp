// Every example in a watched context, left to finish and then cancelled at its reports.

#include "call.h"
#include "injection.h"
#include "isolation.h"

using namespace test;

namespace {

// For all the runs of one example, under the sanitizers.
constexpr int kSeconds = 30;

// A call with more reports is cancelled at this many, spread from its first to its last.
constexpr int64_t kMostCancellations = 6;

struct Reports {
  static int32_t take(void* state, double fraction) {
    auto& self = *static_cast<Reports*>(state);
    self.never_fell &= fraction >= self.last && fraction <= 1;
    self.last = fraction;
    return self.count++ == self.cancel_at ? 1 : 0;
  }

  int64_t cancel_at = -1;
  int64_t count = 0;
  double last = 0;
  bool never_fell = true;
};

struct Trial {
  Cases& cases;
  const Folder& folder;
  const Example& example;
  tsr_context_options options;

  std::pair<tsr_status, uint64_t> outcome(Reports* reports) const {
    Call call(example, context_with(options), folder);
    if (reports != nullptr) call.watch(Reports::take, reports);
    call.run();
    return {call.status(), call.digest_of_results()};
  }

  void cancel_at(int64_t report) const {
    Reports reports{report};
    Call call(example, context_with(options), folder);
    const uint64_t inputs = call.digest_of_inputs();
    call.watch(Reports::take, &reports);
    call.run();
    cases.expect(call.status() == TSR_CANCELLED, "it was not cancelled", call.message());
    cases.expect(reports.count == report + 1, "it reported again");
    cases.expect(call.has_cleared_its_outs(), "an out-parameter is not NULL");
    cases.expect(call.digest_of_inputs() == inputs, "an input or a file changed");
  }

  // Returns the number of cancellations.
  int64_t run() const {
    if (!cases.enter(example.text())) return 0;
    Reports reports;
    const auto unwatched = outcome(nullptr);
    cases.expect(outcome(&reports) == unwatched, "watching changed its results");
    cases.expect(reports.never_fell, "its progress fell, or passed 1");

    const int64_t count = std::min(reports.count, kMostCancellations);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t report = i == 0 ? 0 : i * (reports.count - 1) / (count - 1);
      cases.relabel(example.text() + ", cancelled at report " + std::to_string(report));
      const int64_t held = resources_held();
      cancel_at(report);
      cases.expect(resources_held() == held, "it leaked");
    }
    return count;
  }
};

void cancel_each(const Lengths& lengths, int32_t threads) {
  const Folder folder;
  const std::vector<Example> all = variants(lengths);
  Cases::run(kSeconds, [&](Cases& cases) {
    int64_t cancellations = 0;
    for (const Example& example : all) {
      cancellations += Trial{cases, folder, example, host_options(threads)}.run();
    }
    cases.expect(cancellations >= std::ssize(all) / 4, "the library's reports went unseen");
  });
}

}  // namespace

Test(cancellations, small_calls_give_the_same_bits_when_watched_and_stop_cleanly) {
  cancel_each(kSmall, 1);
}

Test(cancellations, large_calls_give_the_same_bits_when_watched_and_stop_cleanly) {
  cancel_each(kLarge, 1);
}

Test(cancellations, shared_calls_give_the_same_bits_when_watched_and_stop_cleanly) {
  cancel_each(kLarge, 4);
}
