#include "host.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void make_scratch_folder(void) { cr_assert(open_scratch_folder()); }

Library load_from(const char* file, int scope) {
  void* handle = dlopen(file, RTLD_NOW | scope);
  if (handle == NULL) cr_assert_fail("%s", dlerror());
  const tsr_api* (*get_api)(uint32_t) = NULL;
  *(void**)&get_api = dlsym(handle, "tsr_get_api");
  return (Library){handle, get_api(TSR_API_VERSION)};
}

const char* library_file(void) {
  const char* chosen = getenv("TENSOR_LIBRARY");
  return chosen != NULL ? chosen : BUILT_LIBRARY;
}

const tsr_api* load(void) { return load_from(library_file(), RTLD_LOCAL).tsr; }

tsr_context* context_with(const tsr_api* tsr, tsr_context_options options) {
  options.struct_size = sizeof(options);
  tsr_context* context = NULL;
  const tsr_error* error = tsr->context_create(&options, &context);
  if (error != NULL) cr_assert_fail("%s", tsr->error_message(error));
  return context;
}

tsr_context* busiest_context(const tsr_api* tsr) {
  return context_with(tsr, (tsr_context_options){.threads = 4, .backend = TSR_BACKEND_ONEDNN});
}

bool uses_onednn(const tsr_api* tsr, tsr_context* context) {
  tsr_tensor* x = NULL;
  tsr_backend sums = TSR_BACKEND_AUTOMATIC;
  tsr_backend products = TSR_BACKEND_AUTOMATIC;
  cr_assert(!tsr->ones(context, TSR_FLOAT32, 2, (int64_t[]){SMALL, SMALL}, &x) &&
            !tsr->binary_backend(context, TSR_ADD, x, x, NULL, &sums) &&
            !tsr->matmul_backend(context, x, x, 0, NULL, &products) && sums == products);
  tsr->release(x);
  return sums == TSR_BACKEND_ONEDNN;
}

void run_all(const tsr_api* tsr, tsr_context* context, int64_t side, Results* results) {
  Operands operands;
  operands_create(&operands, tsr, context, side);
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    results->of[i] = operands.outcome.status != TSR_OK
                         ? operands.outcome
                         : run_family(&FAMILIES[i], &operands, context, NULL);
  }
  operands_release(&operands);
}

Results usual_results(const tsr_api* tsr, int64_t side) {
  tsr_context* context = context_with(tsr, (tsr_context_options){.backend = TSR_BACKEND_BUILT_IN});
  Results results;
  run_all(tsr, context, side, &results);
  tsr->context_release(context);
  return results;
}

void expect_same(const Results* got, const Results* usual) {
  for (int i = 0; i < FAMILY_COUNT; ++i) {
    cr_expect(is_same(&got->of[i], &usual->of[i]), "%s: %s", FAMILIES[i].name,
              difference(&got->of[i], &usual->of[i]));
  }
}

void expect_usual_results(const tsr_api* tsr, int64_t side, const Results* usual) {
  Results results;
  run_all(tsr, NULL, side, &results);
  expect_same(&results, usual);
  tsr_context* context = busiest_context(tsr);
  run_all(tsr, context, side, &results);
  expect_same(&results, usual);
  tsr->context_release(context);
}

void run_backwards(void* state, int32_t count, tsr_task task, void* argument) {
  ++*(int*)state;
  while (count-- > 0) task(argument, count);
}

int count_entries(const char* folder) {
  DIR* entries = opendir(folder);
  int count = 0;
  for (const struct dirent* entry = NULL; (entry = readdir(entries)) != NULL;) {
    count += entry->d_name[0] != '.';
  }
  closedir(entries);
  return count;
}

int count_mappings(const char* text) {
  FILE* maps = fopen("/proc/self/maps", "r");
  int count = 0;
  for (char line[1024]; fgets(line, sizeof(line), maps);) count += strstr(line, text) != NULL;
  fclose(maps);
  return count;
}

bool threads_become(int count) {
  enum { TRIES = 5000, MICROSECONDS_APART = 1000 };
  for (int i = 0; i < TRIES; ++i) {
    if (count_entries("/proc/self/task") == count) return true;
    usleep(MICROSECONDS_APART);
  }
  return false;
}

void shell(const char* format, ...) {
  char command[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(command, sizeof(command), format, arguments);
  va_end(arguments);
  cr_assert(system(command) == 0, "%s", command);  // NOLINT(bugprone-command-processor)
}
