/* A host that forks while its other threads are inside the library. */
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"

TestSuite(fork, HOST_SUITE);

enum { CALLERS = 2, CHILDREN = SANITIZED ? 1 : 4, SECONDS_FOR_A_CHILD = 120 };

typedef struct Job {
  const Family* family;
  const Outcome* usual;
  const Operands* operands;
  tsr_context* context;
  atomic_int started;
  atomic_bool stopping;
  atomic_bool failed;
} Job;

static bool run_once(const Job* job) {
  const Outcome outcome = run_family(job->family, job->operands, job->context, NULL);
  return is_same(&outcome, job->usual);
}

static void* keep_running(void* argument) {
  Job* job = argument;
  for (++job->started; !job->stopping;) job->failed |= !run_once(job);
  return NULL;
}

/* The child runs the other threads' family on their handles, and so needs whatever they held. */
static pid_t fork_and_run(const Job* job) {
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(SECONDS_FOR_A_CHILD);
  const bool passed = run_once(job);
  job->operands->tsr->context_release(job->context);
  _exit(passed ? 0 : 1);
}

static void expect_forks_to_work(Job* job) {
  pthread_t callers[CALLERS];
  for (int i = 0; i < CALLERS; ++i) {
    cr_assert(pthread_create(&callers[i], NULL, keep_running, job) == 0);
  }
  while (job->started < CALLERS) sched_yield();
  pid_t children[CHILDREN];
  for (int i = 0; i < CHILDREN; ++i) children[i] = fork_and_run(job);
  job->stopping = true;
  for (int i = 0; i < CALLERS; ++i) pthread_join(callers[i], NULL);

  cr_expect(!job->failed, "%s failed in the parent", job->family->name);
  for (int i = 0; i < CHILDREN; ++i) {
    int status = -1;
    cr_expect(waitpid(children[i], &status, 0) == children[i] && status == 0,
              "%s ended with status %d in a child", job->family->name, status);
  }
}

Test(fork, parent_and_child_go_on_with_every_family) {
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, THREADED);
  tsr_context* context = busiest_context(tsr);
  Operands operands;
  operands_create(&operands, tsr, context, THREADED);
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    expect_forks_to_work(&(Job){&FAMILIES[i], &usual.of[i], &operands, context});
  }
  cr_expect(uses_onednn(tsr, context) == WITH_ONEDNN);
  operands_release(&operands);
  tsr->context_release(context);
}
