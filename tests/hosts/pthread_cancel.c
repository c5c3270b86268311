/* A host that cancels a thread while it is inside the library, or inside the host's own callbacks.
 * Unwinding from there would end the process. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "host.h"

TestSuite(pthread_cancel, HOST_SUITE);

typedef struct Job {
  const tsr_api* tsr;
  tsr_context* context;
  tsr_tensor* wrapped;
  Results results;
} Job;

static void free_at_a_cancellation_point(void* block) {
  pthread_testcancel();
  free(block);
}

static void* work_while_cancelled(void* argument) {
  Job* job = argument;
  pthread_cancel(pthread_self());
  run_all(job->tsr, job->context, THREADED, &job->results);
  job->tsr->context_release(job->context);
  job->tsr->release(job->wrapped);
  job->context = NULL;
  pthread_testcancel();
  return NULL;
}

/* Releases the context. */
static void expect_cancellation_to_wait(const tsr_api* tsr, tsr_context* context) {
  const Results usual = usual_results(tsr, THREADED);
  Job job = {tsr, context};
  void* byte = malloc(1);
  cr_assert(!tsr->wrap(NULL, TSR_UINT8, 0, NULL, NULL, byte, 1, 0, 0, free_at_a_cancellation_point,
                       byte, &job.wrapped));
  pthread_t thread;
  void* ending = NULL;
  cr_assert(pthread_create(&thread, NULL, work_while_cancelled, &job) == 0);
  pthread_join(thread, &ending);
  cr_assert(ending == PTHREAD_CANCELED && job.context == NULL);
  expect_same(&job.results, &usual);
}

Test(pthread_cancel, waits_while_workers_start_and_onednn_loads) {
  const tsr_api* tsr = load();
  expect_cancellation_to_wait(tsr, busiest_context(tsr));
}

/* It outlasts the time that a call waits before its first report, until there has been one. */
static void* allocate(void* reports, size_t bytes) {
  enum { MICROSECONDS = 15000 };
  pthread_testcancel();
  if (*(int*)reports == 0) usleep(MICROSECONDS);
  return malloc(bytes);
}

static void deallocate(void* state, void* block, size_t bytes) {
  (void)state, (void)bytes;
  free_at_a_cancellation_point(block);
}

static void schedule(void* loops, int32_t count, tsr_task task, void* argument) {
  pthread_testcancel();
  run_backwards(loops, count, task, argument);
}

static int32_t report(void* reports, double fraction) {
  (void)fraction;
  pthread_testcancel();
  ++*(int*)reports;
  return 0;
}

Test(pthread_cancel, waits_while_the_hosts_callbacks_reach_cancellation_points) {
  const tsr_api* tsr = load();
  int loops = 0;
  int reports = 0;
  tsr_context* origin = context_with(tsr, (tsr_context_options){.threads = 2,
                                                                .allocate = allocate,
                                                                .deallocate = deallocate,
                                                                .allocator_state = &reports,
                                                                .parallel_for = schedule,
                                                                .parallel_state = &loops});
  tsr_context* watched = NULL;
  cr_assert(!tsr->context_watch(origin, report, &reports, &watched));
  tsr->context_release(origin);
  expect_cancellation_to_wait(tsr, watched);
  cr_expect(loops > 0 && reports > 0);
}
