/* Hosts that unload the library, load it twice, or leave its oneDNN module behind. */
#include <dlfcn.h>
#include <dlpack/dlpack.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

#include "host.h"

TestSuite(loading, HOST_SUITE);

/* Under a sanitizer a round is far slower, and one is enough to show a leak. */
enum { ROUNDS = SANITIZED ? FAMILY_COUNT : 1000 };

typedef struct Footprint {
  long malloc_bytes;
  long mapped_pages;
  int files;
} Footprint;

static Footprint footprint(void) {
  const struct mallinfo2 heap = mallinfo2();
  Footprint found = {(long)(heap.uordblks + heap.hblkhd), 0, count_entries("/proc/self/fd")};
  char text[64] = "";
  FILE* sizes = fopen("/proc/self/statm", "r");
  cr_assert(fgets(text, sizeof(text), sizes) != NULL);
  fclose(sizes);
  found.mapped_pages = strtol(text, NULL, 10);
  return found;
}

/* Workers run, and so does one family, on operands that fill the default context's caches. */
static void load_work_and_unload(int round, tsr_backend backend, const Results* usual) {
  const Library library = load_from(library_file(), RTLD_LOCAL);
  const tsr_api* tsr = library.tsr;
  tsr_context* context = context_with(tsr, (tsr_context_options){.threads = 3, .backend = backend});
  tsr_tensor* x = NULL;
  bool passed = !tsr->ones(NULL, TSR_FLOAT32, 2, (int64_t[]){THREADED, THREADED}, &x) &&
                !tsr->binary_into(context, TSR_ADD, x, x, x) &&
                !tsr->unary_into(context, TSR_ERF, x, x);
  tsr->release(x);
  const int threads = count_entries("/proc/self/task");

  Operands operands;
  operands_create(&operands, tsr, NULL, SMALL);
  const int family = round % FAMILY_COUNT;
  const Outcome outcome =
      run_family(&FAMILIES[family], &operands, round % 2 ? context : NULL, NULL);
  passed &= is_same(&outcome, &usual->of[family]);
  operands_release(&operands);
  tsr->context_release(context);
  dlclose(library.handle);

  if (!passed) cr_assert_fail("round %d: %s: %s", round, FAMILIES[family].name, outcome.message);
  if (!threads_become(threads - 2)) cr_assert_fail("round %d did not stop two workers", round);
  if (dlopen(library_file(), RTLD_NOW | RTLD_NOLOAD)) cr_assert_fail("round %d pinned it", round);
}

static void expect_rounds_to_leave_nothing(tsr_backend backend) {
  /* A worker's first malloc could otherwise map an arena in any round. */
  mallopt(M_ARENA_MAX, 1);
  const int threads = count_entries("/proc/self/task");
  const Library first = load_from(library_file(), RTLD_LOCAL);
  const Results usual = usual_results(first.tsr, SMALL);
  dlclose(first.handle);

  const int warm_up = SANITIZED ? 0 : 4 * FAMILY_COUNT;
  for (int round = 0; round < warm_up; ++round) load_work_and_unload(round, backend, &usual);
  const Footprint before = footprint();
  for (int round = 0; round < ROUNDS; ++round) load_work_and_unload(round, backend, &usual);
  const Footprint after = footprint();

  cr_expect(threads_become(threads) && after.files == before.files);
  cr_expect(count_mappings("/libtensor.so") == 0);
  cr_expect((count_mappings("/libdnnl") > 0) == (WITH_ONEDNN && backend == TSR_BACKEND_ONEDNN));
  if (SANITIZED) return;
  /* malloc's own caches count as in use. The smallest leak each round would be twice these. */
  cr_expect(after.malloc_bytes - before.malloc_bytes < 16L * ROUNDS, "%ld bytes more",
            after.malloc_bytes - before.malloc_bytes);
  cr_expect(after.mapped_pages - before.mapped_pages < ROUNDS / 2, "%ld pages more",
            after.mapped_pages - before.mapped_pages);
}

Test(loading, a_thousand_rounds_of_threaded_work_leave_nothing) {
  expect_rounds_to_leave_nothing(TSR_BACKEND_BUILT_IN);
}

Test(loading, a_thousand_rounds_with_onednn_leave_only_onednn, .disabled = !WITH_ONEDNN) {
  expect_rounds_to_leave_nothing(TSR_BACKEND_ONEDNN);
}

/* The library asks the loader to move the runtime's per-thread state, and here it is too late. */
Test(loading, a_cpp_runtime_that_another_plugin_has_used_is_no_obstacle) {
  void* (*exception_state)(void) = NULL;
  LOOK_UP(exception_state, dlopen("libstdc++.so.6", RTLD_NOW), "__cxa_get_globals");
  const void* before = exception_state();
  const tsr_api* tsr = load();
  const Results usual = usual_results(tsr, SMALL);
  expect_usual_results(tsr, SMALL, &usual);
  cr_expect(exception_state() == before);
}

/* It has the same soname, and no module beside it. */
static Library load_copy(int scope) {
  char file[sizeof(scratch_folder) + 16];
  snprintf(file, sizeof(file), "%s/libtensor.so", scratch_folder);
  shell("cp '%s' '%s'", library_file(), file);
  return load_from(file, scope);
}

Test(loading, every_family_works_without_the_onednn_module) {
  const tsr_api* tsr = load_copy(RTLD_LOCAL).tsr;
  const Results usual = usual_results(tsr, SMALL);
  expect_usual_results(tsr, SMALL, &usual);
  cr_expect(count_mappings("/libdnnl") == 0 && dlerror() == NULL);
}

typedef struct Guest {
  Library library;
  tsr_context* context;
  Results results;
} Guest;

static void* work(void* argument) {
  Guest* guest = argument;
  run_all(guest->library.tsr, guest->context, THREADED, &guest->results);
  return NULL;
}

Test(loading, two_copies_work_at_once_and_the_second_does_not_lean_on_a_global_first) {
  Guest guests[2] = {{.library = load_copy(RTLD_GLOBAL)},
                     {.library = load_from(library_file(), RTLD_LOCAL)}};
  cr_assert(guests[0].library.tsr->version != guests[1].library.tsr->version);
  const Results usual = usual_results(guests[1].library.tsr, THREADED);

  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) {
    guests[i].context = busiest_context(guests[i].library.tsr);
    cr_assert(pthread_create(&threads[i], NULL, work, &guests[i]) == 0);
  }
  pthread_join(threads[0], NULL);
  guests[0].library.tsr->context_release(guests[0].context);
  dlclose(guests[0].library.handle);
  cr_expect(count_mappings(scratch_folder) == 0, "the first copy is still mapped");
  pthread_join(threads[1], NULL);

  for (int i = 0; i < 2; ++i) expect_same(&guests[i].results, &usual);
  work(&guests[1]);
  expect_same(&guests[1].results, &usual);
  guests[1].library.tsr->context_release(guests[1].context);
}

Test(loading, two_copies_share_a_tensor_through_dlpack) {
  const tsr_api* giver = load();
  const tsr_api* taker = load_copy(RTLD_LOCAL).tsr;
  tsr_tensor* given = NULL;
  tsr_tensor* taken = NULL;
  DLManagedTensor* exported = NULL;
  cr_assert(!giver->arange_integers(NULL, TSR_INT32, 0, 4, 1, &given) &&
            !giver->to_dlpack(given, &exported) && !taker->from_dlpack(NULL, exported, &taken) &&
            !taker->unary_into(NULL, TSR_SQUARE, taken, taken));
  cr_expect(((int32_t*)giver->data(given))[3] == 9);
  giver->release(given);
  taker->release(taken);
}
