#include "runtime/context.h"
#include "support/calls.h"
#include "support/operations.h"
#include "support/system.h"

using namespace test;

namespace {

tsr_error* try_options(const void* options) {
  return attempt<tsr_context>(tsr_context_create, static_cast<const tsr_context_options*>(options));
}

tsr_error* try_options(tsr_context_options options) {
  options.struct_size = sizeof(options);
  return try_options(&options);
}

}  // namespace

Test(context, defaults_to_one_thread) {
  cr_assert_eq(tsr_context_threads(nullptr), 1);
  cr_assert_eq(tsr_context_threads(make<tsr_context>(tsr_context_create, nullptr)), 1);
  cr_assert_eq(tsr_context_threads(context_with({})), 1);
}

Test(context, options_from_an_older_header_are_read_no_further_than_their_size) {
  const std::vector<int32_t> oldest{8, 3};
  const auto* options = reinterpret_cast<const tsr_context_options*>(oldest.data());
  cr_assert_eq(tsr_context_threads(make<tsr_context>(tsr_context_create, options)), 3);
}

Test(context, options_from_a_newer_header_work_unless_they_are_set) {
  struct {
    tsr_context_options known;
    uint64_t unknown;
  } newer{{sizeof(newer), 2}, 0};
  cr_assert_eq(tsr_context_threads(make<tsr_context>(tsr_context_create, &newer.known)), 2);
  newer.unknown = 1;
  refused(try_options(&newer), TSR_INVALID_ARGUMENT, "does not know");
}

Test(context, bad_options_are_named) {
  const tsr_context_options unsized{};
  refused(try_options(&unsized), TSR_INVALID_ARGUMENT, "struct_size");
  refused(try_options({.threads = -2}), TSR_INVALID_ARGUMENT, "threads");
  refused(try_options({.threads = 100000}), TSR_INVALID_ARGUMENT, "threads");
  refused(try_options({.backend = 3}), TSR_INVALID_ARGUMENT, "backend");
  refused(try_options({.cache_mebibytes = -2}), TSR_INVALID_ARGUMENT, "cache");
  refused(try_options({.deallocate = [](void*, void*, size_t) {}}), TSR_INVALID_ARGUMENT,
          "together");
}

Test(context, all_cores_follows_the_affinity_mask) {
  stay_on_this_core();
  cr_assert_eq(tsr_context_threads(context_with({.threads = TSR_ALL_CORES})), 1);
}

Test(context, tensors_outlive_their_context) {
  const Tensor small = counting({3}, context_with({}));
  const Tensor large = counting({1 << 20}, context_with({.threads = 2}));
  cr_assert(values_of<float>(sliced(small, 1, 3)) == std::vector<float>({1, 2}));
  cr_assert(values_of<float>(sliced(large, 1, 3)) == std::vector<float>({1, 2}));
}

Test(context, a_report_gives_the_last_position_even_if_a_plain_checkpoint_makes_it) {
  double reported = -1;
  tensor::Progress progress(
      [](void* state, double fraction) {
        *static_cast<double*>(state) = fraction;
        return 0;
      },
      &reported);
  const tensor::Context watched(tensor::Context::default_context(), progress);
  watched.checkpoint(1, 4);
  const tensor::Unreported inner(watched);
  while (reported < 0) watched.checkpoint(1, 2);
  cr_expect_eq(reported, 0.25);
}
