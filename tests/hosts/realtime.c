/* What the library and the plugin ask of the C library behind the host's back. */
#include <math.h>
#include <pthread.h>

#include "plugin_host.h"
#include "spy.h"

TestSuite(realtime, HOST_SUITE);

Test(realtime, the_spy_sees_a_loaded_librarys_allocations_mappings_and_threads) {
  const tsr_api* tsr = load();
  tsr_context* context = busiest_context(tsr);
  take_sightings();
  Operands operands;
  operands_create(&operands, tsr, context, THREADED);
  operands_release(&operands);
  const Sightings seen = take_sightings();
  cr_expect(seen.allocations > 0 && seen.frees > 0 && seen.mappings > 0 && seen.locks > 0);
}

static int warm_calls;

static void expect_nothing_in_call(const char* function, bool starting) {
  const Sightings seen = take_sightings();
  if (starting) return;
  ++warm_calls;
  cr_expect(total_of(seen) == 0, "%s: %ld allocations, %ld frees, %ld mappings and %ld locks",
            function, seen.allocations, seen.frees, seen.mappings, seen.locks);
}

/* Releases the context. */
static void expect_quiet_warm_calls(const tsr_api* tsr, tsr_context* context, int64_t side,
                                    const Family* family) {
  Operands operands;
  operands_create(&operands, tsr, context, side);
  const Outcome outcome = run_family(family, &operands, context, expect_nothing_in_call);
  cr_expect(outcome.status == TSR_OK, "%s", outcome.message);
  operands_release(&operands);
  tsr->context_release(context);
}

static int32_t go_on(void* state, double fraction) {
  (void)state, (void)fraction;
  return 0;
}

Test(realtime, warmed_up_into_calls_neither_allocate_nor_lock) {
  const tsr_api* tsr = load();
  Counts counts = {0};
  const tsr_context_options plain = {.backend = TSR_BACKEND_BUILT_IN};
  /* A host's allocator shows every block, even those that the library would have cached. */
  const tsr_context_options counted = counted_in(&counts, plain);
  for (const Family* family = FAMILIES; family < FAMILIES + FAMILY_COUNT; ++family) {
    expect_quiet_warm_calls(tsr, context_with(tsr, plain), SMALL, family);
    expect_quiet_warm_calls(tsr, context_with(tsr, counted), THREADED, family);

    tsr_context* origin = context_with(tsr, counted);
    tsr_context* watched = NULL;
    cr_assert(!tsr->context_watch(origin, go_on, NULL, &watched));
    expect_quiet_warm_calls(tsr, watched, THREADED, family);
    tsr->context_release(origin);
  }
  cr_expect(warm_calls > 0);
}

/* The host's allocator calls malloc once a block, so any other call shows as a difference. */
Test(realtime, only_errors_and_exports_go_round_a_hosts_allocator) {
  const tsr_api* tsr = load();
  Counts counts = {0};
  int loops = 0;
  const tsr_context_options options = {.threads = 4,
                                       .backend = TSR_BACKEND_BUILT_IN,
                                       .parallel_for = run_backwards,
                                       .parallel_state = &loops};
  take_sightings();
  tsr_context* context = context_with(tsr, counted_in(&counts, options));
  Operands operands;
  operands_create(&operands, tsr, context, THREADED);
  cr_expect(take_sightings().allocations == counts.allocations);
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    counts.allocations = 0;
    take_sightings();
    const Outcome outcome = run_family(&FAMILIES[i], &operands, context, NULL);
    const Sightings seen = take_sightings();
    const long others = seen.allocations - counts.allocations + seen.mappings;
    cr_expect(outcome.status == TSR_OK && (others != 0) == !!(FAMILIES[i].traits & USES_MALLOC),
              "%s: %ld other allocations. %s", FAMILIES[i].name, others, outcome.message);
  }
}

static void* run_starved(void* operands) {
  static Results results;
  starve(true);
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    results.of[i] = run_family(&FAMILIES[i], operands, NULL, NULL);
  }
  starve(false);
  return &results;
}

Test(realtime, a_threads_first_error_needs_nothing_from_malloc) {
  cr_assert(count_mappings("libstdc++") == 0);
  Operands operands;
  operands_create(&operands, load(), NULL, SMALL);
  pthread_t thread;
  void* results = NULL;
  cr_assert(pthread_create(&thread, NULL, run_starved, &operands) == 0);
  pthread_join(thread, &results);
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    cr_expect(((Results*)results)->of[i].status == TSR_OUT_OF_MEMORY, "%s", FAMILIES[i].name);
  }
}

typedef struct Performance {
  Plugin* plugin;
  Sound sound;
  long allocations;
  Sightings seen;
} Performance;

/* Every block has another length and other controls, some of them out of range. */
static void* perform(void* argument) {
  static const float VALUES[] = {0.5F, 0, 3, -1, 700, 1e30F, NAN, INFINITY, 1e-40F, 19, 0.01F};
  enum { VALUE_COUNT = sizeof(VALUES) / sizeof(VALUES[0]) };
  Performance* show = argument;
  const long allocations = plugin_counts.allocations;
  take_sightings();
  for (uint32_t frames = 0; frames < 300; ++frames) {
    for (int i = 0; i < CONTROLS; ++i) {
      show->plugin->controls[i] = VALUES[(frames + frames / VALUE_COUNT * i) % VALUE_COUNT];
    }
    run_block(show->plugin, &show->sound, &show->sound, 0, frames == 0 ? FRAMES : frames);
  }
  show->seen = take_sightings();
  show->allocations = plugin_counts.allocations - allocations;
  return NULL;
}

static void expect_a_silent_audio_thread(bool counted) {
  static Performance show;
  show.plugin = start_plugin(counted);
  compose(&show.sound);
  pthread_t audio;
  cr_assert(pthread_create(&audio, NULL, perform, &show) == 0);
  pthread_join(audio, NULL);
  cr_expect(show.allocations == 0 && total_of(show.seen) == 0, "%ld allocations, %ld sightings",
            show.allocations, total_of(show.seen));
  stop_plugin(show.plugin);
  cr_expect((plugin_counts.allocations > 0) == counted && plugin_counts.live_bytes == 0);
}

Test(realtime, the_plugins_callback_neither_allocates_nor_locks_from_its_first_call) {
  expect_a_silent_audio_thread(false);
}

Test(realtime, the_plugins_callback_takes_nothing_from_a_counting_allocator) {
  expect_a_silent_audio_thread(true);
}
