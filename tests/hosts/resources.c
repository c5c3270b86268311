/* Hosts that bring their own scheduler, bound the library's memory, or watch its workers. */
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host.h"

TestSuite(resources, HOST_SUITE);

Test(resources, a_hosts_scheduler_and_allocator_serve_every_family) {
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, THREADED);
  const int threads = count_entries("/proc/self/task");
  Counts counts = {0};
  int loops = 0;
  tsr_context* context =
      context_with(tsr, counted_in(&counts, (tsr_context_options){.threads = 4,
                                                                  .parallel_for = run_backwards,
                                                                  .parallel_state = &loops}));
  Operands operands;
  operands_create(&operands, tsr, context, THREADED);
  Results results;
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    loops = 0;
    results.of[i] = run_family(&FAMILIES[i], &operands, context, NULL);
    cr_expect(loops > 0 || !(FAMILIES[i].traits & USES_WORKERS), "%s", FAMILIES[i].name);
  }
  expect_same(&results, &usual);
  cr_expect(count_entries("/proc/self/task") == threads);
  tsr->context_release(context);
  operands_release(&operands);
  cr_expect(counts.allocations > 0 && counts.live_bytes == 0);
}

Test(resources, trimming_gives_back_all_that_the_families_left) {
  const tsr_api* tsr = load();
  Counts counts = {0};
  tsr_context* context = context_with(tsr, counted_in(&counts, (tsr_context_options){0}));
  const long when_new = counts.live_bytes;
  Results results;
  run_all(tsr, context, THREADED, &results);
  cr_expect(counts.live_bytes > when_new);
  tsr->context_trim(context);
  cr_expect(counts.live_bytes == when_new);
  tsr->context_release(context);
}

static bool wants_huge_pages(const void* address) {
  FILE* maps = fopen("/proc/self/smaps", "r");
  char line[1024] = "";
  for (bool inside = false; fgets(line, sizeof(line), maps);) {
    char* rest = NULL;
    const uintptr_t start = strtoull(line, &rest, 16);
    if (*rest == '-') {
      inside = start <= (uintptr_t)address && (uintptr_t)address < strtoull(rest + 1, NULL, 16);
    }
    if (inside && strstr(line, "VmFlags:") == line) break;
  }
  fclose(maps);
  return strstr(line, " hg") != NULL;
}

Test(resources, only_large_blocks_ask_for_huge_pages) {
  if (access("/sys/kernel/mm/transparent_hugepage", F_OK) != 0) cr_skip_test("no huge pages here");
  const tsr_api* tsr = load();
  for (int64_t mebibytes = 1; mebibytes <= 2; ++mebibytes) {
    tsr_tensor* x = NULL;
    cr_assert(!tsr->empty(NULL, TSR_UINT8, 1, (int64_t[]){mebibytes << 20}, &x));
    cr_expect(wants_huge_pages(tsr->data(x)) == (mebibytes == 2));
    tsr->release(x);
  }
}

/* The limit doubles until the family fits in it. */
static void expect_limits_to_hold(const Family* family, const Operands* operands,
                                  const Outcome* usual) {
  /* The record that holds the limit is not counted towards it. */
  enum { FIRST_LIMIT = 2048, UNCOUNTED_BYTES = 2048 };
  for (long limit = FIRST_LIMIT;; limit *= 2) {
    Counts counts = {0};
    const tsr_context_options options = {.threads = 2, .memory_limit = limit};
    tsr_context* context = context_with(operands->tsr, counted_in(&counts, options));
    const Outcome outcome = run_family(family, operands, context, NULL);
    operands->tsr->context_release(context);
    cr_assert(counts.peak_bytes <= limit + UNCOUNTED_BYTES && counts.live_bytes == 0, "%s",
              family->name);
    if (is_same(&outcome, usual)) return;
    cr_assert(outcome.status == TSR_OUT_OF_MEMORY && strstr(outcome.message, "memory limit"),
              "%s within %ld bytes: %s", family->name, limit, outcome.message);
  }
}

Test(resources, a_memory_limit_gives_the_usual_result_or_an_error_and_is_never_passed) {
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, SMALL);
  Operands operands;
  operands_create(&operands, tsr, NULL, SMALL);
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    expect_limits_to_hold(&FAMILIES[i], &operands, &usual.of[i]);
  }
  operands_release(&operands);
}

Test(resources, calls_finish_alone_when_the_system_refuses_threads) {
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, THREADED);
  const int threads = count_entries("/proc/self/task");
  pthread_attr_t impossible;
  pthread_attr_init(&impossible);
  cr_assert(pthread_attr_setstacksize(&impossible, (size_t)1 << 60) == 0 &&
            pthread_setattr_default_np(&impossible) == 0);
  tsr_context* context = busiest_context(tsr);
  Results results;
  run_all(tsr, context, THREADED, &results);
  expect_same(&results, &usual);
  cr_expect(count_entries("/proc/self/task") == threads);
  tsr->context_release(context);
}

typedef struct Workers {
  int count;
  int asleep;
  int deaf;      /* to the signals that a host expects on its own threads */
  long switches; /* times that they went to sleep */
} Workers;

static unsigned long long field(const char* status, const char* name, int base) {
  return strtoull(strstr(status, name) + strlen(name), NULL, base);
}

static Workers look_at_workers(void) {
  const unsigned long long signals = 1 << (SIGINT - 1) | 1 << (SIGTERM - 1) | 1 << (SIGCHLD - 1);
  Workers workers = {0};
  glob_t files;
  cr_assert(glob("/proc/self/task/*/status", 0, NULL, &files) == 0);
  for (size_t i = 0; i < files.gl_pathc; ++i) {
    char status[8192] = "";
    FILE* file = fopen(files.gl_pathv[i], "r");
    cr_assert(fread(status, 1, sizeof(status) - 1, file) > 0);
    fclose(file);
    if (strstr(status, "Name:\tlibtensor\n") == NULL) continue;
    ++workers.count;
    workers.asleep += strstr(status, "State:\tS") != NULL;
    workers.deaf += (field(status, "SigBlk:", 16) & signals) == signals;
    workers.switches += (long)field(status, "\nvoluntary_ctxt_switches:", 10);
  }
  globfree(&files);
  return workers;
}

Test(resources, idle_workers_sleep_without_waking_and_take_no_signals) {
  const tsr_api* tsr = load();
  tsr_context* context = context_with(tsr, (tsr_context_options){.threads = 4});
  Operands operands;
  operands_create(&operands, tsr, context, THREADED);

  /* On a busy machine they may take a while to get as far as sleeping. */
  enum { TRIES = 50, MICROSECONDS_APART = 200000 };
  bool still = false;
  Workers now = look_at_workers();
  for (int i = 0; i < TRIES && !still; ++i) {
    const Workers earlier = now;
    usleep(MICROSECONDS_APART);
    now = look_at_workers();
    still = earlier.asleep == 3 && now.asleep == 3 && now.switches == earlier.switches;
  }
  cr_expect(still && now.count == 3 && now.deaf == 3);
  operands_release(&operands);
  tsr->context_release(context);
}
