/* A host whose threads have small stacks. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "host.h"

TestSuite(stacks, HOST_SUITE);

enum {
  STACK_BYTES = 128 << 10,
  /* So wide that no frame could step over it. */
  GUARD_BYTES = 4 << 20,
  PAINT = 0xA5
};

typedef struct Job {
  const tsr_api* tsr;
  tsr_context* context;
  int64_t side;
  Results results;
  const char* top;
} Job;

static void* work(void* argument) {
  Job* job = argument;
  job->top = __builtin_frame_address(0);
  run_all(job->tsr, job->context, job->side, &job->results);
  return NULL;
}

/* Runs the job on a painted stack, and returns how much of the paint it wore off. */
static long stack_used_by(Job* job) {
  unsigned char* guard =
      mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  unsigned char* stack = guard + GUARD_BYTES;
  cr_assert(mprotect(stack, STACK_BYTES, PROT_READ | PROT_WRITE) == 0);
  memset(stack, PAINT, STACK_BYTES);

  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  cr_assert(pthread_attr_setstack(&attributes, stack, STACK_BYTES) == 0 &&
            pthread_create(&thread, &attributes, work, job) == 0);
  pthread_join(thread, NULL);
  while (*stack == PAINT) ++stack;
  return job->top - (const char*)stack;
}

/* Workers get the process's default, which is made as small. */
static void expect_small_stacks_to_do(int64_t side) {
  enum { MOST_BYTES_USED = 64 << 10 };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setguardsize(&attributes, GUARD_BYTES);
  cr_assert(pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
            pthread_setattr_default_np(&attributes) == 0);

  const tsr_api* tsr = load();
  Job alone = {tsr, context_with(tsr, (tsr_context_options){.backend = TSR_BACKEND_BUILT_IN}),
               side};
  Job helped = {tsr, busiest_context(tsr), side};
  const long used = stack_used_by(&alone);
  cr_expect(used <= MOST_BYTES_USED, "%ld bytes", used);
  const long used_with_help = stack_used_by(&helped);
  cr_log_info("%ld bytes of stack alone, %ld with workers and oneDNN", used, used_with_help);
  expect_same(&helped.results, &alone.results);
  cr_expect(uses_onednn(tsr, helped.context) == WITH_ONEDNN);
}

Test(stacks, small_calls_fit_in_128_kilobytes) { expect_small_stacks_to_do(SMALL); }
Test(stacks, large_calls_fit_in_128_kilobytes) { expect_small_stacks_to_do(LARGE); }
