/* Hosts whose threads share the library's handles. This is a program of its own, because Criterion
 * maps memory where ThreadSanitizer forbids it. An argument picks the tests whose names hold it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "crowd.h"
#include "workloads/counts.h"

/* Four threads, and oneDNN wherever it can be used. */
static const tsr_context_options BUSIEST = {.threads = 4, .backend = TSR_BACKEND_ONEDNN};

static const tsr_api* api(void) { return tsr_get_api(TSR_API_VERSION); }

static tsr_context* context_with(tsr_context_options options) {
  options.struct_size = sizeof(options);
  tsr_context* context = NULL;
  REQUIRE(!tsr_context_create(&options, &context));
  return context;
}

typedef struct Job {
  const Family* family;
  Outcome usual;
  Operands operands;
  tsr_context* context;
} Job;

static void run_job(void* argument, int32_t member) {
  (void)member;
  const Job* job = argument;
  const Outcome outcome = run_family(job->family, &job->operands, job->context, NULL);
  require_same(job->family, &outcome, &job->usual);
}

/* Each thread must get what one gets alone. The operands that they share are new, so the threads
 * also race to build whatever is built at first need. */
static void share(tsr_context* context, int64_t side, int threads, const Family* families,
                  int count) {
  Job job = {.context = context};
  Operands own;
  tsr_context* alone = context_with((tsr_context_options){.backend = TSR_BACKEND_BUILT_IN});
  operands_create(&own, api(), alone, side);
  operands_create(&job.operands, api(), context, side);
  for (job.family = families; job.family < families + count; ++job.family) {
    job.usual = run_family(job.family, &own, alone, NULL);
    run_together(NULL, threads, run_job, &job);
  }
  operands_release(&job.operands);
  operands_release(&own);
  tsr_context_release(alone);
}

static void every_family_in_the_default_context(void) {
  share(NULL, SMALL, CROWD, FAMILIES, FAMILY_COUNT);
}

static void every_family_in_a_context_with_workers(void) {
  tsr_context* context = context_with(BUSIEST);
  share(context, THREADED, CROWD, FAMILIES, FAMILY_COUNT);
  tsr_context_release(context);
}

/* The library's own workers seldom all arrive in time on a small machine. These always do. */
static void every_family_with_sixteen_threads_inside_each_call(void) {
  tsr_context* context =
      context_with((tsr_context_options){.threads = CROWD, .parallel_for = run_together});
  share(context, 2L * THREADED, 1, FAMILIES, FAMILY_COUNT);
  tsr_context_release(context);
}

/* More lengths than a context keeps plans for, and blocks large enough for it to keep. */
static void transform_and_trim(Run* run) {
  enum { LENGTHS = 80, STRIDE = 37, TRIM_EVERY = 50 };
  for (int i = 1; i <= 2 * LENGTHS; ++i) {
    MAKE(fft, TSR_FFT, run->in->bands, 100 + i * STRIDE % LENGTHS, 1, 0);
    if (i % 8 == 0) MAKE(tile, run->in->matrix, SHAPE(6, 6));
    if (i % TRIM_EVERY == 0) tsr_context_trim(run->context);
  }
}

static void plans_and_blocks_that_other_threads_evict_and_trim(void) {
  tsr_context* context = context_with((tsr_context_options){.cache_mebibytes = 1});
  share(context, SMALL, CROWD, &(Family){"transforms", transform_and_trim}, 1);
  tsr_context_release(context);
}

static tsr_npz* shared_archive;

static void load_from_archive(Run* run) {
  for (int i = 0; i < 8; ++i) MAKE(npz_load, shared_archive, tsr_npz_name(shared_archive, i % 2));
}

static void an_open_archive(void) {
  char path[sizeof(scratch_folder) + 16];
  snprintf(path, sizeof(path), "%s/shared.npz", scratch_folder);
  Operands in;
  operands_create(&in, api(), NULL, THREADED / 2);
  REQUIRE(!tsr_save_npz(NULL, path, 2, (const char*[]){"matrix", "indices"}, 2,
                        (const tsr_tensor*[]){in.matrix, in.indices}, TSR_COMPRESS) &&
          !tsr_npz_open(NULL, path, &shared_archive) && unlink(path) == 0);
  operands_release(&in);
  share(NULL, SMALL, CROWD, &(Family){"archive", load_from_archive}, 1);
  tsr_npz_release(shared_archive);
}

/* A call reports only once it has lasted 10 ms, which a slow allocator can make sure of. */
static _Thread_local struct {
  bool dawdling;
  bool cancelling;
  int reports;
} caller;

static void* allocate_slowly(void* state, size_t bytes) {
  (void)state;
  enum { MICROSECONDS = 15000 };
  if (caller.dawdling) usleep(MICROSECONDS);
  return malloc(bytes);
}

static void deallocate(void* state, void* block, size_t bytes) {
  (void)state, (void)bytes;
  free(block);
}

static int32_t answer_for_this_thread(void* state, double fraction) {
  (void)state;
  REQUIRE(fraction >= 0 && fraction <= 1);
  ++caller.reports;
  return caller.cancelling;
}

static void cancel_every_other_call(void* argument, int32_t member) {
  const Job* job = argument;
  for (int round = 0; round < 2; ++round) {
    caller.dawdling = true;
    caller.cancelling = (member + round) % 2;
    caller.reports = 0;
    const Outcome outcome = run_family(job->family, &job->operands, job->context, NULL);
    REQUIRE(caller.reports > 0);
    REQUIRE(caller.cancelling ? outcome.status == TSR_CANCELLED : is_same(&outcome, &job->usual));
  }
}

static void one_long_call(Run* run) { MAKE(unary, TSR_ERF, run->in->matrix); }

static void a_watched_context_whose_callers_cancel_only_their_own_calls(void) {
  tsr_context* origin = context_with(
      (tsr_context_options){.threads = 4, .allocate = allocate_slowly, .deallocate = deallocate});
  Job job = {&(Family){"long call", one_long_call}};
  REQUIRE(!tsr_context_watch(origin, answer_for_this_thread, NULL, &job.context));
  tsr_context_release(origin);
  operands_create(&job.operands, api(), NULL, THREADED);
  job.usual = run_family(job.family, &job.operands, NULL, NULL);
  run_together(NULL, CROWD, cancel_every_other_call, &job);
  operands_release(&job.operands);

  share(job.context, SMALL, CROWD, FAMILIES, FAMILY_COUNT);
  share(job.context, THREADED / 2, CROWD, FAMILIES, FAMILY_COUNT);
  tsr_context_release(job.context);
}

static void a_watched_call_with_sixteen_threads_inside(void) {
  tsr_context* origin =
      context_with((tsr_context_options){.threads = CROWD, .parallel_for = run_together});
  tsr_context* watched = NULL;
  REQUIRE(!tsr_context_watch(origin, answer_for_this_thread, NULL, &watched));
  share(watched, 2L * THREADED, 1, FAMILIES, FAMILY_COUNT);
  tsr_context_release(watched);
  tsr_context_release(origin);
}

/* No multiple of any vector's length, so that a store past a part's end would hit the next part. */
enum { PART = 37, ROWS = 5, SUMS = 100 };

static void count_in_own_part(void* whole, int32_t member) {
  tsr_tensor* block = NULL;
  tsr_tensor* comb = NULL;
  REQUIRE(!tsr_slice(whole, 1, member * PART, (member + 1) * PART, 1, &block) &&
          !tsr_slice(whole, 1, member, CROWD * PART, CROWD, &comb));
  for (int i = 0; i < 2 * SUMS; ++i) {
    if (i == SUMS) line_up();
    tsr_tensor* part = i < SUMS ? block : comb;
    REQUIRE(!tsr_binary_scalar_into(NULL, TSR_ADD, part, TSR_INT64, &(int64_t){1}, 0, part));
  }
  tsr_release(block);
  tsr_release(comb);
}

static void neighbouring_elements_of_one_result(void) {
  const tsr_dtype dtypes[] = {TSR_UINT8, TSR_FLOAT16, TSR_FLOAT32, TSR_INT64};
  for (size_t i = 0; i < sizeof(dtypes) / sizeof(dtypes[0]); ++i) {
    tsr_tensor* whole = NULL;
    tsr_tensor* counts = NULL;
    REQUIRE(!tsr_zeros(NULL, dtypes[i], SHAPE(ROWS, CROWD * PART), &whole));
    run_together(NULL, CROWD, count_in_own_part, whole);
    REQUIRE(!tsr_cast(NULL, whole, TSR_INT32, &counts));
    for (int n = 0; n < ROWS * CROWD * PART; ++n) {
      REQUIRE(((const int32_t*)tsr_data(counts))[n] == 2 * SUMS);
    }
    tsr_release(counts);
    tsr_release(whole);
  }
}

enum { BLOCK_BYTES = 64 << 10, BLOCKS_THAT_FIT = 5 };

typedef struct Budget {
  tsr_context* context;
  atomic_int granted;
} Budget;

static void ask_for_a_block(void* argument, int32_t member) {
  (void)member;
  Budget* budget = argument;
  tsr_tensor* block = NULL;
  tsr_error* error = tsr_zeros(budget->context, TSR_UINT8, SHAPE(BLOCK_BYTES), &block);
  REQUIRE(error == NULL || tsr_error_status(error) == TSR_OUT_OF_MEMORY);
  budget->granted += error == NULL;
  line_up();
  tsr_error_release(error);
  tsr_release(block);
}

static void a_memory_limit(void) {
  Budget budget = {context_with(
      (tsr_context_options){.memory_limit = BLOCKS_THAT_FIT * BLOCK_BYTES + BLOCK_BYTES / 2})};
  for (int round = 1; round <= 20; ++round) {
    run_together(NULL, CROWD, ask_for_a_block, &budget);
    REQUIRE(budget.granted == round * BLOCKS_THAT_FIT);
  }
  tsr_context_release(budget.context);
}

/* Each thread's own hold on what they all share. */
typedef struct Heir {
  tsr_context* context;
  tsr_tensor* matrix;
  tsr_sparse* sparse;
} Heir;

static void use_and_release(void* heirs, int32_t member) {
  const Heir heir = ((const Heir*)heirs)[member];
  tsr_tensor* columns = NULL;
  tsr_tensor* product = NULL;
  REQUIRE(!tsr_slice(heir.matrix, 1, 0, SMALL, 1, &columns));
  tsr_release(heir.matrix);
  REQUIRE(!tsr_sparse_matmul(heir.context, heir.sparse, columns, 0, &product));
  tsr_context_release(heir.context);
  tsr_sparse_release(heir.sparse);
  tsr_release(columns);
  tsr_release(product);
}

static void the_last_reference_to_anything(void) {
  Counts counts = {0};
  tsr_context* origin = context_with(counted_in(&counts, BUSIEST));
  Operands in;
  operands_create(&in, api(), origin, THREADED);
  Heir heirs[CROWD];
  for (Heir* heir = heirs; heir < heirs + CROWD; ++heir) {
    tsr_retain(heir->matrix = in.matrix);
    REQUIRE(!tsr_context_watch(origin, answer_for_this_thread, NULL, &heir->context) &&
            !tsr_sparse_dense_binary(origin, TSR_ADD, in.sparse, in.matrix, &heir->sparse));
  }
  operands_release(&in);
  tsr_context_release(origin);
  run_together(NULL, CROWD, use_and_release, heirs);
  REQUIRE(counts.allocations > 0 && counts.live_bytes == 0);
}

#define NAMED(test) \
  { #test, test }
static const struct {
  const char* name;
  void (*run)(void);
} TESTS[] = {NAMED(every_family_in_the_default_context),
             NAMED(every_family_in_a_context_with_workers),
             NAMED(every_family_with_sixteen_threads_inside_each_call),
             NAMED(plans_and_blocks_that_other_threads_evict_and_trim),
             NAMED(an_open_archive),
             NAMED(a_watched_context_whose_callers_cancel_only_their_own_calls),
             NAMED(a_watched_call_with_sixteen_threads_inside),
             NAMED(neighbouring_elements_of_one_result),
             NAMED(a_memory_limit),
             NAMED(the_last_reference_to_anything)};

int main(int count, char** arguments) {
  REQUIRE(open_scratch_folder());
  int passed = 0;
  for (size_t i = 0; i < sizeof(TESTS) / sizeof(TESTS[0]); ++i) {
    if (count > 1 && strstr(TESTS[i].name, arguments[1]) == NULL) continue;
    fprintf(stderr, "Sharing %s\n", TESTS[i].name);
    TESTS[i].run();
    ++passed;
  }
  remove_scratch_folder();
  REQUIRE(passed > 0);
  return EXIT_SUCCESS;
}
