// Every example, with each of its requests for memory or for the disk refused in turn.

#include "call.h"
#include "injection.h"
#include "isolation.h"

using namespace test;

namespace {

// For all the runs of one example, under the sanitizers.
constexpr int kSeconds = 30;

// With musl, blocks that earlier calls freed would spare some requests.
void start_afresh(const Fault& fault) {
  tsr_context_trim(nullptr);
  start(fault);
}

struct Trial {
  Cases& cases;
  const Folder& folder;
  tsr_context_options options;

  // Returns the number of requests, none if the example is refused even without a fault.
  int64_t count_requests(const Example& example, Resource resource, uint64_t& results) const {
    Call call(example, context_with(options), folder);
    start_afresh({resource});
    call.run();
    const int64_t requests = stop();
    if (call.status() != TSR_OK) return 0;
    results = call.digest_of_results();
    return requests;
  }

  // A call may do without what it was refused, or else must leave all as it was.
  void survive(const Example& example, const Fault& fault, uint64_t results) const {
    const Context context = context_with(options);
    Call call(example, context, folder);
    const uint64_t arguments = call.digest_of_arguments();
    start_afresh(fault);
    call.run();
    cases.expect(stop() > fault.first, "the request was never made");
    if (call.status() != TSR_OK) {
      const bool is_disk = fault.resource == Resource::disk;
      cases.expect(call.status() == (is_disk ? TSR_IO_FAILED : TSR_OUT_OF_MEMORY),
                   "the status is wrong:", call.message());
      cases.expect(!is_disk || call.message().ends_with("No space left on device") ||
                       call.message().ends_with("Input/output error") ||
                       call.message().ends_with("I/O error"),
                   "the message lacks the cause:", call.message());
      cases.expect(call.has_cleared_its_outs(), "an out-parameter is not NULL");
      cases.expect(call.digest_of_arguments() == arguments, "an argument or a file changed");
      call.run();
    }
    cases.expect(call.status() == TSR_OK && call.digest_of_results() == results,
                 "it, or the next call, gave other results", call.message());
  }

  int64_t refuse_each(const Example& example, Resource resource, bool lasts) const {
    if (!cases.enter(example.text())) return 0;
    uint64_t results = 0;
    const int64_t requests = count_requests(example, resource, results);
    for (int64_t first = 0; first < requests; ++first) {
      cases.relabel(example.text() + ", refusing request " + std::to_string(first));
      const int64_t held = resources_held();
      survive(example, {resource, first, lasts}, results);
      cases.expect(resources_held() == held, "it leaked");
    }
    return requests;
  }
};

void refuse_each(const std::vector<Example>& all, const tsr_context_options& options,
                 Resource resource, bool lasts) {
  const Folder folder;
  Cases::run(kSeconds, [&](Cases& cases) {
    int64_t refusals = 0;
    for (const Example& example : all) {
      refusals += Trial{cases, folder, options}.refuse_each(example, resource, lasts);
    }
    cases.expect(refusals >= std::ssize(all) / 2, "the library's requests went unseen");
  });
}

// Over an old file, and where there is none.
std::vector<Example> saves(const Lengths& lengths) {
  std::vector<Example> all;
  for (Example example : only(variants(lengths), {"save_"})) {
    all.push_back(example);
    example.find("path")->word = "new";
    if (lengths == kSmall) all.push_back(example);
  }
  return all;
}

}  // namespace

Test(shortages, small_calls_survive_each_refusal_by_the_hosts_allocator) {
  refuse_each(variants(kSmall), host_options(1), Resource::host_memory, false);
}

Test(shortages, large_calls_survive_each_refusal_by_the_hosts_allocator) {
  refuse_each(variants(kLarge), host_options(4), Resource::host_memory, false);
}

Test(shortages, calls_survive_the_system_running_out_of_memory_for_a_moment_or_for_good) {
  const tsr_context_options options{.threads = 3, .backend = TSR_BACKEND_BUILT_IN};
  for (const bool lasts : {false, true}) {
    refuse_each(variants(kSmall), options, Resource::system_memory, lasts);
    refuse_each(only(variants(kLarge), {"zeros", "unary", "fill_normal"}), options,
                Resource::system_memory, lasts);
  }
}

Test(shortages, a_call_that_succeeds_takes_no_memory_behind_the_hosts_allocator) {
  const Folder folder;
  Cases::run(kSeconds, [&](Cases& cases) {
    for (Example& example : variants(kSmall)) {
      if (kPathsAreConverted && example.find("path") != nullptr) continue;
      // An export has no context to ask.
      if (example.function->name.starts_with("to_dlpack") || !cases.enter(example.text())) continue;
      const Trial trial{cases, folder, host_options(4)};
      uint64_t results = 0;
      cases.expect(trial.count_requests(example, Resource::system_memory, results) == 0,
                   "it called malloc");
    }
  });
}

Test(shortages, a_save_survives_a_disk_that_is_full_at_any_step) {
  for (const bool lasts : {false, true}) {
    refuse_each(saves(kSmall), host_options(1), Resource::disk, lasts);
  }
  refuse_each(saves(kLarge), host_options(4), Resource::disk, true);
}

Test(shortages, a_load_survives_a_disk_that_fails_at_any_step) {
  refuse_each(only(variants(kSmall), {"load_", "npz_"}), host_options(1), Resource::disk, false);
}
