/* Hosts that use OpenMP or oneDNN themselves. They call GNU OpenMP as compiled pragmas would, so
 * that it is the one that oneDNN uses, whichever compiler builds the tests. */
#include <dlfcn.h>
#include <pthread.h>

#include "host.h"

TestSuite(openmp, HOST_SUITE);

enum { TEAM = 3 };

static struct {
  void (*parallel)(void (*body)(void*), void* argument, unsigned threads, unsigned flags);
  int (*thread_number)(void);
  int (*threads)(void);
  int (*max_threads)(void);
  int (*max_levels)(void);
} omp;

/* With nesting allowed, a parallel region of oneDNN's would start threads inside the host's too. */
static void load_openmp(void) {
  setenv("OMP_NUM_THREADS", "3,5", 1);
  setenv("OMP_MAX_ACTIVE_LEVELS", "2", 1);
  setenv("OMP_WAIT_POLICY", "passive", 1);
  void* handle = dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL);
  cr_assert(handle != NULL);
  LOOK_UP(omp.parallel, handle, "GOMP_parallel");
  LOOK_UP(omp.thread_number, handle, "omp_get_thread_num");
  LOOK_UP(omp.threads, handle, "omp_get_num_threads");
  LOOK_UP(omp.max_threads, handle, "omp_get_max_threads");
  LOOK_UP(omp.max_levels, handle, "omp_get_max_active_levels");
}

typedef struct Team {
  const tsr_api* tsr;
  tsr_context* context;
  Results results[TEAM];
  int max_threads[TEAM];
} Team;

static void run_as_member(void* argument) {
  Team* team = argument;
  const int member = omp.thread_number();
  run_all(team->tsr, team->context, SMALL, &team->results[member]);
  team->max_threads[member] = omp.max_threads();
}

Test(openmp, calls_from_a_parallel_region_keep_its_settings) {
  load_openmp();
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, SMALL);
  const int threads = count_entries("/proc/self/task");
  Team team = {tsr, context_with(tsr, (tsr_context_options){.backend = TSR_BACKEND_ONEDNN})};
  omp.parallel(run_as_member, &team, 0, 0);
  for (int member = 0; member < TEAM; ++member) {
    expect_same(&team.results[member], &usual);
    cr_expect(team.max_threads[member] == 5);
  }
  cr_expect(omp.max_threads() == TEAM && omp.max_levels() == 2);
  cr_expect(threads_become(threads + TEAM - 1));
  cr_expect(uses_onednn(tsr, team.context) == WITH_ONEDNN);
  tsr->context_release(team.context);
}

typedef struct Loop {
  int32_t count;
  tsr_task task;
  void* argument;
} Loop;

static void run_share(void* argument) {
  const Loop* loop = argument;
  for (int32_t i = omp.thread_number(); i < loop->count; i += omp.threads()) {
    loop->task(loop->argument, i);
  }
}

static void openmp_for(void* loops, int32_t count, tsr_task task, void* argument) {
  ++*(int*)loops;
  omp.parallel(run_share, &(Loop){count, task, argument}, 0, 0);
}

Test(openmp, the_hosts_team_can_be_the_scheduler) {
  load_openmp();
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, THREADED);
  const int threads = count_entries("/proc/self/task");
  int loops = 0;
  tsr_context* context = context_with(tsr, (tsr_context_options){.threads = TEAM,
                                                                 .backend = TSR_BACKEND_ONEDNN,
                                                                 .parallel_for = openmp_for,
                                                                 .parallel_state = &loops});
  Results results;
  run_all(tsr, context, THREADED, &results);
  expect_same(&results, &usual);
  cr_expect(loops > 0 && omp.max_threads() == TEAM && threads_become(threads + TEAM - 1));
  tsr->context_release(context);
}

#if WITH_ONEDNN
#include <oneapi/dnnl/dnnl.h>

enum { ORDER = 128 };

typedef struct Multiplier {
  __typeof__(&dnnl_sgemm) sgemm;
  float ones[ORDER * ORDER];
  float product[ORDER * ORDER];
  atomic_bool stopping;
  bool failed;
} Multiplier;

static void* keep_multiplying(void* argument) {
  Multiplier* m = argument;
  for (int i = 0; i < ORDER * ORDER; ++i) m->ones[i] = 1;
  do {
    m->failed |= m->sgemm('N', 'N', ORDER, ORDER, ORDER, 1, m->ones, ORDER, m->ones, ORDER, 0,
                          m->product, ORDER) != dnnl_success;
    for (int i = 0; i < ORDER * ORDER; ++i) m->failed |= m->product[i] != ORDER;
  } while (!m->stopping);
  return NULL;
}

Test(openmp, a_hosts_own_onednn_keeps_its_settings_and_works_meanwhile) {
  load_openmp();
  void* onednn = dlopen(ONEDNN_FILE, RTLD_NOW | RTLD_GLOBAL);
  static Multiplier multiplier;
  __typeof__(&dnnl_set_primitive_cache_capacity) set_capacity = NULL;
  __typeof__(&dnnl_get_primitive_cache_capacity) get_capacity = NULL;
  __typeof__(&dnnl_set_max_cpu_isa) limit_isa = NULL;
  __typeof__(&dnnl_set_default_fpmath_mode) set_precision = NULL;
  LOOK_UP(multiplier.sgemm, onednn, "dnnl_sgemm");
  LOOK_UP(set_capacity, onednn, "dnnl_set_primitive_cache_capacity");
  LOOK_UP(get_capacity, onednn, "dnnl_get_primitive_cache_capacity");
  LOOK_UP(limit_isa, onednn, "dnnl_set_max_cpu_isa");
  LOOK_UP(set_precision, onednn, "dnnl_set_default_fpmath_mode");
  cr_assert(set_capacity(1) == dnnl_success && limit_isa(dnnl_cpu_isa_sse41) == dnnl_success &&
            set_precision(dnnl_fpmath_mode_bf16) == dnnl_success);

  const Library library = load_from(library_file(), RTLD_LOCAL);
  const Results usual = usual_results(library.tsr, SMALL);
  pthread_t thread;
  cr_assert(pthread_create(&thread, NULL, keep_multiplying, &multiplier) == 0);
  expect_usual_results(library.tsr, SMALL, &usual);
  tsr_context* context = busiest_context(library.tsr);
  cr_expect(uses_onednn(library.tsr, context));
  library.tsr->context_release(context);
  dlclose(library.handle);
  multiplier.stopping = true;
  pthread_join(thread, NULL);

  int capacity = 0;
  cr_expect(!multiplier.failed && get_capacity(&capacity) == dnnl_success && capacity == 1);
}
#endif
